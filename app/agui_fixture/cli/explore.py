"""`agui-fixture explore`."""

import re
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from agui_fixture.cli import driving
from agui_fixture.cli.output import publish
from agui_fixture.client import Client
from agui_fixture.errors import FixtureError
from agui_fixture.report import prepare_folder
from agui_fixture.text import printable

if TYPE_CHECKING:
    from agui_fixture.cases.case import Case
    from agui_fixture.cases.loader import LoadedCase
    from agui_fixture.cli.settings import Settings
    from agui_fixture.driver.stage import Stage
    from agui_fixture.model.findings import Finding

_PROGRESS_EVERY = 10


def configure(parser: ArgumentParser) -> None:
    driving.add_driver_options(parser)
    parser.add_argument(
        "conversation", nargs="?", type=Path, metavar="FILE", help="a case or a capture (default: the app's own tools)"
    )
    parser.add_argument("--say", metavar="TEXT", help="send this to your real agent once, and fork its answer")
    parser.add_argument("--budget", metavar="TIME", help="start no fork after this long, as in 60s")
    parser.add_argument("--fork", "--case", action="append", default=[], metavar="NAME", help="play only this fork")
    parser.add_argument("--out", type=Path, metavar="DIR", help="write each finding as the smallest case that shows it")


def run(args: Namespace) -> int:
    settings, shard = driving.driver_settings(args), driving.shard_of(args)
    from agui_fixture.driver.exploring import ExploreOptions, Exploring
    from agui_fixture.driver.ledger import Ledger
    from agui_fixture.driver.stage import perform
    from agui_fixture.driver.take import Site

    if args.out:
        prepare_folder(args.out)
    # An agent answers differently each time, so a fork is shown again from the saved answer.
    file = args.conversation if args.say is None else _file_for_answer(args)
    plan = ExploreOptions(
        source=_source(args, settings, file),
        prefix=_prefix(file),
        only=args.fork,
        shard=shard,
        budget=_seconds(args.budget),
        shrinks=bool(args.out),
        last_pictures=driving.wants_pictures(args),
    )
    given = [str(file)] if file else []
    ledger = Ledger(lambda row, total: None, lambda fork: driving.rerun_line(args, "explore", given, "--fork", fork))
    exploring, clients = Exploring(ledger, plan, _show_progress), list[Client]()

    def connect() -> Client:
        clients.append(driving.connect(args, settings, stack))
        return clients[0]

    with ExitStack() as stack:
        site = Site(args.app, settings.ui, settings.check, keeps_trials=bool(args.server))
        perform(site, connect, exploring.run, args.headed, args.report)
        results = driving.results_of(ledger.rows(clients[0]), args)
    results["coverage"] = exploring.coverage
    if args.out:
        _write(exploring.smallest, args.out)
    return publish(results, args)


def _file_for_answer(args: Namespace) -> Path:
    if not args.say.strip():
        raise FixtureError("--say needs the text of a message.")
    if args.conversation:
        raise FixtureError("Give --say or a conversation's file, and not both.")
    if args.shard:
        raise FixtureError(
            "Each shard would get another answer to --say. Record one, and give its file to every shard."
        )
    return Path(tempfile.mkdtemp(prefix="agui-fixture-")) / "said.yaml"


def _source(args: Namespace, settings: "Settings", file: Path | None) -> "Callable[[Stage], Awaitable[Case]] | None":
    """A file is read now, so that a mistake in it is found before the browser starts."""
    if not file:
        return None
    if args.say:
        from agui_fixture.cli.live import recorded_turn

        return lambda stage: recorded_turn(stage, args.say, file)
    case = _read(file, settings)

    async def given(stage: "Stage") -> "Case":
        return case

    return given


def _read(path: Path, settings: "Settings") -> "Case":
    from agui_fixture.cases.catalogue import Catalogue
    from agui_fixture.cases.forks import conversation
    from agui_fixture.cases.loader import load_case
    from agui_fixture.cases.yamlfile import Document

    catalogue = Catalogue(settings.cases)
    if path.suffix.lower() in (".yaml", ".yml"):
        document = Document.read(path)
    else:
        from agui_fixture.importers.sources import cases_in

        first, *others = cases_in(path)
        if others:
            raise FixtureError(
                f"{path} holds several conversations. Split it with `agui-fixture import`, and give one."
            )
        document = first.document(str(path))

    def base(id: str) -> "LoadedCase":
        neighbours = [each for each in path.parent.glob("*.y*ml") if each != path]
        loaded, _ = catalogue.read([each for each in neighbours if each.stem == id], neighbours)
        return loaded.get(id) or catalogue.get(id)

    return conversation(load_case("conversation", document, base).overridden(settings.overrides).case)


def _prefix(path: Path | None) -> str:
    return f"{re.sub(r'[^A-Za-z0-9_-]+', '-', path.stem).strip('-_')[:24] or 'conversation'}." if path else ""


def _seconds(text: str | None) -> float | None:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?(ms|s|m|min)?", text or "", re.IGNORECASE)
    if text is not None and not match:
        raise FixtureError("--budget is a time, such as 90s or 2m.")
    return match and float(match[1]) * {"ms": 0.001, "s": 1, "m": 60, "min": 60}[(match[2] or "s").lower()]


def _show_progress(done: int, total: int, findings: int) -> None:
    line = f"{done}/{total} forks, {findings} finding(s)"
    if sys.stderr.isatty():
        print(f"\r{line}", end="\n" if done == total else "", file=sys.stderr, flush=True)
    elif done == total or not done % _PROGRESS_EVERY:
        print(line, file=sys.stderr, flush=True)


def _write(smallest: "list[tuple[str, Finding, Case]]", folder: Path) -> None:
    """A file that is there already may have been edited, so it is never replaced."""
    from agui_fixture.cases.forks import to_yaml

    for fork, finding, case in smallest:
        text = to_yaml(case.model_copy(update={"symptom": finding["message"]}))
        names = (f"{finding['code']}-{fork}"[:94] + (f"-{number}" if number > 1 else "") for number in count(1))
        paths = (folder / f"{name}.yaml" for name in names)
        path = next(each for each in paths if not each.exists() or each.read_bytes() == text.encode())
        try:
            path.write_bytes(text.encode())
        except OSError as error:
            raise FixtureError(f"Cannot write {path}: {error.strerror}.") from None
        print(printable(f"Wrote {path}"), file=sys.stderr)
