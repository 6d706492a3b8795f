"""Tells the sources apart by their content."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from agui_fixture.errors import FixtureError
from agui_fixture.importers import inspector
from agui_fixture.importers.aimock import read_aimock
from agui_fixture.importers.answer import Answer
from agui_fixture.importers.capture import (
    DECODER,
    Capture,
    CapturedFrame,
    CaptureError,
    Exchange,
    split_runs,
    timed_frame,
)
from agui_fixture.importers.casefile import CaseText, case_of
from agui_fixture.importers.fragment import framed
from agui_fixture.importers.har import read_har
from agui_fixture.importers.jsontext import values_in
from agui_fixture.importers.paste import read_paste
from agui_fixture.protocol.events import type_of
from agui_fixture.protocol.request import at
from agui_fixture.protocol.rules import is_known
from agui_fixture.text import printable

_SPACE = re.compile(r"\s*")
# `curl -i` puts the status and the headers before the stream, and a header looks like an SSE field.
_NOT_SSE = re.compile(r"^(?![\w-]*:|HTTP/|data\r?$|[^\S\n]*$)", re.MULTILINE)
_DOCUMENT = re.compile(r'\{\s*"(?!type")')
_UNKNOWN = (
    "no AG-UI event is in it. Expected SSE, JSON events, a HAR, an aimock file, an Inspector export, a conformance "
    "fixture, or text with events in it."
)


def cases_in(path: Path, *, mask: bool = False) -> list[CaseText]:
    """The cases that a capture file makes. Nothing is written."""
    try:
        return [case_of(capture, mask=mask) for capture in read_text(path.read_bytes().decode("utf-8-sig"))]
    except OSError as error:
        cause = f"cannot be read: {error.strerror}."
    except UnicodeDecodeError as error:
        cause = f"byte {error.start}: not UTF-8 text. Unpack it, or save it as UTF-8. Protobuf cannot be read."
    except CaptureError as error:
        cause = str(error)
    except RecursionError:
        cause = "a value is nested too deeply to read."
    raise FixtureError(printable(f"{path}: {cause}"))


def read_text(text: str) -> list[Capture]:
    start = _skip(text, 0)
    if start == len(text):
        raise CaptureError("the file is empty.")
    captures = (_json(text, start) if text[start] in "{[" else _stream(text)) or _pasted(text)
    if not captures:
        raise CaptureError(_UNKNOWN)
    return captures


def _pasted(text: str) -> list[Capture]:
    """A pasted HAR or aimock file is read as itself, since it says which events belong to which run."""
    for found in values_in(text):
        with suppress(CaptureError):
            if isinstance(found.value, dict) and (captures := _document(found.value)):
                return captures
    return read_paste(text)


def _stream(text: str) -> list[Capture]:
    """A file with nothing but SSE in it is what went over the wire, so its faults are kept."""
    if _NOT_SSE.search(text):
        return []
    answer = Answer(whole := Exchange())
    answer.feed(text.encode())
    answer.close()
    captures = _events("an SSE capture", whole.frames, answer.notes)
    if captures and whole.crlf:
        captures[0].notes.append("if the file got its CRLF from an editor and not the server, delete the `wire` lines.")
        for exchange in captures[0].exchanges:
            exchange.crlf = True
    return captures


def _json(text: str, position: int) -> list[Capture]:
    """Empty unless the text is one known document, or nothing but events."""
    values: list[Any] = []
    while position < len(text):
        try:
            value, end = DECODER.raw_decode(text, position)
        except ValueError as error:
            if values or not _DOCUMENT.match(text, position):
                return []
            # The events of a broken HAR or aimock file belong to several runs, and are not a paste.
            if isinstance(error, json.JSONDecodeError):
                cause = error.msg.removesuffix(" at").removesuffix(" starting")
                raise CaptureError(f"line {error.lineno}, column {error.colno}: not valid JSON: {cause}.") from None
            raise CaptureError(f"not valid JSON: {error}.") from None
        values.append(value)
        position = _skip(text, end)
    if len(values) == 1 and not type_of(values[0]):
        return _document(values[0])
    return _events("JSON Lines", list(map(timed_frame, values)), [])


def _document(value: Any) -> list[Capture]:
    if isinstance(value, list):
        return _events("a JSON array", list(map(timed_frame, value)), [])
    if isinstance(value.get("log"), dict):
        return [read_har(at(value, "log", "entries"))]
    if "agui" in value:
        return read_aimock(at(value, "agui", "fixtures"), recorded=False)
    if "fixtures" in value:
        return read_aimock(value["fixtures"], recorded=True)
    if "stream" in value and "name" in value:
        if not isinstance(value["stream"], list):
            raise CaptureError("stream: expected a list of events.")
        note = "the fixture's `expect` is about client libraries, and is left out."
        return [Capture("an AG-UI conformance fixture", [Exchange(list(map(CapturedFrame, value["stream"])))], [note])]
    return []


def _events(source: str, frames: list[CapturedFrame], notes: list[str]) -> list[Capture]:
    if frames and inspector.is_row(frames[0].value):
        return inspector.read_export([frame.value for frame in frames])
    if not any(is_known(type_of(frame.value)) for frame in frames):
        return []
    return [framed(Capture(source, split_runs(frames), notes))]


def _skip(text: str, position: int) -> int:
    return match.end() if (match := _SPACE.match(text, position)) else position
