"""`agui-fixture open`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from typing import TYPE_CHECKING

from agui_fixture.cli import driving
from agui_fixture.text import printable

if TYPE_CHECKING:
    from agui_fixture.driver.stage import Stage


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--case", required=True, metavar="ID", help="the case whose last state the app is left in")
    driving.add_browser_options(parser)
    parser.set_defaults(jobs=None, report=None)


def run(args: Namespace) -> int:
    settings = driving.driver_settings(args)
    from agui_fixture.cases.case import Case
    from agui_fixture.driver.opening import open_case
    from agui_fixture.driver.stage import perform
    from agui_fixture.driver.take import Job, Site

    def tell(problem: str | None) -> None:
        how = f"stopped short of the end of {args.case}. {problem}" if problem else f"is at the end of {args.case}."
        then = "A reload plays the case again. Close the page, or press Ctrl-C, to finish."
        print(printable(f"The page {how} {then}"), file=sys.stderr, flush=True)

    async def work(stage: "Stage") -> None:
        await open_case(stage, job, tell)

    with ExitStack() as stack:
        client = driving.connect(args, settings, stack)
        job = Job(args.case, Case.model_validate(client.trial("check-selection").case(args.case)["source"]))
        perform(Site(args.app, settings.ui, settings.check), lambda: client, work, True, None)
    return 0
