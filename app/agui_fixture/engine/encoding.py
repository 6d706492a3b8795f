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


class _Template:
    def __init__(self, send: Send) -> None:
        self._slots: dict[tuple[str, str], int] = {}
        self._places: list[int] = []
        self._text = sse.to_bytes("".join(self._frame(emit.event) for emit in send.emits))
        self._pick = itemgetter(*self._places) if self._places else lambda _: ()

    def _frame(self, event: Any) -> str:
        if type(event) is Raw:
            return event.text.replace("%", "%%")
        return sse.frame(_SLOT_IN_JSON.sub(self._slot, sse.dumps(event).replace("%", "%%")))

    def _slot(self, match: re.Match[str]) -> str:
        if match.lastindex is None:
            return "${"
        name, mode = match[match.lastindex - 1].replace("%%", "%"), match[match.lastindex]
        self._places.append(self._slots.setdefault((name, mode), len(self._slots)))
        return "%b"

    def render(self, values: Mapping[str, Any]) -> bytes:
        filled = [
            to_json(values[name]) if mode == "value" else _within(values[name], mode) for name, mode in self._slots
        ]
        rendered: bytes = self._text % self._pick(filled)
        return rendered


def _within(value: Any, mode: str) -> bytes:
    if type(value) is int:
        return b"%d" % value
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
