"""What AG-UI allows: the schema of an event, and the order of a stream."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from agui_fixture.errors import suggest

Event = dict[str, Any]

# For each START event: its END event, and the field that names the part.
_PARTS = {
    "TEXT_MESSAGE_START": ("TEXT_MESSAGE_END", "messageId"),
    "REASONING_START": ("REASONING_END", "messageId"),
    "REASONING_MESSAGE_START": ("REASONING_MESSAGE_END", "messageId"),
    "TOOL_CALL_START": ("TOOL_CALL_END", "toolCallId"),
    "STEP_STARTED": ("STEP_FINISHED", "stepName"),
}
_NAMED_BY = dict(_PARTS.values())
_INSIDE = {
    "TEXT_MESSAGE_CONTENT": "TEXT_MESSAGE_END",
    "REASONING_MESSAGE_CONTENT": "REASONING_MESSAGE_END",
    "TOOL_CALL_ARGS": "TOOL_CALL_END",
}
TERMINAL = ("RUN_FINISHED", "RUN_ERROR")


@cache
def _schema() -> tuple[TypeAdapter[BaseModel], frozenset[str]]:
    # Importing the SDK takes a tenth of a second, and the built-in cases are served without it.
    from ag_ui import core

    return TypeAdapter(core.Event), frozenset(type.value for type in core.EventType)


def is_known(event: Any) -> bool:
    return isinstance(event, dict) and isinstance(event.get("type"), str) and event["type"] in _schema()[1]


def schema_problem(event: Event, *, tolerant: bool = False) -> str | None:
    """Why the event is not AG-UI. With `tolerant`, only what clients refuse: they strip unknown fields."""
    adapter, types = _schema()
    if not is_known(event):
        return f"unknown event type {event.get('type')!r}. {suggest(str(event.get('type')), types)}"
    try:
        model = adapter.validate_python(event, by_alias=True, by_name=False)
    except ValidationError as error:
        detail = error.errors()[0]
        return f"{event['type']}: {'.'.join(map(str, detail['loc'][1:]))}: {detail['msg']}."
    for name, value in event.items():
        if not tolerant and name in (model.model_extra or ()):
            names = [field.alias or key for key, field in type(model).model_fields.items()]
            return f"{event['type']} has no field {name!r}. {suggest(name, names)}"
        free = ("snapshot", "value", "event", *(("parentMessageId", "rawEvent", "outcome", "result") * tolerant))
        if value is None and name not in free:
            return f"{event['type']}: {name} is null, and should be left out."
    return None


class _Run:
    """The order of events within a stream."""

    def __init__(self) -> None:
        self.open: dict[tuple[str, str], None] = {}
        self.last_boundary: str | None = None

    def take(self, event: Event) -> bool:
        """Whether the event may come now."""
        type, before = str(event.get("type")), self.last_boundary
        if type == "RUN_STARTED" or type in TERMINAL:
            unfinished, self.open, self.last_boundary = self.open, {}, type
            if type == "RUN_FINISHED":
                return before == "RUN_STARTED" and not unfinished
            return before != type
        if type in _PARTS:
            ending, name = _PARTS[type]
            if (ending, str(event.get(name))) in self.open:
                return False
            self.open[ending, str(event.get(name))] = None
        elif (ending := _INSIDE.get(type, type)) in _NAMED_BY:
            part = (ending, str(event.get(_NAMED_BY[ending])))
            if part not in self.open:
                return False
            if type == ending:
                del self.open[part]
        return before == "RUN_STARTED"


def endings(events: Iterable[Any]) -> list[Event]:
    """The events that end the parts which are still open."""
    run = _Run()
    for event in events:
        if isinstance(event, dict):
            run.take(event)
    return [{"type": ending, _NAMED_BY[ending]: name} for ending, name in reversed(run.open)]


def is_valid(events: Iterable[Any]) -> bool:
    """Whether a client accepts the stream, and it ends on RUN_FINISHED or RUN_ERROR. Clients skip unknown types."""
    run = _Run()
    for event in events:
        if not isinstance(event, dict) or "type" not in event:
            return False
        if is_known(event) and (schema_problem(event, tolerant=True) or not run.take(event)):
            return False
    return run.last_boundary in TERMINAL


def type_of(event: Any) -> str:
    type = event.get("type") if isinstance(event, dict) else None
    return type if isinstance(type, str) else ""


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
