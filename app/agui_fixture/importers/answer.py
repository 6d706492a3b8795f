"""Reads the answer to a run request, as it arrives or from a file."""

import re

from agui_fixture.importers.capture import DECODER, Exchange, Frame, Garbled, json_or_text, stamped
from agui_fixture.protocol import sse
from agui_fixture.protocol.events import type_of
from agui_fixture.protocol.request import at

_CRLF = re.compile(rb"^data:.*\r\n(?:.+\n){0,3}\r\n", re.MULTILINE)


class Answer:
    """Fills in an exchange."""

    def __init__(self, exchange: Exchange, status: int = 200, content_type: str = "text/event-stream") -> None:
        self.notes: list[str] = []
        self._exchange = exchange
        self._status = status
        self._type = content_type.lower()
        self._body = bytearray()
        self._parser = sse.Parser()
        self._garbled = False
        self._ms: float | None = None

    def feed(self, chunk: bytes, ms: float | None = None) -> None:
        """Without `ms`, frames are timed by their events' timestamps."""
        self._ms = ms
        self._body += chunk
        for data in self._parser.feed(chunk):
            self._keep(data.line, _value(data.text))

    def close(self) -> bool:
        """Whether it is a run that a case can play. `notes` says why a run is not."""
        exchange = self._exchange
        for data in self._parser.close():
            # A last frame without its blank line counts if it is whole JSON and the connection did not break.
            value = _value(data.text)
            if data.ended or not (exchange.dropped or exchange.abandoned or isinstance(value, Garbled)):
                self._keep(data.line, value)
            else:
                self.notes.append(f"line {data.line}: the last frame is cut short, and is left out.")
        if 300 <= self._status < 400:
            return False  # The request that follows the redirect is the run.
        if self._status < 400 and (exchange.frames or self._type.startswith("text/event-stream")) and not self._proto:
            exchange.crlf = b"\r" in self._body and bool(_CRLF.search(self._body))
            return bool(exchange.request) or any(type_of(frame.value).startswith("RUN_") for frame in exchange.frames)
        body, exchange.frames, self.notes = json_or_text(self._body.decode(errors="replace")), [], []
        if self._proto:
            self.notes.append("the run is in protobuf, which cannot be read, so it is left out. Capture it as SSE.")
        elif exchange.request and at(body, "joinToken"):
            self.notes.append("the run's events went over a WebSocket, which cannot be read, so it is left out.")
        exchange.refusal = (self._status, body)
        return bool(exchange.request) and not self.notes

    @property
    def _proto(self) -> bool:
        return self._type.startswith("application/vnd.ag-ui.event+proto")

    def _keep(self, line: int, value: object) -> None:
        self._exchange.frames.append(stamped(value) if self._ms is None else Frame(value, self._ms))
        if isinstance(value, Garbled) and not self._garbled:
            self._garbled = True
            self.notes.append(f"line {line}: a frame is not JSON. Such frames are kept as `raw`.")


def _value(text: str) -> object:
    try:
        value, end = DECODER.raw_decode(data := text.strip(" \t\n"))
        return value if end == len(data) else Garbled(text)
    except (ValueError, RecursionError):
        return Garbled(text)
