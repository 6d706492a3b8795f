"""`agui-fixture results`."""

from argparse import ArgumentParser, Namespace

from agui_fixture.cli.options import add_config_option, add_selection_options
from agui_fixture.cli.output import add_output_options, publish
from agui_fixture.client import DEFAULT_URL, Client


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--server", "--url", metavar="URL", default=DEFAULT_URL, help="the server (default: %(default)s)"
    )
    parser.add_argument("--trial", action="append", metavar="ID", help="only this trial; repeats")
    add_selection_options(parser, "require")
    parser.add_argument("--wait", type=float, default=0, metavar="SECONDS", help="how long to wait for a verdict")
    add_config_option(parser)
    add_output_options(parser)


def run(args: Namespace) -> int:
    results = Client(args.server).results(trial=args.trial, cases=args.case, suites=args.suite, wait=args.wait)
    return publish(results, args)
