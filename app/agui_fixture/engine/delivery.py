"""Changes a turn's events into those that an app would get from its own backend, attached or on the channel."""

from collections.abc import Iterator
from typing import Any

from agui_fixture.cases.script import Emit, End, Op, Raw, Send
from agui_fixture.cases.transports import refusal_of
from agui_fixture.cases.values import escaped, filled
from agui_fixture.engine.journal import Channelled, Offered, Play, Run
from agui_fixture.protocol import channel
from agui_fixture.protocol.events import type_of
from agui_fixture.protocol.runtime import Cause, Relay


def is_relayed(play: Play, run: Run) -> bool:
    """Whether the app's CopilotKit runtime stands between it and this turn's faults."""
    wire, http = run.track.wire or run.track.source.wire or play.loaded.case.wire, run.track.source.http
    hop = wire and wire.hop
    if play.has(Channelled):
        return hop == "agent" if http else not refusal_of(run.track.source)
    on_browsers_side = hop == "browser" or (hop is None and bool(http or (wire and wire.split)))
    return play.of(Offered)[run.turn - 1].via_runtime and not on_browsers_side


def delivered(play: Play, run: Run, ops: Iterator[Op]) -> Iterator[Op]:
    own = play.of(Offered)[0].state if play.has(Offered) else None
    if isinstance(own, dict) and own:
        ops = _merged_into(escaped(own), "state" in play.loaded.case.needs, ops)
    ops = _relayed(play, run, ops) if is_relayed(play, run) else ops
    return _logged(escaped(f"{play.loaded.id}:{run.turn}"), ops) if play.has(Channelled) else ops


def _logged(prefix: str, ops: Iterator[Op]) -> Iterator[Op]:
    """The channel gives each event an id, which it keeps when it is sent again."""
    log: list[Emit] = []

    def logged(emit: Emit) -> list[Emit]:
        if isinstance(emit.event, Raw):
            return [emit, *log] if emit.event.socket == "repeat" else [emit]
        event = channel.with_id(emit.event, f"{prefix}:{len(log)}")
        log.append(Emit(event, history=False))
        return [emit._replace(event=event)]

    return (Send([each for emit in op.emits for each in logged(emit)]) if isinstance(op, Send) else op for op in ops)


def _merged_into(own: dict[str, Any], every_snapshot: bool, ops: Iterator[Op]) -> Iterator[Op]:
    """A made-up snapshot would otherwise wipe out the state that the app's own components read."""

    def merged(emit: Emit) -> Emit:
        snapshot = emit.event.get("snapshot") if type_of(emit.event) == "STATE_SNAPSHOT" else None
        if not (isinstance(snapshot, dict) and (every_snapshot or emit.of_tool)):
            return emit
        return emit._replace(event={**emit.event, "snapshot": {**own, **snapshot}})

    return (Send([merged(emit) for emit in op.emits]) if isinstance(op, Send) else op for op in ops)


def _relayed(play: Play, run: Run, ops: Iterator[Op]) -> Iterator[Op]:
    relay, http = Relay(), run.track.source.http
    wire = run.track.wire or play.loaded.case.wire
    cause: Cause = (http.status, http.body) if http else "unreadable" if wire and wire.newline == "crlf" else "closed"
    # On the channel, no connection to the browser ends with the run.
    breaks_at_agent = bool(wire and wire.hop == "agent") or play.has(Channelled)
    for op in ops if cause == "closed" else ():
        if isinstance(op, End) and op.drop and not breaks_at_agent:
            yield op
            return
        if isinstance(op, End):
            cause = "dropped" if op.drop else cause
            break
        if isinstance(op, Send):
            yield Send([passed for emit in op.emits for passed in _passed(relay, emit, run, breaks_at_agent)])
        else:
            yield op
        if relay.over:
            return
    yield Send([Emit(escaped(event)) for event in relay.end(cause)])


def _passed(relay: Relay, emit: Emit, run: Run, breaks_at_agent: bool) -> list[Emit]:
    if isinstance(emit.event, Raw):
        return [] if breaks_at_agent and not emit.event.socket else [emit]
    events = [escaped(event) for event in relay.take(filled(emit.event, run.values))]
    # A chunk becomes several events, and only one of them may stand for it.
    return [Emit(event, history=emit.history) for event in events[:-1]] + [
        emit._replace(event=last) for last in events[-1:]
    ]
