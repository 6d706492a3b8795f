"""Tells the sources apart by their content."""

import json
import re
from pathlib import Path
from typing import Any

from agui_fixture.importers import inspector
from agui_fixture.importers.aimock import read_aimock
from agui_fixture.importers.capture import DECODER, Capture, CaptureError, Exchange, Frame, split_runs, stamped
from agui_fixture.importers.har import read_har
from agui_fixture.importers.sse import read_stream
from agui_fixture.protocol.events import type_of
from agui_fixture.protocol.request import at

_SPACE = re.compile(r"\s*")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"?')
_SSE = re.compile(r"^data:", re.MULTILINE)
_EVENT_TYPE = re.compile(r"[A-Z][A-Z0-9_]+")
_UNKNOWN = "not SSE, JSON Lines or an array of AG-UI events, a HAR, an aimock file, an Inspector export or a "
_UNKNOWN += "conformance fixture."


def read_file(path: Path) -> list[Capture]:
    try:
        return read_text(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise CaptureError(f"cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        raise CaptureError(f"byte {error.start}: not UTF-8 text. Unpack it, or save it as UTF-8.") from None


def read_text(text: str) -> list[Capture]:
    start = _skip(text, 0)
    if start == len(text):
        raise CaptureError("the file is empty.")
    if text[start] in "{[":
        values, notes = _json_values(text, start)
        if len(values) == 1 and not notes and not type_of(values[0]):
            return _document(values[0])
        return [_events("JSON Lines", list(map(stamped, values)), notes)]
    if not _SSE.search(text):
        raise CaptureError(f"line {_line(text, start)}: {_UNKNOWN}")
    stream = read_stream(text.encode())
    return [_events("an SSE capture", stream.frames, stream.notes)]


def _json_values(text: str, position: int) -> tuple[list[Any], list[str]]:
    values: list[Any] = []
    while position < len(text):
        try:
            value, end = DECODER.raw_decode(text, position)
        except ValueError as error:
            if values and type_of(values[0]) and _is_cut(text[position:].rstrip()):
                return values, [f"line {_line(text, position)}: the last line is cut short, and is left out."]
            if isinstance(error, json.JSONDecodeError):
                cause = error.msg.removesuffix(" at").removesuffix(" starting")
                raise CaptureError(f"line {error.lineno}, column {error.colno}: not valid JSON: {cause}.") from None
            raise CaptureError(f"the value at line {_line(text, position)}: {error}.") from None
        values.append(value)
        position = _skip(text, end)
    return values, []


def _is_cut(line: str) -> bool:
    """Whether the text is one line that opens an object and never closes it."""
    outside = _STRING.sub("", line)
    return line.startswith("{") and "\n" not in line and outside.count("{") > outside.count("}")


def _document(value: Any) -> list[Capture]:
    if isinstance(value, list):
        if inspector.is_export(value):
            return inspector.read_export(value)
        return [_events("a JSON array", list(map(stamped, value)), [])]
    if "log" in value:
        return [read_har(at(value, "log", "entries"))]
    if "agui" in value:
        return read_aimock(at(value, "agui", "fixtures"), recorded=False)
    if "fixtures" in value:
        return read_aimock(value["fixtures"], recorded=True)
    if "stream" in value and "name" in value:
        if not isinstance(value["stream"], list):
            raise CaptureError("stream: expected a list of events.")
        note = "the fixture's `expect` is about client libraries, and is left out."
        return [Capture("an AG-UI conformance fixture", [Exchange(list(map(Frame, value["stream"])))], [note])]
    raise CaptureError(f"top level: {_UNKNOWN}")


def _events(source: str, frames: list[Frame], notes: list[str]) -> Capture:
    if not any(_EVENT_TYPE.fullmatch(type_of(frame.value)) for frame in frames):
        cause = f" {notes[0]}" if notes else ""
        raise CaptureError(f"read as {source}, no value has an AG-UI `type`, such as RUN_STARTED.{cause}")
    return Capture(source, split_runs(frames), notes)


def _skip(text: str, position: int) -> int:
    return match.end() if (match := _SPACE.match(text, position)) else position


def _line(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
