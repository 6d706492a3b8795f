"""Reads server-sent events, whole or as they arrive."""

from codecs import getincrementaldecoder
from io import IncrementalNewlineDecoder

from agui_fixture.importers.capture import DECODER, Frame, Garbled, stamped


class Stream:
    def __init__(self) -> None:
        self.frames: list[Frame] = []
        self.notes: list[str] = []
        self._decoder = IncrementalNewlineDecoder(getincrementaldecoder("utf-8-sig")("replace"), translate=True)
        self._partial: list[str] = []
        self._data: list[str] = []
        self._line = self._first_line = self._garbled = 0
        self._ms: float | None = None

    def feed(self, chunk: bytes, ms: float | None = None, *, final: bool = False) -> None:
        """Without `ms`, frames are timed by their events' timestamps."""
        self._ms = ms
        *lines, rest = self._decoder.decode(chunk, final).split("\n")
        if lines:
            lines[0], self._partial = "".join([*self._partial, lines[0]]), []
        self._partial.append(rest)
        for line in lines:
            self._line += 1
            if line.startswith("data:") or line == "data":
                if not self._data:
                    self._first_line = self._line
                self._data.append(line[5:].removeprefix(" "))
            elif self._data and not line.strip():
                self._dispatch()

    def close(self, *, dropped: bool = False) -> None:
        """A last frame without its blank line counts if it is whole JSON and the connection did not break."""
        self.feed(b"", self._ms, final=True)
        if any(self._partial):
            self.feed(b"\n", self._ms, final=True)
        if self._data and not dropped and not isinstance(self._value(), Garbled):
            self._dispatch()
        if self._data:
            self.notes.append(f"line {self._first_line}: the last frame is cut short, and is left out.")

    def _value(self) -> object:
        text = "\n".join(self._data)
        try:
            value, end = DECODER.raw_decode(data := text.strip(" \t\n"))
            return value if end == len(data) else Garbled(text)
        except (ValueError, RecursionError):
            return Garbled(text)

    def _dispatch(self) -> None:
        value, self._data = self._value(), []
        self.frames.append(stamped(value) if self._ms is None else Frame(value, self._ms))
        if isinstance(value, Garbled):
            self._garbled += 1
            if self._garbled == 1:
                self.notes.append(f"line {self._first_line}: a frame is not JSON. Such frames are kept as `raw`.")


def read_stream(body: bytes, *, dropped: bool = False) -> Stream:
    stream = Stream()
    stream.feed(body)
    stream.close(dropped=dropped)
    return stream
