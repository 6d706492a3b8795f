"""Reads the answer to a run request, as it arrives or from a file."""

import re

from agui_fixture import limits
from agui_fixture.importers.capture import DECODER, CapturedFrame, Exchange, Garbled, json_or_text, timed_frame
from agui_fixture.protocol import channel, sse
from agui_fixture.protocol.events import TERMINAL, type_of
from agui_fixture.protocol.request import at

STOPPED = "the user pressed Stop. The case plays that run as it was captured, without waiting for a stop."
_NO_SOCKET = "the run's events went over a WebSocket whose messages are not in the file, so it is left out."
_CRLF = re.compile(rb"^data:.*\r\n(?:.+\n){0,3}\r\n", re.MULTILINE)


class Answer:
    """Fills in an exchange."""

    def __init__(self, exchange: Exchange, status: int = 200, content_type: str = "text/event-stream") -> None:
        self.notes: list[str] = []
        self.on_channel: ChannelAnswer | None = None  # After `close`: the run's events come over a WebSocket.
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
        elif exchange.request and self._status == 200 and (token := channel.token_of(body)):
            self.on_channel = ChannelAnswer(exchange, token)
            return False
        exchange.refusal = (self._status, body)
        return bool(exchange.request) and not self.notes

    @property
    def _proto(self) -> bool:
        return self._type.startswith("application/vnd.ag-ui.event+proto")

    def _keep(self, line: int, value: object) -> None:
        self._exchange.frames.append(timed_frame(value) if self._ms is None else CapturedFrame(value, self._ms))
        if isinstance(value, Garbled) and not self._garbled:
            self._garbled = True
            self.notes.append(f"line {line}: a frame is not JSON. Such frames are kept as `raw`.")


def _value(text: str) -> object:
    try:
        value, end = DECODER.raw_decode(data := text.strip(" \t\n"))
        return value if end == len(data) else Garbled(text)
    except (ValueError, RecursionError):
        return Garbled(text)


class ChannelAnswer:
    """Fills in the exchange of a run in Intelligence mode, from the messages of its WebSockets."""

    def __init__(self, exchange: Exchange, token: str) -> None:
        self.exchange, self.token = exchange, token
        self.notes: list[str] = []
        self.is_over = False
        self.has_news = False  # Something has come since `close`.
        self._sockets = self._size = 0
        self._joins: list[object] = []  # The refs of the joins that were sent.
        self._joined = self._stopped = False
        self._ids: set[str] = set()
        self._repeats = 0
        exchange.refusal = None
        exchange.private.append(token)

    def begin_socket(self) -> None:
        self._sockets += 1
        self.has_news |= self._sockets == 1

    def sent(self, text: str) -> None:
        message = channel.parse(text)
        if message and message.event == "phx_join":
            self._joins.append(message.ref)
        self._stopped |= bool(message and message.event == "stop_run")

    def received(self, text: str, ms: float | None = None) -> None:
        message, self._size = channel.message_of(json_or_text(text)), self._size + len(text)
        if message is None or self.is_over or self._size > limits.CASE_BYTES:
            return
        self.has_news = True
        if message.event == "phx_reply" and message.ref in self._joins and at(message.payload, "status") == "ok":
            self._joins.clear()
            if self._joined and self.exchange.frames:
                self.exchange.socket.setdefault(len(self.exchange.frames), "drop")
            self._joined = True
        elif message.event == channel.EVENT:
            self._keep(message.payload, ms)

    def _keep(self, event: object, ms: float | None) -> None:
        frames, id = self.exchange.frames, channel.id_of(event)
        if id in self._ids:
            self.exchange.socket[len(frames)] = "repeat"
            self._repeats += 1
            return
        self._ids.update([id] if id else [])
        value = channel.as_sent_by_agent(event) if isinstance(event, dict) else event
        frames.append(timed_frame(value) if ms is None else CapturedFrame(value, ms))
        self.is_over = type_of(value) in TERMINAL

    def close(self) -> bool:
        """Whether it is a run that a case can play. It may be called again when more has come."""
        exchange, self.has_news, self.notes = self.exchange, False, []
        exchange.ended_ms, exchange.dropped, exchange.abandoned = None, False, False
        if exchange.socket.get(0) in channel.REFUSALS:
            del exchange.socket[0]
        if not self._sockets:
            self.notes.append(_NO_SOCKET)
            return False
        if not (exchange.frames or self._joined):
            exchange.socket[0], exchange.dropped = "refuse-join" if self._joins else "refuse", True
        elif not self.is_over:
            exchange.abandoned = True
            self.notes.append(STOPPED if self._stopped else "the WebSocket's messages end before the run does.")
        if self._repeats != sum(place for place, fault in exchange.socket.items() if fault == "repeat"):
            self.notes.append("some of the run's events came twice. The case sends all that came before them twice.")
        if self._size > limits.CASE_BYTES:
            self.notes.append(f"only the first {limits.CASE_BYTES // limits.MB} MB of the messages are kept.")
        return True
