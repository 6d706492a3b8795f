"""Learns an app once for each run: how to send in it, which tools it has, and what its healthy runs look like."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from agui_fixture.cases.case import Case
from agui_fixture.cases.forks import DeclaredTool
from agui_fixture.driver import lessons
from agui_fixture.driver.arguments import made_up
from agui_fixture.driver.stage import Stage
from agui_fixture.driver.take import Job, Take
from agui_fixture.driver.user import Look, NotReadyError
from agui_fixture.errors import FixtureError
from agui_fixture.protocol.events import type_of

# A healthy run is judged by these laws, which need no other run to compare with.
OF_HEALTHY_RUNS = {"crash", "junk", "differs", "repeated", "ungated"}
_MOST_BOXES = 3
_MOST_TOOLS = 24


@dataclass
class Knowledge:
    takes: list[Take] = field(default_factory=list)
    tools: list[DeclaredTool] = field(default_factory=list)

    @property
    def reply(self) -> Take:
        return self.takes[0]

    @property
    def healthy(self) -> list[str]:
        """Nothing is drawn from a run that crashed."""
        return [take.trial.id for take in self.takes if "crash" not in take.codes]

    @property
    def broken(self) -> list[Take]:
        return [take for take in self.takes if take.codes & OF_HEALTHY_RUNS]

    def lesson(self, id: str, case: Case, keeps_writes: bool = True) -> Job:
        return Job(id, case, own=True, counts=False, healthy=self.healthy[:1], keeps_writes=keeps_writes)


async def learn_reply(stage: Stage) -> Knowledge:
    job = Job(lessons.REPLY, lessons.reply(), own=True, counts=False)
    await stage.check_selectors()
    warming = asyncio.ensure_future(stage.warm_up(job))
    try:
        take = await _find_text_box(stage, job)
        await warming
    finally:
        warming.cancel()
    return Knowledge([await stage.confirm(take) if take.codes & {"not-driven", "differs"} else take])


async def _find_text_box(stage: Stage, job: Job) -> Take:
    """Tries the likeliest text boxes until one makes a run, and then the chat that a button may open."""
    site, habits = stage.site, stage.site.habits
    take = await _play_first(stage, job)
    while (look := take.look) and _was_not_the_chat(look):
        if habits.box + 1 < min(len(look["boxes"]), _MOST_BOXES):
            habits.box += 1
        elif "open" in look["usable"] and not habits.wrong_boxes:
            habits.box, habits.wrong_boxes = 0, look["boxes"]
        else:
            break
        try:
            take, earlier = await _play_first(stage, job), take
        except FixtureError:
            if not habits.is_guessing:
                raise
            break  # The button opened no chat, so the earlier take has the reason to report.
        await stage.forget(earlier.trial.id)
    habits.proved = True
    site.info = site.info or take.learnt.get("info") or {}
    site.first_input = take.learnt.get("input") or {}
    return take


async def _play_first(stage: Stage, job: Job) -> Take:
    """An app that misses its agent in `/info` says the name, and is loaded again with it."""
    while True:
        try:
            return await stage.play(job)
        except NotReadyError as error:
            agents = (stage.site.info or {}).get("agents", {})
            if error.agent in agents:
                raise FixtureError(str(error)) from None
            stage.site.info = {"agents": {**agents, error.agent: {}}}


def _was_not_the_chat(look: Look) -> bool:
    """A search box sends its text too, but by GET."""
    posted = look["otherSend"] and not look["otherSend"].startswith("GET ")
    return not (look["runs"] or look["unreachable"] or look["refused"] or posted)


def declared_tools(stage: Stage) -> list[dict[str, Any]]:
    tools = stage.site.first_input.get("tools")
    return [tool for tool in tools if isinstance(tool, dict) and tool.get("name")] if isinstance(tools, list) else []


async def learn_own_tools(stage: Stage, known: Knowledge, given_args: dict[str, Any]) -> None:
    """Calls each tool that the app declares. Its writes stay in the page."""

    probes = (_probe(stage, known, tool, given_args) for tool in declared_tools(stage)[:_MOST_TOOLS])
    for takes, tool in await asyncio.gather(*probes):
        known.takes += takes
        known.tools.append(tool)


async def _probe(
    stage: Stage, known: Knowledge, tool: dict[str, Any], given_args: dict[str, Any]
) -> tuple[list[Take], DeclaredTool]:
    name = str(tool["name"])
    args = given_args[name] if name in given_args else made_up(tool)

    async def call(burst: bool, choice: str | None = None) -> Take:
        return await stage.play(known.lesson(lessons.id_for(name), lessons.declared_tool(name, args, burst, choice)))

    takes = [await call(burst=False)]
    if burst := "crash" in takes[0].codes:  # It may crash only on arguments that still stream.
        takes.append(await call(burst))
    last = takes[-1]
    if _was_answered(last):
        return takes, DeclaredTool(name, args, "human" if last.prompts else "frontend")
    # A prompt may offer a choice, such as times for a meeting. Only pressing one shows whether that answers the agent.
    usual = known.reply.look["buttons"] if known.reply.look else []
    choices = [button for button in last.look["buttons"] if button not in usual] if last.look else []
    if choices and _was_answered(chosen := await call(burst, choices[0])):
        return [*takes[:-1], chosen], DeclaredTool(name, args, "human", choices)
    return takes, DeclaredTool(name, args, "human" if last.prompts else "silent")


def _was_answered(take: Take) -> bool:
    return bool(take.look and take.look["runs"] > 1)


async def learn_cases(stage: Stage, known: Knowledge, cases: Sequence[Case]) -> None:
    """Plays the healthy runs that these cases will be compared with."""
    declared = {tool["name"] for tool in declared_tools(stage)}
    borrowing = [case for case in cases if "frontend-tool" in case.needs]
    own_names = {case.tool.name for case in borrowing if case.tool}
    jobs = [
        known.lesson(lessons.id_for(tool.name), lessons.backend_tool(tool, stateless), tool.name in declared)
        for tool, stateless in lessons.backend_tools(case for case in cases if not case.healthy)
        if tool.name not in own_names
    ]
    if asking := [case.tool for case in cases if case.tool and asks_by_interrupt(case) and case not in borrowing]:
        jobs.append(known.lesson(lessons.APPROVAL, lessons.approval(asking[0]), asking[0].name in declared))
    if any(map(_reasons, cases)):
        jobs.append(known.lesson(lessons.REASONING, lessons.reasoning(), keeps_writes=False))
    given_args = {case.tool.name: case.tool.args for case in borrowing if case.tool}
    probing = asyncio.ensure_future(learn_own_tools(stage, known, given_args) if borrowing else asyncio.sleep(0))
    played = await asyncio.gather(*map(stage.play, jobs))
    await probing
    known.takes += played


async def with_twin(stage: Stage, job: Job) -> Job:
    """Plays the case's `healthy` run first. Two screens can be compared only once it is known what always differs."""
    if not (twin := job.case.healthy):
        return job
    case = job.case.model_copy(update={**dict(twin), "healthy": None, "wire": None, "expect": lessons.reply().expect})
    lesson = Job(lessons.id_for(job.id), case, own=True, counts=False, healthy=job.healthy[:1], keeps_writes=True)
    twins = [await stage.play(lesson) for _ in range(1 + job.case.expect.same_screen)]
    sound = [each.trial.id for each in twins if "crash" not in each.codes]
    return replace(job, healthy=[*job.healthy, *sound], keeps_writes=True)


def _reasons(case: Case) -> bool:
    steps = (step for turn in case.turns for step in turn.steps)
    return any(step.think or type_of(step.event).startswith(("REASONING", "STEP")) for step in steps)


def asks_by_interrupt(case: Case) -> bool:
    return any(step.approval and step.approval.style == "interrupt" for turn in case.turns for step in turn.steps)
