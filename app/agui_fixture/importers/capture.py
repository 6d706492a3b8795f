"""What every source is read into."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

from agui_fixture.model.session import Session
from agui_fixture.protocol.channel import Fault
from agui_fixture.protocol.events import TERMINAL, type_of
from agui_fixture.protocol.order import PARTS

_DELTAS = {part.inside: part.id for part in PARTS.values() if part.inside}


class CaptureError(Exception):
    """The capture cannot be used. The message starts with the place, where there is one."""


class Garbled(NamedTuple):
    """The data of a frame that is not JSON."""

    text: str


class CapturedFrame:
    __slots__ = ("ms", "part", "value")

    def __init__(self, value: Any, ms: float | None = None) -> None:
        self.value = value
        self.ms = ms  # When it came, on any clock that its stream shares.
        self.part = _part_of(value)


def _part_of(event: Any) -> tuple[str, str] | None:
    """The type and id of a delta that is plainly legal. Long streams are mostly these, so they take short cuts."""
    try:
        key = _DELTAS[event["type"]]
        id, delta, time = event[key], event["delta"], event.get("timestamp", 0)
    except (KeyError, TypeError):
        return None
    plain = type(id) is str and type(delta) is str and type(time) is int and id and delta and 0 <= time < 2**53
    return (event["type"], id) if plain and len(event) == 3 + ("timestamp" in event) else None


@dataclass
class Exchange:
    """One request and its answer."""

    frames: list[CapturedFrame] = field(default_factory=list)
    request: dict[str, Any] | None = None
    refusal: tuple[int, Any] | None = None  # The status and body of an answer that is not a stream.
    began_ms: float | None = None
    ended_ms: float | None = None
    dropped: bool = False  # The agent's side broke the connection.
    abandoned: bool = False  # The client's side ended it.
    stopped: bool = False  # It is held open at its end, where the user pressed Stop.
    crlf: bool = False  # Its lines ended in CRLF on the wire.
    socket: dict[int, Fault] = field(default_factory=dict)  # The channel's faults, by the frame that follows each.
    request_unsure: bool = False  # The request says what is private, and not what the user did.
    when: dict[str, Any] = field(default_factory=dict)
    private: list[str] = field(default_factory=list)  # Texts whose echoes must not reach the file.


@dataclass
class Capture:
    """One conversation, which becomes one case."""

    source: str
    exchanges: list[Exchange]
    notes: list[str] = field(default_factory=list)
    session: Session | None = None  # Only a browser sees what the user did and what the page showed.


def _refuse(word: str) -> NoReturn:
    raise ValueError(f"{word} is not JSON")


DECODER = json.JSONDecoder(parse_constant=_refuse)


def json_or_text(text: str) -> Any:
    try:
        return DECODER.decode(text)
    except (ValueError, RecursionError):
        return text


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def milliseconds(value: Any) -> float | None:
    return value if type(value) in (int, float) and 0 <= value < 1e20 else None


def timed_frame(value: Any) -> CapturedFrame:
    """A frame that is timed by its event's own timestamp."""
    return CapturedFrame(value, milliseconds(value.get("timestamp")) if isinstance(value, dict) else None)


def split_runs(frames: Iterable[CapturedFrame], *, nested: bool = True) -> list[Exchange]:
    """A request for each run. With `nested`, a RUN_STARTED inside an open run is a fault of that run's stream."""
    exchanges: list[Exchange] = []
    ended = False
    for frame in frames:
        type = type_of(frame.value)
        if not exchanges or (type == "RUN_STARTED" and (ended or not nested)):
            exchanges.append(Exchange())
            ended = False
        ended = ended or type in TERMINAL
        exchanges[-1].frames.append(frame)
    return exchanges
