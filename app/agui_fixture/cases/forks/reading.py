"""Reads a case's main path as a conversation."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from agui_fixture.cases.case import Branch, Case
from agui_fixture.cases.expect import RequestKind
from agui_fixture.cases.forks.actions import with_actions
from agui_fixture.cases.forks.folding import Folder
from agui_fixture.cases.forks.labels import Labels
from agui_fixture.cases.forks.literal import Spelling, StepDocument
from agui_fixture.cases.forks.outline import Act, Item, PartEnd, Plain, Together, TurnOutline, is_a, is_interrupt
from agui_fixture.cases.forks.writing import written
from agui_fixture.errors import FixtureError

_RUN_ENDS = ("finish", "approval", "error", "RUN_FINISHED", "RUN_ERROR")


def conversation(case: Case) -> Case:
    """The main path in shorthands, with no waits and no trace marks, and judged by the laws."""
    turns = [replace(turn, items=[_unmarked(item) for item in turn.items]) for turn in read(case)]
    return written(case, turns, user=case.user)


def read(case: Case, prompts: Collection[int] = ()) -> list[TurnOutline]:
    """`prompts` are the numbers of the turns that are known to end on a question to the user."""
    if not case.turns:
        raise FixtureError("The case has no turns, so there is no conversation to fork.")
    spelling = Spelling(case)
    gates = {step.value for step in case.user if step.action == "release"}
    streams = [[step for step in spelling.steps(at) if _is_kept(step, gates)] for at in range(len(case.turns))]
    labels = Labels([step.get("unchecked") for stream in streams for step in stream])
    turns: list[TurnOutline] = []
    for at, stream in enumerate(streams):
        labels.turn, source = at, spelling.turns[at][0].source
        items = Folder(labels).fold(stream)
        bare = not (source.http or (items and is_a(items[0], "start", "RUN_STARTED")))
        options = {"optional": case.turns[at].optional, "bare": bare, "abortable": source.abortable}
        turns.append(
            TurnOutline(
                items=[] if source.http else list(_framed(items, bare)),
                when=source.when.model_dump(include={"kind", "answer"}, exclude_none=True) if source.when else {},
                kind=_kind(source, turns, case),
                http=source.http.model_dump(exclude_unset=True) if source.http else None,
                options={name: True for name, value in options.items() if value},
                number=at + 1,
            )
        )
    return with_actions(turns, [Act(step.action, step.value) for step in case.user], prompts)


def _is_kept(step: StepDocument, gates: Collection[str]) -> bool:
    """A gate stays only if the user opens it."""
    if "gate" in step:
        return step["gate"]["name"] in gates
    return step.keys().isdisjoint(("release", "socket")) and not step.get("raw", "").startswith(":")


def _framed(items: list[Item], bare: bool) -> Iterator[Item]:
    """Leaves out what a turn adds by itself, and says where the stream ends early."""
    ending = items[-1] if items and is_a(items[-1], "close", "drop", "hang") else None
    body = items[:-1] if ending else items
    bounds = [item for item in body if is_a(item, "start", "RUN_STARTED", *_RUN_ENDS)]
    running = not bare and not is_a(bounds[-1], *_RUN_ENDS)
    ending = ending if ending and not is_a(ending, "close") else Plain("close") if running else None
    if not bare:
        body = body[body[0] == Plain("start") : len(body) - (not ending and body[-1] == Plain("finish"))]
        # A run that follows another needs the first one's start spelt out.
        if body and is_a(body[0], "start", "RUN_STARTED") and items[0] == Plain("start"):
            yield items[0]
    yield from body
    yield from [ending] if ending else []


def _kind(source: Branch, before: list[TurnOutline], case: Case) -> RequestKind:
    when = source.when
    if not before:
        return "message"
    if when and (when.kind or when.implied_kind != "message"):
        return when.implied_kind if when.kind or before[-1].interrupts else "tool-result"
    if any(map(is_interrupt, before[-1].items)):
        return "resume"
    messages = sum(step.action in ("send", "retry") for step in case.user)
    spare = messages > sum(turn.kind == "message" for turn in before)
    answers = sum(turn.kind != "message" for turn in before) < len(case.turns) - messages
    return "tool-result" if before[-1].waiting and (answers or not spare) else "message"


def _unmarked(item: Item) -> Item:
    return item if isinstance(item, PartEnd | Together) else replace(item, trace=None)
