"""What `check` and `explore` have in common: their options, their server and their output."""

import sys
import tempfile
import time
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from agui_fixture.cli.options import add_settings_options, add_transport_option, check_app_url, settings_from
from agui_fixture.cli.output import add_output_options
from agui_fixture.client import Client
from agui_fixture.errors import FixtureError
from agui_fixture.model.status import status_of
from agui_fixture.protocol.traffic import origin_of
from agui_fixture.report import prepare_folder
from agui_fixture.report.pictures import needs_file, with_picture_files
from agui_fixture.report.stamp import stamped
from agui_fixture.text import command_line, without_secrets

if TYPE_CHECKING:
    from agui_fixture.cli.settings import Settings
    from agui_fixture.model.results import Results, Row

_INSTALL = ("-m", "pip", "install", "playwright", "jsf")


def add_driver_options(parser: ArgumentParser) -> None:
    add_browser_options(parser)
    add_output_options(parser)
    parser.add_argument("--headed", action="store_true", help="show the browser, and leave a failed last case open")
    parser.add_argument("--jobs", type=int, metavar="N", help="how many cases run at once (default: 2)")
    parser.add_argument("--shard", metavar="K/N", help="play only this part, as in 2/4")


def add_browser_options(parser: ArgumentParser) -> None:
    parser.add_argument("app", metavar="URL", help="the page of your running app that has the chat or the form")
    add_settings_options(parser)
    add_transport_option(parser, "as the app's own /info says")
    parser.add_argument("--agent", action="append", default=[], metavar="NAME", help="a further CopilotKit agent name")
    parser.add_argument("--storage-state", type=Path, metavar="FILE", help="a login that Playwright saved")
    parser.add_argument("--browser", metavar="PATH", help="Chromium, Chrome or Edge (default: the first that is found)")
    parser.add_argument("--server", metavar="URL", help="use this running agui-fixture server, and start none")


def require_app(url: str) -> None:
    """Refuses what is no URL, and an installation that cannot open one."""
    check_app_url(url)
    if not (find_spec("playwright") and find_spec("jsf")):
        raise FixtureError(f"This needs the `browser` extra. Run: {command_line([sys.executable, *_INSTALL])}")


def driver_settings(args: Namespace) -> "Settings":
    require_app(args.app)
    if args.jobs is not None and args.jobs < 1:
        raise FixtureError("--jobs is 1 or more.")
    if args.server and (args.cases or args.agent or args.transport):
        raise FixtureError("A running server has its own settings. Give --cases, --agent and --transport to `serve`.")
    settings = settings_from(args, agents=args.agent, allow_origins=[origin_of(args.app)])
    if args.report:
        prepare_folder(args.report)
    given = {name: value for name in ("jobs", "storage_state", "browser") if (value := getattr(args, name))}
    return settings.model_copy(update={"check": settings.check.model_copy(update=given)})


def shard_of(args: Namespace) -> tuple[int, int]:
    part, _, parts = (args.shard or "1/1").partition("/")
    if not (part.isdecimal() and parts.isdecimal() and 1 <= int(part) <= int(parts)):
        raise FixtureError("--shard is written K/N, with K from 1 to N, as in 2/4.")
    return int(part), int(parts)


def connect(args: Namespace, settings: "Settings", stack: ExitStack) -> Client:
    from agui_fixture.server.run import running

    return Client(args.server or stack.enter_context(running(settings)), timeout=settings.check.timeout + 10)


def results_of(rows: "list[Row]", args: Namespace) -> "Results":
    """Also saves the last screen of each row that is no pass."""
    from agui_fixture.model.results import FORMAT_VERSION

    results: Results = {"version": FORMAT_VERSION, "status": status_of(rows, {}), "results": rows, "evicted": {}}
    results["app"] = without_secrets(args.app)
    if args.shard:
        results["shard"] = list(shard_of(args))
    if any(map(needs_file, rows)):
        results = with_picture_files(results, args.report or Path(tempfile.mkdtemp(prefix="agui-fixture-")))
    return stamped(results, time.time())


def wants_pictures(args: Namespace) -> bool:
    return bool(args.report) or args.format == "html"


def rerun_line(args: Namespace, command: str, given_too: list[str], *more: str) -> str:
    """The same command for a person to run again. A credential in the URL is left out."""
    words = ["agui-fixture", command, without_secrets(args.app), *given_too]
    for name in ("config", "cases", "agent", "transport", "storage_state", "browser", "server"):
        given = getattr(args, name)
        for value in filter(None, given if isinstance(given, list) else [given]):
            words += [f"--{name.replace('_', '-')}", without_secrets(value) if name == "server" else str(value)]
    return command_line([*words, *more, "--headed"])
