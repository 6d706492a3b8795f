"""`agui-fixture report`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from agui_fixture.cli.options import add_config_option
from agui_fixture.cli.output import add_output_options, publish
from agui_fixture.report import prepare_folder


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="results saved as JSON")
    add_config_option(parser)
    add_output_options(parser)


def run(args: Namespace) -> int:
    from agui_fixture.report.pictures import with_picture_files
    from agui_fixture.report.shards import merge, read

    results = merge({str(path): read(path) for path in args.files})
    if args.report:
        prepare_folder(args.report)
        results = with_picture_files(results, args.report)
    return publish(results, args)
