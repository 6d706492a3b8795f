"""Step mode: a run waits before each event until a person lets it go, or fails it."""

import math
from collections.abc import Generator
from typing import Literal

from agui_fixture import limits
from agui_fixture.cases.script import Emit, End, EndParts, Hold, Op, Pause, Raw, Send, Upcoming
from agui_fixture.cases.transports import refusal_of
from agui_fixture.cases.values import filled
from agui_fixture.engine.journal import Altered, Journal, Paused, Play, Resumed, Run, Sent, StepMode
from agui_fixture.engine.timeline import at_end, at_event
from agui_fixture.model.api import StepHold
from agui_fixture.model.findings import At, Finding, gap
from agui_fixture.protocol import sse

# A stream that never waits has no `on_stop`, since only step mode lets a Stop reach it.
ON_STOP: list[Op] = [
    EndParts(),
    Send([Emit({"type": "RUN_FINISHED", "threadId": "${threadId|text}", "runId": "${runId|text}"})]),
]
_RUN_ERROR = Send([Emit({"type": "RUN_ERROR", "message": "The run was failed by hand", "code": "FAILED_BY_HAND"})])
# Every other value of a run comes from the request's messages, state or context.
_IDS = ("threadId", "runId", "trialId", "attempt", "turn")
_ALTERATIONS = {
    "fail": "A person failed the run",
    "drop": "A person broke the connection",
    "left": "The app stopped or left the run while it was held",
    "burst": "A person held a burst",
}


def is_on(setup: Journal) -> bool:
    return any(entry.on for entry in setup.of(StepMode)[-1:])


def held(play: Play, run: Run, op: Send | End) -> Generator[Op, None, Op]:
    """Yields the op's events one by one, each behind a hold. Returns the op with which the player goes on."""
    if isinstance(op, End):
        last = _last_sent(play, run)
        ending = at_end(last, op.drop)
        if ending == last or refusal_of(run.track.source) or not is_on(play.setup):
            return op
        return (yield from _wait(play, run, Upcoming(ending, None))) or op
    for place, emit in enumerate(op.emits):
        if is_on(play.setup) and (instead := (yield from _wait(play, run, _upcoming(play, run, emit)))):
            return instead
        if place + 1 == len(op.emits) or not is_on(play.setup):
            return Send(op.emits[place:]) if place else op
        yield Send([emit])
    return op


def _wait(play: Play, run: Run, upcoming: Upcoming) -> Generator[Op, None, Op | None]:
    """Returns what takes the place of the upcoming event, if anything does."""
    was_stopped = play.is_stopped(run)
    if upcoming.at["index"] and run.track.wire and run.track.wire.burst:
        alter(play, "burst", upcoming.at)
    yield Hold("step", math.inf, upcoming=upcoming)
    failures = [entry.how for entry in _failures(play) if entry.at["turn"] == run.turn]
    if failures == ["fail"]:
        yield _RUN_ERROR
    if failures:
        return End(drop=failures == ["drop"])
    if was_stopped or not play.is_stopped(run):
        return None
    if upcoming.at["type"] == "RUN_STARTED":  # A client refuses the end of a run that never started.
        yield Send([Emit(upcoming.event)])
    return Pause(0)  # The player looks for a Stop after each pause.


def _last_sent(play: Play, run: Run) -> At:
    for sent in reversed(play.of(Sent)):
        if sent.run is run and (events := sent.send.events):
            return at_event(run.turn, sent.first + len(events) - 1, events[-1].event)
    return {"turn": run.turn, "index": 0, "type": "REQUEST"}


def _upcoming(play: Play, run: Run, emit: Emit) -> Upcoming:
    last = _last_sent(play, run)
    at = at_event(run.turn, last["index"] + (last["type"] != "REQUEST"), emit.event)
    if isinstance(emit.event, Raw):
        at["type"] = "SOCKET_FAULT" if emit.event.socket else "RAW_TEXT"
    return Upcoming(at, emit.event)


def alter(play: Play, how: Literal["fail", "drop", "left", "burst"], at: At) -> None:
    if not any((entry.how, entry.at["turn"]) == (how, at["turn"]) for entry in play.of(Altered)):
        play.add(Altered(how, at))


def _failures(play: Play) -> list[Altered]:
    return [entry for entry in play.of(Altered) if entry.how in ("fail", "drop")]


def was_failed(play: Play) -> bool:
    return bool(_failures(play))


def alterations(play: Play) -> list[Finding]:
    """Why the trial says nothing about its case."""
    return [
        gap(
            f"{_ALTERATIONS[how]} before {at['type']} (turn {at['turn']}, event {at['index']}), "
            "so the case was not played as written.",
            "by-hand",
        )
        for how, at in play.of(Altered)
    ]


def open_holds(setup: Journal) -> list[Paused]:
    """The oldest comes first. The search starts at the journal's end, so a long session costs no more for each step."""
    count, resumed, found = len(setup.of(Paused)) - len(setup.of(Resumed)), set(), list[Paused]()
    for entry in reversed(setup.entries):
        if len(found) == count:
            break
        if isinstance(entry, Resumed):
            resumed.add(entry.id)
        elif isinstance(entry, Paused) and entry.id not in resumed:
            found.append(entry)
    return found[::-1]


def last_held(setup: Journal, now: float) -> float:
    """The latest time at which a person held the trial."""
    return now if open_holds(setup) else max((entry.time for entry in setup.of(Resumed)[-1:]), default=-math.inf)


def shown(paused: Paused) -> StepHold:
    """What the case copies from a request stays a placeholder, since a terminal's output may be kept as a log."""
    at, event = paused.upcoming
    text = ""
    if isinstance(event, Raw):
        text = event.text
    elif paused.run and event is not None:
        values = {
            name: value if name.partition(".")[0] in _IDS else f"${{{name}}}"
            for name, value in paused.run.values.items()
        }
        text = sse.dumps(filled(event, {**values, "history": ["${request.messages}"]}))
    cut = text[: limits.SHOWN_EVENT_LENGTH] + "…" * (len(text) > limits.SHOWN_EVENT_LENGTH)
    return {
        "id": paused.id,
        "caseId": paused.case_id,
        "at": at,
        "event": sse.to_bytes(cut).decode(),
        "canFail": paused.run is not None,
    }
