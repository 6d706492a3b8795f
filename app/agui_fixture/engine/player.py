"""Plays a turn: a run goes in, and a plan of events, pauses and holds comes out."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from agui_fixture.cases.script import Emit, End, EndParts, Hold, Op, Pause, Recall, Release, RunTool, Send
from agui_fixture.cases.values import escaped, filled
from agui_fixture.engine import by_hand
from agui_fixture.engine.journal import Executed, Play, Released, Run, Sent, StepMode
from agui_fixture.protocol import rules

Plan = Iterator[Sent | Pause | Hold | End]


def plan(play: Play, run: Run, deliver: Callable[[Play, Run, Iterator[Op]], Iterator[Op]] | None = None) -> Plan:
    """Events enter the journal as they are handed over, and as `deliver` has left them."""
    index, ops = 0, _ops(play, run)
    for op in deliver(play, run, ops) if deliver else ops:
        if type(op) is Send:
            sent = Sent(run, index, op)
            play.add(sent)
            index += len(op.events)
            yield sent
        elif isinstance(op, Pause | Hold | End):
            yield op


def _ops(play: Play, run: Run) -> Iterator[Op]:
    stopping = False
    stack: list[Iterator[Op]] = [iter(run.track.ops)]
    while stack:
        op = next(stack[-1], None)
        if type(op) is EndParts:
            endings = rules.endings(history_of(play.of(Sent), run))
            op = Send([Emit(escaped(event)) for event in endings])
        if play.setup.of(StepMode) and isinstance(op, Send | End):
            op = yield from by_hand.held(play, run, op)
        if op is None:
            stack.pop()
        elif type(op) is Send:
            yield op
        elif type(op) is RunTool:
            play.add(Executed(run.turn))
            stack.append(_branch(op.branches, run.attempt))
        elif type(op) is Recall:
            stack.append(_branch(op.branches, run.values[f"attempt.{op.label}"]))
        elif type(op) is Release:
            play.setup.add(Released(op.name))
        elif type(op) is End:
            yield op
            return
        elif type(op) is Pause or type(op) is Hold:
            yield op
            if not stopping and play.is_stopped(run):
                stack, stopping = [iter(by_hand.ON_STOP if run.track.instant else run.track.on_stop)], True


def _branch(branches: list[list[Op]], attempt: int) -> Iterator[Op]:
    """The tool has one response for each attempt, and the last one repeats."""
    return iter(branches[min(attempt, len(branches)) - 1])


def events_of(entries: Iterable[Sent]) -> Iterator[Any]:
    return (filled(emit.event, sent.run.values) for sent in entries for emit in sent.send.events)


def history_of(entries: Iterable[Sent], run: Run) -> Iterator[Any]:
    """What a run has sent, without its late events."""
    emits = (emit for sent in entries if sent.run is run for emit in sent.send.events)
    return (filled(emit.event, run.values) for emit in emits if emit.history)
