"""`agui-fixture report`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from agui_fixture.cli.output import add_output_options, publish


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="results saved as JSON")
    add_output_options(parser)


def run(args: Namespace) -> int:
    from agui_fixture.report.shards import merge, read

    return publish(merge({str(path): read(path) for path in args.files}), args)
