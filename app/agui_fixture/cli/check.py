"""`agui-fixture check`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import count
from typing import TYPE_CHECKING

from agui_fixture.cli import driving
from agui_fixture.cli.options import add_selection_options
from agui_fixture.cli.output import publish
from agui_fixture.client import Client
from agui_fixture.report import wording

if TYPE_CHECKING:
    from agui_fixture.model.results import Row


def configure(parser: ArgumentParser) -> None:
    driving.add_driver_options(parser)
    add_selection_options(parser, "run")
    parser.add_argument("--step", action="store_true", help="wait for you before each event; implies --headed")


def run(args: Namespace) -> int:
    settings, (part, parts), numbers = driving.driver_settings(args), driving.shard_of(args), count(1)
    from agui_fixture.cases.catalogue import DEFAULT_SUITE
    from agui_fixture.cli.terminal import Terminal
    from agui_fixture.driver.by_hand import act_by_hand
    from agui_fixture.driver.checking import Checking
    from agui_fixture.driver.ledger import Ledger
    from agui_fixture.driver.stage import perform
    from agui_fixture.driver.take import Site

    def show(row: "Row", total: int) -> None:
        print(f"[{next(numbers)}/{total}] {wording.label(row):12} {row['caseId']}", file=sys.stderr, flush=True)

    def rerun(case: str) -> str:
        # A healthy run is no case of its own, and is played before any case.
        return driving.rerun_line(args, "check", [], "--case", case if case in ids else ids[0])

    ids: list[str] = []
    checking = Checking(Ledger(show, rerun), driving.wants_pictures(args))
    clients: list[Client] = []
    skipped: list[Row] = []

    def connect() -> Client:
        clients.append(client := driving.connect(args, settings, stack))
        suites = args.suite or ([] if args.case else [DEFAULT_SUITE])
        # A trial that nobody played has one row for each case that is asked for.
        rows = client.results(trial="check-selection", cases=args.case, suites=suites)["results"][part - 1 :: parts]
        skipped.extend(row for row in rows if "skipped" in row or row["findings"][0]["code"] == "missing-case")
        ids.extend(row["caseId"] for row in rows if row not in skipped)
        checking.select(client, ids)
        if args.step:
            acting = partial(act_by_hand, Terminal().attend)
            checking.ledger.jobs = [replace(job, acting=acting) for job in checking.ledger.jobs]
        return client

    with ExitStack() as stack:
        headed = args.headed or args.step
        site = Site(args.app, settings.ui, settings.check, keeps_trials=bool(args.server))
        perform(site, connect, checking.run, headed, args.report)
        rows = checking.ledger.rows(clients[0])
    return publish(driving.results_of([*rows, *skipped], args), args)
