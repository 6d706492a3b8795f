"""`explore`: plays an app's healthy conversation, then every fork of it."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from time import monotonic

from agui_fixture.cases import forks
from agui_fixture.cases.case import Case
from agui_fixture.cases.forks import Fork
from agui_fixture.cases.overrides import tool_names
from agui_fixture.driver import lessons
from agui_fixture.driver.learning import OF_HEALTHY_RUNS, Knowledge, learn_own_tools, learn_reply, with_twin
from agui_fixture.driver.ledger import Ledger, bugs_in, is_doubtful
from agui_fixture.driver.stage import Stage
from agui_fixture.driver.take import Job, Take
from agui_fixture.errors import FixtureError, suggest
from agui_fixture.model.codes import Bug, bug_of
from agui_fixture.model.findings import Finding

HEALTHY = "healthy"
_UNDECLARED = f"An app does not declare its backend's tools, so {lessons.BACKEND_TOOL.name} stood in for them."


@dataclass
class ExploreOptions:
    source: Callable[[Stage], Awaitable[Case]] | None = None  # Without one, the app's own tools make the conversation.
    prefix: str = ""  # It tells the rows of this conversation from another's, as in a baseline.
    only: Sequence[str] = ()
    shard: tuple[int, int] = (1, 1)
    budget: float | None = None
    shrinks: bool = False
    last_pictures: bool = False


@dataclass
class Exploring:
    ledger: Ledger
    plan: ExploreOptions
    on_fork: Callable[[int, int, int], None]  # It is told the forks done, their number, and the findings so far.
    coverage: list[str] = field(default_factory=list)
    smallest: list[tuple[str, Finding, Case]] = field(default_factory=list)  # A fork's name and case go with each.
    _began: float = field(default_factory=monotonic)
    _cases: dict[str, Fork] = field(default_factory=dict)

    async def run(self, stage: Stage) -> None:
        ledger, plan = self.ledger, self.plan
        ledger.jobs = [self._job(HEALTHY, lessons.reply(), [])]
        known = await learn_reply(stage)
        if not await ledger.can_go_on(stage, known):
            return
        whole = forks.conversation(await plan.source(stage)) if plan.source else await _of_own_tools(stage, known)
        if not plan.source:
            unsent = "" if stage.site.first_input.get("state") else " It sent no shared state either."
            self.coverage.append(f"{_UNDECLARED}{unsent} To reach those, use --say or give a conversation's file.")
        played = await self._healthy(stage, known, whole)
        if played is None:
            return
        conversation, twins = played
        app = forks.App(
            buttons=_choices(conversation, known) | twins[0].prompts,
            can_stop=bool(known.reply.learnt.get("canStop")),
            restores_thread=bool(known.reply.learnt.get("viaRuntime")),
            has_free_field=bool(known.reply.look and known.reply.look["freeFields"]),
            state=stage.site.first_input.get("state"),
        )
        chosen = self._chosen(forks.forks_of(conversation, app))
        healthy = [*known.healthy[:1], *(twin.trial.id for twin in twins)]
        self._cases = {plan.prefix + fork.name: fork for fork in chosen}
        ledger.jobs = [self._job(fork.name, fork.case, healthy) for fork in chosen]
        takes = await self._play(stage)
        self._note_coverage(conversation, twins[0], takes)

        async def same(take: Take) -> Sequence[str]:
            return take.job.healthy

        await ledger.confirm(stage, [take for take in takes if take.job.id not in ledger.takes], same)
        broken = [twin for twin in twins if twin.codes & OF_HEALTHY_RUNS]
        await ledger.report_healthy_runs(stage, [*broken, *known.broken])
        if plan.shrinks:
            await self._shrink(stage, known, conversation, app)
        await ledger.leave_open(stage)

    def _job(self, name: str, case: Case, healthy: Sequence[str]) -> Job:
        id, pictures = (self.plan.prefix + name)[:100], self.plan.last_pictures
        return Job(
            id, case, own=True, healthy=healthy, keeps_writes=True, rerun=self.ledger.rerun(id), last_picture=pictures
        )

    async def _healthy(self, stage: Stage, known: Knowledge, conversation: Case) -> tuple[Case, list[Take]] | None:
        """Plays the conversation twice, to learn what differs between any two runs. Where it crashes, that is one
        finding, and the exchange is left out."""
        name = HEALTHY
        while True:
            job = replace(self._job(name, conversation, known.healthy[:1]), counts=False, last_picture=True)
            twins = list(await asyncio.gather(stage.play(job), stage.play(job)))
            stopped = [twin for twin in twins if twin.codes - OF_HEALTHY_RUNS or "crash" in twin.codes]
            if not stopped:
                return conversation, twins
            take = await stage.confirm(
                stopped[0], counts=True, healthy=[*job.healthy, twins[1].trial.id][: 1 + (len(stopped) == 1)]
            )
            turn = next((each["at"]["turn"] for each in take.row["findings"] if "at" in each), 0)
            if not (take.codes - OF_HEALTHY_RUNS or "crash" in take.codes):
                await stage.forget(take.trial.id)
                return conversation, [await stage.play(replace(job, alone=True)) for _ in twins]
            self.ledger.keep(take)
            alone, rest = forks.split_at(conversation, turn) if turn else (conversation, None)
            self.smallest += [(job.id, finding, alone) for finding in take.row["findings"][:1] if "at" in finding]
            if rest is None:
                self.ledger.jobs = []
                self.coverage.append("The healthy conversation could not be played, so nothing was forked.")
                return None
            tools = ", ".join(sorted(set(tool_names(alone.to_document())))) or "a reply"
            self.coverage.append(f"The exchange with {tools} goes wrong even when it is healthy, so it was not forked.")
            conversation, name = rest, f"{name}-rest"

    def _chosen(self, found: list[Fork]) -> list[Fork]:
        plan, names = self.plan, [self.plan.prefix + fork.name for fork in found]
        for name in set(plan.only) - {*names, *self.ledger.takes, plan.prefix + HEALTHY}:
            raise FixtureError(f"There is no fork {name!r:.120}. {suggest(name, names, 3)}")
        part, parts = plan.shard
        wanted = [fork for fork, name in zip(found, names, strict=True) if name in (plan.only or names)]
        return wanted[part - 1 :: parts]

    async def _play(self, stage: Stage) -> list[Take]:
        ledger, budget = self.ledger, self.plan.budget
        takes: list[Take] = []
        bugs: set[Bug] = set()

        def over_budget() -> str | None:
            spent = budget is not None and monotonic() - self._began > budget
            return f"The budget of {budget:g} s ran out before this fork." if spent else None

        async def play(job: Job) -> None:
            takes.append(take := await stage.play(replace(job, alone=stage.headed), over_budget))
            if "does-not-apply" in take.codes:
                # Nobody asked for this fork, so it is no result.
                ledger.jobs.remove(job)
                await stage.forget(take.trial.id)
            elif stage.headed or not is_doubtful(take):
                ledger.keep(take)
            await stage.discard(take.trial.id)
            bugs.update(bugs_in(take.row) if take.row["verdict"] == "fail" else ())
            self.on_fork(len(takes), len(self._cases), len(bugs))

        await asyncio.gather(*map(play, list(ledger.jobs)))
        order = {id: place for place, id in enumerate(self._cases)}
        takes.sort(key=lambda take: order.get(take.job.id, 0))
        self.coverage += [
            f"{count} fork(s) did not apply. {why}"
            for why, count in Counter(
                take.row["waitingFor"] for take in takes if "does-not-apply" in take.codes
            ).items()
        ]
        return [take for take in takes if "does-not-apply" not in take.codes]

    def _note_coverage(self, conversation: Case, twin: Take, takes: list[Take]) -> None:
        played = [self._cases[take.job.id] for take in takes if "interrupted" not in take.codes]
        families = ", ".join(f"{count} {family}" for family, count in Counter(fork.family for fork in played).items())
        subjects = Counter(fork.subject for fork in played)
        tools = dict.fromkeys(tool_names(conversation.to_document()))
        lines = [
            f"{len(played)} fork(s) of {len(conversation.turns)} turn(s) were played{families and ': '}{families}."
        ]
        lines += [f"Tools: {', '.join(f'{tool} ({subjects[tool]} forks)' for tool in tools)}."] * bool(tools)
        if left := len(takes) - len(played):
            lines.append(f"The budget left {left} fork(s) unplayed, and that is no pass.")
        self.coverage[:0] = [*lines, *twin.row["notes"]]

    async def _shrink(self, stage: Stage, known: Knowledge, conversation: Case, app: forks.App) -> None:
        firsts: dict[Bug, tuple[Take, Finding]] = {}
        failed = [take for take in self.ledger.takes.values() if take.row["verdict"] == "fail"]
        for take in sorted(failed, key=lambda each: forks.size(each.job.case)):
            for finding in (each for each in take.row["findings"] if "at" in each):
                firsts.setdefault(bug_of(finding), (take, finding))

        async def shrink(take: Take, finding: Finding) -> tuple[str, Finding, Case]:
            fork = self._cases.get(take.job.id)
            smaller = [each.case for each in forks.smaller(conversation, fork, app)] if fork else []
            # A bug that needs no fork shows in one exchange of the healthy conversation.
            cases = (
                [*forks.exchanges_alone(conversation), *smaller]
                if finding["code"] in OF_HEALTHY_RUNS and not fork
                else smaller
            )
            for case in cases:
                job = Job(take.job.id, case, own=True, counts=False, healthy=known.healthy[:1], keeps_writes=True)
                tried = await stage.play(await with_twin(stage, job))
                if bug_of(finding) in bugs_in(tried.row):
                    return take.job.id, finding, case
            return take.job.id, finding, take.job.case

        done = {bug_of(finding) for _, finding, _ in self.smallest}
        self.smallest += await asyncio.gather(*(shrink(*first) for bug, first in firsts.items() if bug not in done))


def _choices(conversation: Case, known: Knowledge) -> dict[int, Sequence[str]]:
    """For a turn's number, the buttons of the choice that it ends on."""
    choices = {tool.name: tool.choices for tool in known.tools if tool.choices}
    turns = enumerate(conversation.turns, 1)
    calls = ((number, call) for number, turn in turns for step in turn.steps for call in step.call or ())
    return {number: choices[call.name] for number, call in calls if call.name in choices}


async def _of_own_tools(stage: Stage, known: Knowledge) -> Case:
    await learn_own_tools(stage, known, {})
    # The probes are a part of the conversation, which reports their bugs.
    del known.takes[1:]
    return forks.from_tools([lessons.BACKEND_TOOL, *known.tools], stage.site.first_input.get("state"))
