"""`agui-fixture serve`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from agui_fixture.cli.options import add_selection_options, add_settings_options, add_transport_option, settings_from
from agui_fixture.errors import FixtureError
from agui_fixture.report import prepare_folder, write_reports

if TYPE_CHECKING:
    from agui_fixture.server.service import Service

BANNER = """\
agui-fixture is serving {count} cases on {url}

  Dashboard   {url}/
  Playground  {url}/playground
  runtimeUrl  {url}/trials/<id>/agent-ui-debug-fixture/<case>
  Verdicts    {url}/results

Preview a case (this records nothing):

  curl {url}/agent-ui-debug-fixture/{case}
"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8420, help="0 takes a free one (default: %(default)s)")
    add_server_options(parser)
    parser.add_argument("--report", type=Path, metavar="DIR", help="write every report format here on shutdown")


def add_server_options(parser: ArgumentParser) -> None:
    add_settings_options(parser)
    add_selection_options(parser, "require in /results")
    add_transport_option(parser, "sse")
    parser.add_argument("--pace", type=float, default=1.0, metavar="N", help="multiplies delays; 0 removes them")
    for option, name, summary in (
        ("--agent", "NAME", "a further agent name for CopilotKit"),
        ("--allow-origin", "URL", "a further browser origin"),
        ("--allow-host", "NAME", "a further Host name"),
    ):
        parser.add_argument(option, action="append", default=[], metavar=name, help=summary)
    parser.add_argument("--max-trials", type=int, metavar="N", help="how many trials to keep")
    parser.add_argument("--retention", type=int, metavar="SECONDS", help="how long to keep a trial")


def service_from(args: Namespace) -> "Service":
    from agui_fixture.server.service import Service

    if not 0 <= args.pace <= 1000:
        raise FixtureError("--pace is a number from 0 to 1000.")
    bounds = {name: value for name in ("max_trials", "retention") if (value := getattr(args, name)) is not None}
    if min(bounds.values(), default=1) < 1:
        raise FixtureError("--max-trials and --retention are 1 or more.")
    settings = settings_from(args, agents=args.agent, allow_origins=args.allow_origin, allow_hosts=args.allow_host)
    return Service(settings.model_copy(update=bounds), pace=args.pace, cases=args.case, suites=args.suite)


def run(args: Namespace) -> int:
    from agui_fixture.server.results import Query, gather
    from agui_fixture.server.run import Server, listen, url_of
    from agui_fixture.server.runs_first import standalone

    service = service_from(args)
    if args.report:
        prepare_folder(args.report)
    with listen(args.host, args.port) as listener:
        server = Server(standalone(service), service.close)
        example = (service.catalogue.select(args.case, args.suite) or ["tool-failure"])[-1]
        print(BANNER.format(count=len(service.catalogue.ids), url=url_of(listener), case=example), flush=True)
        server.run([listener])
    if args.report:
        write_reports(gather(service, Query())[0], args.report)
    return 0
