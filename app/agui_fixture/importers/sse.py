"""The frames of a captured stream, with their times."""

from agui_fixture.importers.capture import DECODER, Frame, Garbled, stamped
from agui_fixture.protocol import sse


class Stream:
    def __init__(self) -> None:
        self.frames: list[Frame] = []
        self.notes: list[str] = []
        self._parser = sse.Parser()
        self._garbled = False
        self._ms: float | None = None

    def feed(self, chunk: bytes, ms: float | None = None) -> None:
        """Without `ms`, frames are timed by their events' timestamps."""
        self._ms = ms
        for data in self._parser.feed(chunk):
            self._keep(data.line, _value(data.text))

    def close(self, *, dropped: bool = False) -> None:
        """A last frame without its blank line counts if it is whole JSON and the connection did not break."""
        for data in self._parser.close():
            value = _value(data.text)
            if data.ended or not (dropped or isinstance(value, Garbled)):
                self._keep(data.line, value)
            else:
                self.notes.append(f"line {data.line}: the last frame is cut short, and is left out.")

    def _keep(self, line: int, value: object) -> None:
        self.frames.append(stamped(value) if self._ms is None else Frame(value, self._ms))
        if isinstance(value, Garbled) and not self._garbled:
            self._garbled = True
            self.notes.append(f"line {line}: a frame is not JSON. Such frames are kept as `raw`.")


def _value(text: str) -> object:
    try:
        value, end = DECODER.raw_decode(data := text.strip(" \t\n"))
        return value if end == len(data) else Garbled(text)
    except (ValueError, RecursionError):
        return Garbled(text)


def read_stream(body: bytes, *, dropped: bool = False) -> Stream:
    stream = Stream()
    stream.feed(body)
    stream.close(dropped=dropped)
    return stream
