"""`check`: learns the app, plays each case, and confirms each failure."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from agui_fixture.cases.case import Case
from agui_fixture.cases.overrides import tool_names
from agui_fixture.client import Client
from agui_fixture.driver import lessons
from agui_fixture.driver.fitting import DoesNotApplyError, apart_from_own_tools, fitted
from agui_fixture.driver.learning import Knowledge, learn_cases, learn_reply
from agui_fixture.driver.stage import Stage
from agui_fixture.driver.take import Job, Take, unplayed
from agui_fixture.model.results import Row

Key = tuple[str, str]


def keys_of(row: Row) -> set[Key]:
    """One bug gives the same finding in many cases."""
    return {(finding["code"], finding["message"]) for finding in row["findings"]}


def is_doubtful(take: Take) -> bool:
    """Load or luck may lie behind this verdict."""
    return not take.row["known"] and (take.row["verdict"] in ("fail", "not-observed") or "unreachable" in take.codes)


@dataclass
class Checking:
    on_row: Callable[[Row, int], None]  # It is also told how many rows there will be.
    rerun: Callable[[str], str]
    last_pictures: bool = False
    jobs: list[Job] = field(default_factory=list)
    takes: dict[str, Take] = field(default_factory=dict)

    def select(self, client: Client, ids: Sequence[str]) -> None:
        selection = client.trial("check-selection")
        self.jobs = [
            Job(
                id,
                Case.model_validate(selection.case(id)["source"]),
                rerun=self.rerun(id),
                last_picture=self.last_pictures,
            )
            for id in ids
        ]

    def rows(self, client: Client) -> list[Row]:
        """After Ctrl-C or SIGTERM, the cases that did not finish are `not-run`."""
        why = "The check was interrupted before this case finished."
        left = [unplayed(client, job, "interrupted", why) for job in self.jobs if job.id not in self.takes]
        rows = {take.job.id: take.row for take in (*self.takes.values(), *left)}
        return [rows.pop(job.id) for job in self.jobs] + list(rows.values())

    def _keep(self, take: Take) -> None:
        self.takes[take.job.id] = take
        self.on_row(take.row, max(len(self.jobs), len(self.takes)))

    async def run(self, stage: Stage) -> None:
        if not self.jobs:
            return
        known = await learn_reply(stage)
        if "unreachable" in known.reply.codes:
            for job in self.jobs:
                self._keep(await stage.skip(job, "unreachable", str(known.reply.row["waitingFor"])))
            return
        if "crash" in known.reply.codes:
            for job in self.jobs:
                self._keep(
                    await stage.skip(job, "not-driven", f"The page crashes on a plain reply. See {lessons.REPLY}.")
                )
            await self._report_healthy_runs(stage, known)
            return
        self.jobs = [apart_from_own_tools(job, stage) for job in self.jobs]
        await learn_cases(stage, known, [job.case for job in self.jobs])
        firsts = await asyncio.gather(*(self._first(stage, known, job) for job in self.jobs))
        confirmed: set[Key] = set()
        pictured: dict[str, str] = {}
        for take in sorted(filter(None, firsts), key=lambda each: len(each.row.get("film", ()))):
            if not keys_of(take.row) <= confirmed:
                healthy = await _with_pictures(stage, known, take, pictured) if self.last_pictures else take.job.healthy
                take = await stage.confirm(take, healthy=healthy)
                confirmed |= keys_of(take.row)
            self._keep(take)
        await self._report_healthy_runs(stage, known)
        if stage.headed and any(take.row["verdict"] != "pass" for take in list(self.takes.values())[-1:]):
            await stage.leave_open()

    async def _first(self, stage: Stage, known: Knowledge, job: Job) -> Take | None:
        """Gives the take if it has to be confirmed."""
        try:
            job = fitted(job, stage, known)
        except DoesNotApplyError as error:
            self._keep(await stage.skip(job, "does-not-apply", str(error)))
            return None
        if twin := job.case.healthy:
            healthy = job.case.model_copy(update={**dict(twin), "healthy": None, "expect": lessons.reply().expect})
            lesson = replace(job, id=lessons.id_for(job.id), case=healthy, own=True, counts=False, last_picture=False)
            twins = [await stage.play(lesson) for _ in range(1 + job.case.expect.same_screen)]
            job = replace(job, healthy=[*job.healthy, *(each.trial.id for each in twins if "crash" not in each.codes)])
        take = await stage.play(replace(job, alone=stage.headed))
        if is_doubtful(take) and not stage.headed:
            return take
        self._keep(take)
        return None

    async def _report_healthy_runs(self, stage: Stage, known: Knowledge) -> None:
        """A bug that shows even in a healthy run gets a row of its own, unless a case has shown it."""
        for lesson in known.broken:
            told = {key for take in self.takes.values() for key in keys_of(take.row)}
            if lesson.job.id not in self.takes and not keys_of(lesson.row) & told:
                take = await stage.confirm(lesson, counts=True, rerun=self.rerun(self.jobs[0].id))
                if take.row["verdict"] == "fail" and take.job.counts:
                    self._keep(take)
                else:
                    await stage.forget(take.trial.id)


async def _with_pictures(stage: Stage, known: Knowledge, take: Take, pictured: dict[str, str]) -> list[str]:
    """The healthy runs, with the one that is most like this case played again for its pictures."""
    names = {lessons.id_for(name) for name in tool_names(take.job.case.to_document())}
    lesson = next((each for each in reversed(known.takes) if each.job.id in names), known.reply)
    if take.job.case.healthy or lesson.trial.id not in known.healthy:
        return list(take.job.healthy)
    if lesson.job.id not in pictured:
        pictured[lesson.job.id] = (await stage.play(replace(lesson.job, last_picture=True))).trial.id
    return [pictured[lesson.job.id] if id == lesson.trial.id else id for id in take.job.healthy]
