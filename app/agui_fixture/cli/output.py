"""How a command that has results prints them and exits."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from agui_fixture.errors import FixtureError
from agui_fixture.report import FORMATS, remove_reports, render, write_reports

if TYPE_CHECKING:
    from agui_fixture.model.results import Results


def add_output_options(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, default="table", help="what to print (default: %(default)s)")
    parser.add_argument("--report", type=Path, metavar="DIR", help="write every report format here too")
    parser.add_argument("--accept", action="store_true", help="take this run's findings into the baseline")
    parser.set_defaults(publishes=True)


def remove_old_reports(arguments: Sequence[str]) -> None:
    """Runs before the arguments are checked, since a mistyped option must not leave a green report either."""
    parser = ArgumentParser(add_help=False)
    parser.add_argument("--report", type=Path, nargs="?")
    parser.add_argument("-h", "--help", action="store_true")
    found, others = parser.parse_known_args(arguments)
    if found.report and not found.help:
        remove_reports(found.report, keep=others)  # `report` may read the results that are in its own folder.


def publish(results: "Results", args: Namespace) -> int:
    """The command needs `add_config_option` too, which says where the baseline is."""
    if args.accept:
        from agui_fixture.cli.accept import accepted

        results = accepted(results, args.config)
    if args.report:
        write_reports(results, args.report)
    if sys.stdout is None:
        raise FixtureError("Cannot write the output: it is closed.")
    if args.format == "table":
        print(render(results, "table"), end="")
    else:  # Programs read these as UTF-8, whatever the locale.
        sys.stdout.buffer.write(render(results, args.format).encode())
    return 0 if results["status"] == "pass" else 1
