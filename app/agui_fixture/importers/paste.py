"""Finds events in any text, by one rule: an event is a JSON object whose `type` is one of AG-UI's."""

import re
from collections.abc import Iterator
from typing import Any

from agui_fixture.importers import inspector
from agui_fixture.importers.capture import Capture, CaptureError, Garbled, split_runs, timed_frame
from agui_fixture.importers.fragment import framed
from agui_fixture.importers.jsontext import Found, values_in
from agui_fixture.protocol.copilotkit import route_of
from agui_fixture.protocol.events import type_of
from agui_fixture.protocol.rules import is_known

_NAME = re.compile(r"\b[A-Z]+_[A-Z_]+\b")
# Outside whole JSON, an event's `type` or a line that opens an object is the rest of an event.
_BROKEN = re.compile(r"""type\\?["']?\s*:\s*\\?["']([A-Z_]+)|^\{(?!\s*$)""", re.MULTILINE)
_DONE = re.compile(r"data: ?\[DONE\]")
_LINES_SHOWN = 10


def read_paste(text: str) -> list[Capture]:
    """Empty if the text does not even name an event."""
    values: list[Any] = []
    requests: list[dict[str, Any]] = []
    broken: dict[int, None] = {}
    line, counted, done = 1, 0, 0
    for start, end, value in [*values_in(text), Found(len(text), len(text), None)]:
        for field in _BROKEN.finditer(text, done, start):
            if not field[1] or is_known(field[1]):
                line, counted = line + text.count("\n", counted, field.start()), field.start()
                broken[line] = None
        if values and _DONE.search(text, done, start):
            values.append(Garbled("[DONE]"))  # Clients refuse it, so it may be the fault that was reported.
        values += _events_in(value)
        requests += filter(None, [route_of("", value)[1]])
        done = end
    if not values:
        if broken:
            raise CaptureError(f"line {min(broken)}: no event is whole JSON. Paste them as the server sent them.")
        if any(map(is_known, _NAME.findall(text))):
            raise CaptureError("it lists event names without their JSON. Paste the events as the server sent them.")
        return []
    notes = ["the events were picked out of other text, so how they were framed on the wire is not known."]
    if broken:
        lines = ", ".join(map(str, list(broken)[:_LINES_SHOWN])) + " and more" * (len(broken) > _LINES_SHOWN)
        notes.append(f"line {lines}: an event is cut short or is not JSON, and is left out.")
    if all(map(inspector.is_row, values)):
        captures = inspector.read_export(values)
        captures[0].notes += notes[1:]
        return captures
    events = [inspector.event_of(value) if inspector.is_row(value) else value for value in values]
    exchanges = split_runs(map(timed_frame, events))
    # The body of a curl command says which texts are private. Which run it belongs to is not sure.
    for exchange, request in zip(exchanges, requests, strict=False):
        exchange.request, exchange.request_unsure = request, True
    return [framed(Capture("a paste", exchanges, notes))]


def _events_in(value: Any) -> Iterator[Any]:
    """A logger may wrap an event in a record of its own, or quote it as a string."""
    if is_known(type_of(value)) or inspector.is_row(value):
        yield value
    elif isinstance(value, str):
        for found in values_in(value):
            yield from _events_in(found.value)
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _events_in(item)
