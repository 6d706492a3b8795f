"""The rows of one command: each case's take, once it needs no further replay."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field

from agui_fixture.client import Client
from agui_fixture.driver import lessons
from agui_fixture.driver.learning import OF_HEALTHY_RUNS, Knowledge
from agui_fixture.driver.stage import Stage
from agui_fixture.driver.take import Job, Take, unplayed
from agui_fixture.model.codes import Bug, bug_of
from agui_fixture.model.results import Row

INTERRUPTED = "The run was interrupted before this case finished."


def bugs_in(row: Row) -> set[Bug]:
    return set(map(bug_of, row["findings"]))


def is_doubtful(take: Take) -> bool:
    """A busy machine or a race may have caused this verdict, so the case is played again alone."""
    return not take.row["known"] and (take.row["verdict"] in ("fail", "not-observed") or "unreachable" in take.codes)


@dataclass
class Ledger:
    on_row: Callable[[Row, int], None]  # It is also told how many rows there will be.
    rerun: Callable[[str], str]
    jobs: list[Job] = field(default_factory=list)
    takes: dict[str, Take] = field(default_factory=dict)

    def keep(self, take: Take) -> None:
        self.takes[take.job.id] = take
        self.on_row(take.row, max(len(self.jobs), len(self.takes)))

    def rows(self, client: Client) -> list[Row]:
        """After Ctrl-C or SIGTERM, the cases that did not finish are `not-run`."""
        left = [unplayed(client, job, "interrupted", INTERRUPTED) for job in self.jobs if job.id not in self.takes]
        rows = {take.job.id: take.row for take in (*self.takes.values(), *left)}
        return [rows.pop(job.id) for job in self.jobs] + list(rows.values())

    async def can_go_on(self, stage: Stage, known: Knowledge) -> bool:
        """Where even a plain reply cannot be played, every case gets that as its reason."""
        if "unreachable" in known.reply.codes:
            code, why = "unreachable", str(known.reply.row["waitingFor"])
        elif "crash" in known.reply.codes:
            code, why = "not-driven", f"The page crashes on a plain reply. See {lessons.REPLY}."
        else:
            return True
        for job in self.jobs:
            self.keep(await stage.skip(job, code, why))
        await self.report_healthy_runs(stage, known.broken)
        return False

    async def confirm(
        self, stage: Stage, doubtful: Iterable[Take], healthy: Callable[[Take], Awaitable[Sequence[str]]]
    ) -> None:
        """Replays one case alone for each bug, the shortest first. `healthy` gives the runs to compare it with."""
        confirmed: set[Bug] = set()
        for take in sorted(doubtful, key=lambda each: len(each.row.get("film", ()))):
            if not bugs_in(take.row) <= confirmed:
                take = await stage.confirm(take, healthy=await healthy(take))
                confirmed |= bugs_in(take.row)
            self.keep(take)

    async def report_healthy_runs(self, stage: Stage, broken: Iterable[Take]) -> None:
        """A healthy run with bugs gets a row of its own, unless cases have shown them all."""
        for lesson in broken:
            bugs = {bug for bug in bugs_in(lesson.row) if bug[0] in OF_HEALTHY_RUNS}
            told = {bug for take in self.takes.values() for bug in bugs_in(take.row)}
            if lesson.job.id not in self.takes and not bugs <= told:
                take = await stage.confirm(lesson, counts=True, rerun=self.rerun(lesson.job.id))
                if take.row["verdict"] == "fail":
                    self.keep(take)
                else:
                    await stage.forget(take.trial.id)

    async def leave_open(self, stage: Stage) -> None:
        if stage.headed and any(take.row["verdict"] != "pass" for take in list(self.takes.values())[-1:]):
            await stage.leave_open()
