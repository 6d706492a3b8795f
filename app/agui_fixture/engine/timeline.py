"""What the server did in a play, with the AG-UI event at which each thing happened."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from agui_fixture.cases.values import filled
from agui_fixture.engine.journal import Ended, Play, Run, Sent
from agui_fixture.model.findings import At
from agui_fixture.model.trace import Fact
from agui_fixture.protocol.rules import TERMINAL, type_of

PAGE_LOAD: At = {"turn": 0, "index": 0, "type": "PAGE_LOAD"}


class Emitted(NamedTuple):
    fact: Fact
    at: At
    late: bool  # It was sent when its attempt was no longer the active one.
    must_arrive: bool


def at_event(turn: int, index: int, event: Any) -> At:
    return {"turn": turn, "index": index, "type": type_of(event)[:60] or "UNKNOWN"}


def at_end(last: At, dropped: bool) -> At:
    """Where a stream ended. After a terminal event, a clean close is no event of its own."""
    if not dropped and last["type"] in (*TERMINAL, "HTTP_ERROR"):
        return last
    kind = "CONNECTION_BROKEN" if dropped else "CONNECTION_CLOSED"
    return {"turn": last["turn"], "index": last["index"] + (last["type"] != "REQUEST"), "type": kind}


class Timeline:
    def __init__(self, play: Play) -> None:
        self._play = play
        self.emitted: list[Emitted] = []
        self.checkpoints: dict[str, At] = {}
        self._latest = PAGE_LOAD
        self._ends: dict[int, At] = {}
        self._before: list[At] = []
        attempt = 0
        for entry in play.entries:
            self._before.append(self._latest)
            if isinstance(entry, Run):
                attempt = entry.attempt
                kind = "HTTP_ERROR" if entry.track.source.http else "REQUEST"
                self._reach({"turn": entry.turn, "index": 0, "type": kind})
            elif isinstance(entry, Sent) and entry.send.events:
                self._take(entry, attempt)
            elif isinstance(entry, Ended):
                self._end(entry)

    def _reach(self, at: At) -> None:
        self._latest = self._ends[at["turn"]] = at

    def _take(self, sent: Sent, active: int) -> None:
        run, events = sent.run, sent.send.events
        for offset, emit in sent.send.marked:
            at = at_event(run.turn, sent.first + offset, emit.event)
            if emit.checkpoint:
                self.checkpoints[emit.checkpoint] = at
            if emit.carried:
                kind, operation, late_for = emit.carried
                attempt = run.values[f"attempt.{late_for}"] if late_for else run.attempt
                late = attempt < active
                self.emitted.append(Emitted(Fact(attempt, operation, kind), at, late, late and late_for is not None))
        self._reach(at_event(run.turn, sent.first + len(events) - 1, events[-1].event))

    def _end(self, ended: Ended) -> None:
        if ended.how != "left":
            self._reach(at_end(self._ends[ended.turn], ended.how == "dropped"))

    def end(self, turn: int | None = None) -> At:
        """The last thing that happened in a turn, or else in the whole play."""
        return self._ends.get(turn or 0, self._latest)

    def before(self, position: int) -> At:
        """The last event that was sent before this entry of the journal."""
        return self._before[position]

    def of_fact(self, fact: Fact) -> At | None:
        return next((emitted.at for emitted in self.emitted if emitted.fact == fact), None)

    def events(self) -> Iterator[tuple[At, Any]]:
        for sent in self._play.of(Sent):
            for index, emit in enumerate(sent.send.events, sent.first):
                yield at_event(sent.run.turn, index, emit.event), filled(emit.event, sent.run.values)

    def places(self) -> list[At]:
        """Each event in order, and how each stream ended."""
        events = [
            at_event(sent.run.turn, index, emit.event)
            for sent in self._play.of(Sent)
            for index, emit in enumerate(sent.send.events, sent.first)
        ]
        ends = [end for end in self._ends.values() if end not in events]
        return sorted(events + ends, key=lambda at: (at["turn"], at["index"]))

    def of_phrase(self, phrase: str) -> At | None:
        """The last event that completed this phrase."""
        tail, found = "", None
        for at, event in self.events():
            delta = event.get("delta") if isinstance(event, dict) else None
            text = tail + delta if isinstance(delta, str) else str(event)
            found = at if phrase in text else found
            tail = text[1 - len(phrase) :] if isinstance(delta, str) and len(phrase) > 1 else tail
        return found
