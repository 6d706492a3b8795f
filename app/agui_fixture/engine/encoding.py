"""Turns events into bytes. A batch is encoded once, so that filling in a request's values is one formatting call."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from operator import itemgetter
from typing import Any

from pydantic_core import to_json

from agui_fixture.cases.case import Wire
from agui_fixture.cases.script import End, Hold, Pause, Raw, Send
from agui_fixture.cases.values import SLOT, as_text
from agui_fixture.engine.journal import Sent
from agui_fixture.engine.player import Plan
from agui_fixture.protocol import sse

Wired = Iterator[bytes | Pause | Hold | End]

# This is long enough for split bytes to leave in separate packets.
_BETWEEN_PIECES = Pause(0.002, fixed=True)
_MULTI_BYTE_START = re.compile(rb"[\xc0-\xff]")
# In JSON text, a slot that keeps its value's type replaces the quotes around it.
_SLOT_IN_JSON = re.compile(rf'"\$\{{([^}}"|]*)\|(value)\}}"|"\$\{{(history)\|(items)\}}",|{SLOT.pattern}')
_COUNTS = ("turn", "attempt")
_counts_of = itemgetter(*_COUNTS)
_PERCENT = "%%%%"  # A template is formatted twice, and each pass turns %% into %.


class _Template:
    """A template gets `turn` and `attempt` first, and keeps that result because most requests share them."""

    def __init__(self, send: Send) -> None:
        self._counts, self._others = _Slots(), _Slots()
        self._text = sse.to_bytes("".join(self._frame(emit.event) for emit in send.emits))
        self._counted: tuple[Any, bytes] = (None, b"")

    def _frame(self, event: Any) -> str:
        if type(event) is Raw:
            return event.text.replace("%", _PERCENT)
        return sse.frame(_SLOT_IN_JSON.sub(self._slot, sse.dumps(event).replace("%", _PERCENT)))

    def _slot(self, match: re.Match[str]) -> str:
        if match.lastindex is None:
            return "${"
        name, mode = match[match.lastindex - 1].replace(_PERCENT, "%"), match[match.lastindex]
        slots, mark = (self._counts, "%b") if name in _COUNTS else (self._others, "%%b")
        slots.add(name, mode)
        return mark

    def render(self, values: Mapping[str, Any]) -> bytes:
        counts = _counts_of(values)
        if counts != self._counted[0]:
            self._counted = counts, self._counts.fill(self._text, values)
        return self._others.fill(self._counted[1], values)


class _Slots:
    def __init__(self) -> None:
        self._distinct: dict[tuple[str, str], int] = {}
        self._places: list[int] = []

    def add(self, name: str, mode: str) -> None:
        self._places.append(self._distinct.setdefault((name, mode), len(self._distinct)))

    def fill(self, text: bytes, values: Mapping[str, Any]) -> bytes:
        encoded = [
            to_json(values[name]) if mode == "value" else _within(values[name], mode) for name, mode in self._distinct
        ]
        return text % tuple(map(encoded.__getitem__, self._places))


def _within(value: Any, mode: str) -> bytes:
    if mode == "items":
        return b"".join(to_json(item) + b"," for item in value)
    return to_json(as_text(value, mode))[1:-1]


def encode(send: Send, values: Mapping[str, Any]) -> bytes:
    if send.render is None:
        send.render = _Template(send).render
    return send.render(values)


def on_wire(plan: Plan, wire: Wire | None) -> Wired:
    """The plan with its events as bytes, and with the case's byte-level faults."""
    offset = 0
    for item in plan:
        if not isinstance(item, Sent):
            yield item
        elif wire is None:
            yield encode(item.send, item.run.values)
        else:
            first, *others = pieces(encode(item.send, item.run.values), offset, wire)
            yield first
            for piece in others:
                yield from (_BETWEEN_PIECES, piece)
            offset += len(first) + sum(map(len, others))


def pieces(data: bytes, offset: int, wire: Wire) -> list[bytes]:
    """The separate writes of these bytes, which begin at this offset of their turn."""
    data = data.replace(b"\n", b"\r\n") if wire.newline == "crlf" else data
    if isinstance(wire.split, int):
        cuts = list(range(0, len(data), wire.split))
    elif isinstance(wire.split, list):
        cuts = [cut - offset for cut in wire.split]
    else:
        cuts = [match.end() for match in _MULTI_BYTE_START.finditer(data)] if wire.split else []
    return [
        data[start:end] for start, end in pairwise([0, *sorted({cut for cut in cuts if 0 < cut < len(data)}), None])
    ]
