"""How a command that has results prints them and exits."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from agui_fixture.report import FORMATS, render, write_reports

if TYPE_CHECKING:
    from agui_fixture.model.results import Results


def add_output_options(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, default="table", help="what to print (default: %(default)s)")
    parser.add_argument("--report", type=Path, metavar="DIR", help="write every report format here too")


def publish(results: "Results", args: Namespace) -> int:
    if args.report:
        write_reports(results, args.report)
    sys.stdout.buffer.write(render(results, args.format).encode())
    return 0 if results["status"] == "pass" else 1
