"""`check`: learns the app, plays each case, and confirms each failure."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from agui_fixture.cases.case import Case
from agui_fixture.cases.overrides import tool_names
from agui_fixture.client import Client
from agui_fixture.driver import lessons
from agui_fixture.driver.fitting import DoesNotApplyError, apart_from_own_tools, fitted
from agui_fixture.driver.learning import Knowledge, learn_cases, learn_reply, with_twin
from agui_fixture.driver.ledger import Ledger, is_doubtful
from agui_fixture.driver.stage import Stage
from agui_fixture.driver.take import Job, Take


@dataclass
class Checking:
    ledger: Ledger
    last_pictures: bool = False  # A report will show the last screen of a pass too.
    _pictured: dict[str, str] = field(default_factory=dict)

    def select(self, client: Client, ids: Sequence[str]) -> None:
        selection, ledger = client.trial("check-selection"), self.ledger
        cases = {id: Case.model_validate(selection.case(id)["source"]) for id in ids}
        ledger.jobs = [Job(id, cases[id], rerun=ledger.rerun(id), last_picture=self.last_pictures) for id in ids]

    async def run(self, stage: Stage) -> None:
        ledger = self.ledger
        if not ledger.jobs:
            return
        known = await learn_reply(stage)
        if not await ledger.can_go_on(stage, known):
            return
        ledger.jobs = [apart_from_own_tools(job, stage) for job in ledger.jobs]
        await learn_cases(stage, known, [job.case for job in ledger.jobs])
        firsts = await asyncio.gather(*(self._first(stage, known, job) for job in ledger.jobs))
        await ledger.confirm(stage, filter(None, firsts), lambda take: self._with_pictures(stage, known, take))
        await ledger.report_healthy_runs(stage, known.broken)
        await ledger.leave_open(stage)

    async def _first(self, stage: Stage, known: Knowledge, job: Job) -> Take | None:
        """Gives the take if it has to be confirmed."""
        try:
            job = await with_twin(stage, fitted(job, stage, known))
        except DoesNotApplyError as error:
            self.ledger.keep(await stage.skip(job, "does-not-apply", str(error)))
            return None
        take = await stage.play(replace(job, alone=stage.headed))
        await stage.discard(take.trial.id)
        if is_doubtful(take) and not stage.headed:
            return take
        self.ledger.keep(take)
        # No other case is compared with this case's own healthy runs.
        await stage.discard(*set(job.healthy) - set(known.healthy))
        return None

    async def _with_pictures(self, stage: Stage, known: Knowledge, take: Take) -> Sequence[str]:
        """The healthy runs, with the one that is most like this case played again for its picture."""
        names = {lessons.id_for(name) for name in tool_names(take.job.case.to_document())}
        lesson = next((each for each in reversed(known.takes) if each.job.id in names), known.reply)
        if not self.last_pictures or take.job.case.healthy or lesson.trial.id not in known.healthy:
            return take.job.healthy
        if lesson.job.id not in self._pictured:
            self._pictured[lesson.job.id] = (await stage.play(replace(lesson.job, last_picture=True))).trial.id
        return [self._pictured[lesson.job.id] if id == lesson.trial.id else id for id in take.job.healthy]
