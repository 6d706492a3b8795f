"""Server-sent events: the one place that frames them, and the one that parses them."""

import json
from codecs import getincrementaldecoder
from collections.abc import Iterable, Iterator
from io import IncrementalNewlineDecoder
from typing import Any, NamedTuple

dumps = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode


def frame(data: str) -> str:
    """Lines end in LF, because the AG-UI client cannot read CRLF."""
    return "data: " + data.replace("\n", "\ndata: ") + "\n\n"


def comment(text: str) -> str:
    return "".join(f": {line}\n" for line in text.splitlines() or [""]) + "\n"


def to_bytes(text: str) -> bytes:
    # Half of a surrogate pair becomes its JSON escape.
    return text.encode("utf-8", "backslashreplace")


def encode(events: Iterable[Any]) -> bytes:
    return to_bytes("".join(frame(dumps(event)) for event in events))


class Data(NamedTuple):
    """The data of one frame."""

    text: str
    line: int
    ended: bool = True  # A stream may stop before its last frame's blank line.


class Parser:
    def __init__(self) -> None:
        self._decoder = IncrementalNewlineDecoder(getincrementaldecoder("utf-8-sig")("replace"), translate=True)
        self._partial: list[str] = []
        self._data: list[str] = []
        self._line = self._first_line = 0

    def feed(self, chunk: bytes, *, final: bool = False) -> Iterator[Data]:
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
                yield Data("\n".join(self._data), self._first_line)
                self._data = []

    def close(self) -> Iterator[Data]:
        yield from self.feed(b"", final=True)
        if any(self._partial):
            yield from self.feed(b"\n", final=True)
        if self._data:
            yield Data("\n".join(self._data), self._first_line, ended=False)


def decode(stream: bytes) -> Iterator[Any]:
    """The value of each whole frame. Data that is not JSON comes as None."""
    for data in Parser().feed(stream, final=True):
        try:
            yield json.loads(data.text)
        except (ValueError, RecursionError):
            yield None
