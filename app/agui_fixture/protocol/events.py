"""An AG-UI event as a plain value."""

from typing import Any

Event = dict[str, Any]

TERMINAL = ("RUN_FINISHED", "RUN_ERROR")


class RuleError(Exception):
    """A client refuses the event. The message is the rule that it breaks."""


def type_of(event: Any) -> str:
    type = event.get("type") if isinstance(event, dict) else None
    return type if isinstance(type, str) else ""


def fields_of(event: Event, *names: str) -> Event:
    """Those of these fields that the event has."""
    return {name: event[name] for name in names if name in event}


def quoted(id: Any) -> str:
    return f"{id!r:.80}"
