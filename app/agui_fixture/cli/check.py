"""`agui-fixture check`."""

import shlex
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from base64 import b64decode
from contextlib import ExitStack
from functools import partial
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from agui_fixture.cli.options import add_selection_options, add_settings_options, settings_from
from agui_fixture.cli.output import add_output_options, publish
from agui_fixture.client import Client
from agui_fixture.driver.traffic import origin_of
from agui_fixture.errors import FixtureError
from agui_fixture.report import wording

if TYPE_CHECKING:
    from agui_fixture.cli.settings import Settings
    from agui_fixture.model.results import Row


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("app", metavar="URL", help="the page of your running app that has the chat or the form")
    add_settings_options(parser)
    add_selection_options(parser, "run")
    add_output_options(parser)
    parser.add_argument("--headed", action="store_true", help="show the browser, and leave a failed last case open")
    parser.add_argument("--jobs", type=int, metavar="N", help="how many cases run at once (default: 4)")
    parser.add_argument("--agent", action="append", default=[], metavar="NAME", help="a further CopilotKit agent name")
    parser.add_argument("--storage-state", type=Path, metavar="FILE", help="a login that Playwright saved")
    parser.add_argument("--browser", metavar="PATH", help="Chromium (default: one on PATH, or Playwright's own)")
    parser.add_argument("--server", metavar="URL", help="use this running agui-fixture server, and start none")


def run(args: Namespace) -> int:
    if not args.app.startswith(("http://", "https://")) or not urlsplit(args.app).hostname:
        raise FixtureError(f"{args.app!r} is not an app's URL. Write it like http://localhost:3000.")
    if not find_spec("playwright"):
        raise FixtureError(f"`check` needs Playwright. Run: {shlex.quote(sys.executable)} -m pip install playwright")
    from agui_fixture.driver.runner import Runner

    settings, numbers = _settings(args), count(1)
    folder = _report_folder(args.report)

    def show(row: "Row", total: int) -> None:
        nonlocal folder
        if row["verdict"] != "pass":
            row["rerun"] = _rerun(args, row["caseId"])
        if "screenshot" in row:
            folder = folder or Path(tempfile.mkdtemp(prefix="agui-fixture-"))
            path = folder / f"{row['caseId']}.jpg"
            path.write_bytes(b64decode(row["screenshot"]))
            row["screenshotFile"] = str(path)
        print(f"[{next(numbers)}/{total}] {wording.label(row):12} {row['caseId']}", file=sys.stderr, flush=True)

    with ExitStack() as stack:
        connect = partial(_connect, args, settings, stack)
        results = Runner(args.app, connect, settings, show, args.headed, folder).run()
    return publish(results, args)


def _connect(args: Namespace, settings: "Settings", stack: ExitStack) -> tuple[Client, list[str]]:
    from agui_fixture.cases.catalogue import DEFAULT_SUITE
    from agui_fixture.server.run import running

    client = Client(args.server or stack.enter_context(running(settings)), timeout=settings.check.timeout + 10)
    suites = args.suite or ([] if args.case else [DEFAULT_SUITE])
    # A trial that nobody played has one row for each case that is asked for.
    asked = client.results(trial="check-selection", cases=args.case, suites=suites)
    return client, [row["caseId"] for row in asked["results"]]


def _settings(args: Namespace) -> "Settings":
    if args.jobs is not None and args.jobs < 1:
        raise FixtureError("--jobs is 1 or more.")
    if args.server and (args.cases or args.agent):
        raise FixtureError("A running server has its own cases and agents. Give --cases and --agent to `serve`.")
    settings = settings_from(args, agents=args.agent, allow_origins=[origin_of(args.app)])
    given = {name: value for name in ("jobs", "storage_state", "browser") if (value := getattr(args, name))}
    return settings.model_copy(update={"check": settings.check.model_copy(update=given)})


def _report_folder(folder: Path | None) -> Path | None:
    """A folder that cannot be made is found now, not after the cases."""
    try:
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FixtureError(f"Cannot write reports to {folder}: {error.strerror}. Choose another folder.") from None
    return folder


def _rerun(args: Namespace, case: str) -> str:
    parts = urlsplit(args.app)
    words = ["agui-fixture", "check", parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()]
    for name in ("config", "cases", "agent", "storage_state", "browser", "server"):
        given = getattr(args, name)
        for value in filter(None, given if isinstance(given, list) else [given]):
            words += [f"--{name.replace('_', '-')}", str(value)]
    return shlex.join([*words, "--case", case, "--headed"])
