"""What AG-UI allows in a stream. The rules are those of `@ag-ui/client`, which most frontends read it with."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from agui_fixture.protocol.chunks import Chunks
from agui_fixture.protocol.events import TERMINAL as TERMINAL
from agui_fixture.protocol.events import Event as Event
from agui_fixture.protocol.events import RuleError
from agui_fixture.protocol.events import type_of as type_of
from agui_fixture.protocol.legacy import THINKING, Translator
from agui_fixture.protocol.order import SUBAGENT, Order
from agui_fixture.protocol.schema import enforced, event_types
from agui_fixture.protocol.schema import schema_problem as schema_problem


class Violation(NamedTuple):
    at: int  # The index of the event.
    rule: str


class Reader:
    """Reads one stream as the client does."""

    def __init__(self) -> None:
        self._translator, self._chunks, self.order = Translator(), Chunks(), Order()
        self._delta: Event | None = None  # The outline of the last event, if it was a delta that passed unchanged.

    def take(self, event: Any) -> Iterator[Event]:
        """What the client's subscribers get for this event. A RuleError ends the stream."""
        if not type_of(event):
            raise RuleError("An event must be a JSON object with a `type`.")
        outline = _outline(event)
        # Most of a long stream is deltas, and each is as legal as the like one just before it.
        if outline and outline == self._delta:
            yield event
            return
        self._delta = None
        if known := enforced(self._translator.take(event)):
            for expanded in self._chunks.take(known):
                self.order.take(expanded)
                self._delta = outline if expanded is event else None
                yield expanded


def _outline(event: Event) -> Event | None:
    """A delta event without its text and its time."""
    time = event.get("timestamp", 0)
    if type(event.get("delta")) is not str or type(time) is not int or abs(time) >= 2**53:
        return None
    return event | {"delta": "", "timestamp": 0}


def is_known(type: str) -> bool:
    return type in event_types() or type in THINKING


def first_problem(events: Iterable[Any]) -> Violation | None:
    """The first event that a client refuses. A stream that merely stops has none."""
    reader = Reader()
    for index, event in enumerate(events):
        try:
            list(reader.take(event))
        except RuleError as error:
            return Violation(index, str(error))
    return None


def is_valid(events: Iterable[Any]) -> bool:
    """Whether a client accepts the stream, and it ends its last run."""
    reader = Reader()
    try:
        for event in events:
            list(reader.take(event))
    except RuleError:
        return False
    return reader.order.boundary in TERMINAL


def endings(events: Iterable[Any]) -> list[Event]:
    """The events that end the parts which are still open."""
    order = Order()
    for event in filter(type_of, events):
        order.follow(event)
    return [
        {"type": "SUBAGENT_ERROR", part.id: id, "message": "Run stopped by user", "code": "CANCELLED"}
        if part is SUBAGENT
        else {"type": part.end, part.id: id, **({} if owner is None else {"subagentRunId": owner})}
        for part, id, owner in reversed(order.open)
    ]


def answered_calls(events: Iterable[Any]) -> set[str]:
    """The ids of the calls that have a result, in an event of its own or in a snapshot."""
    found = set()
    for event in events:
        if type_of(event) == "TOOL_CALL_RESULT":
            found.add(str(event.get("toolCallId")))
        elif type_of(event) == "MESSAGES_SNAPSHOT" and isinstance(event.get("messages"), list):
            messages = [message for message in event["messages"] if isinstance(message, dict)]
            found.update(str(message.get("toolCallId")) for message in messages if message.get("role") == "tool")
    return found
