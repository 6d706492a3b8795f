"""A compiled case: what the player walks through."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

from agui_fixture.cases.case import Branch, Wire
from agui_fixture.model.findings import At
from agui_fixture.model.trace import Kind
from agui_fixture.protocol.channel import Fault

# These keys of an event's `metadata` hold its trace event and its checkpoint.
OUR_METADATA = ("fixture", "fixtureCheckpoint")


class Carried(NamedTuple):
    """A trace event in a frame."""

    kind: Kind
    operation: str
    late_for: str | None = None  # The label of the earlier call whose attempt it belongs to.


@dataclass(frozen=True)
class Raw:
    """Text that goes on the wire as it is."""

    text: str
    fault: bool = False  # The preview leaves a transport fault out.
    socket: Fault | None = None  # It stands for a fault of the Intelligence channel, and has no text.


class Emit(NamedTuple):
    event: Any  # A JSON value whose strings may hold slots, or a Raw.
    carried: Carried | None = None
    history: bool = True  # Whether `/connect` replays it.
    checkpoint: str | None = None
    of_tool: bool = False  # It is a snapshot of the state of the case's tool.


@dataclass(eq=False)
class Send:
    """Frames with no wait between them, which leave in one write."""

    emits: list[Emit]
    render: Callable[[Mapping[str, Any]], bytes] | None = None  # The encoder keeps its template here.

    @cached_property
    def events(self) -> list[Emit]:
        return [emit for emit in self.emits if type(emit.event) is not Raw]

    @cached_property
    def marked(self) -> list[tuple[int, Emit]]:
        """The events that carry a trace event or a checkpoint, each with its place in `events`."""
        return [(offset, emit) for offset, emit in enumerate(self.events) if emit.carried or emit.checkpoint]


@dataclass(slots=True)
class Pause:
    seconds: float
    fixed: bool = False  # A verdict rests on it, so `--pace` leaves it alone.


class Upcoming(NamedTuple):
    at: At
    event: Any  # As in an Emit. None for the end of a stream, and for a user's action.


@dataclass(slots=True)
class Hold:
    """Waits until a gate is released, a checkpoint is reported or, with no name, the client ends the run."""

    name: str | None
    deadline: float
    checkpoint: bool = False
    upcoming: Upcoming | None = None  # In step mode, it waits for a person to let this go.


@dataclass(slots=True)
class Release:
    name: str


@dataclass(slots=True)
class RunTool:
    """Executes the fixture tool, and goes on with the branch for its response."""

    branches: list[list["Op"]]


@dataclass(slots=True)
class Recall:
    """Goes on with the branch for the response that an earlier call got."""

    label: str
    branches: list[list["Op"]]


class EndParts:
    """Ends whatever is open, which is known only when the user stops."""


@dataclass(slots=True)
class End:
    drop: bool = False


Op = Send | Pause | Hold | Release | RunTool | Recall | EndParts | End


@dataclass(slots=True)
class Track:
    """The ops of one stream."""

    source: Branch
    ops: list[Op]
    on_stop: list[Op] = field(default_factory=list)
    labels: frozenset[str] = frozenset()  # The parts with these labels get fresh ids in this stream.
    slots: tuple[str, ...] = ()  # The names of the values that its events use.
    wire: Wire | None = None
    instant: bool = False  # Nothing waits or breaks, so it leaves in one response.


@dataclass(slots=True)
class Script:
    turns: list[list[Track]]
    connect: Track | None
    size: int


def merged(ops: list[Op]) -> list[Op]:
    result: list[Op] = []
    for kind, group in groupby(ops, type):
        alike = list(group)
        result += [Send([emit for op in alike if isinstance(op, Send) for emit in op.emits])] if kind is Send else alike
    return result


def is_instant(ops: list[Op]) -> bool:
    for op in ops:
        if isinstance(op, Pause | Hold) or (isinstance(op, End) and op.drop):
            return False
        if isinstance(op, RunTool | Recall) and not all(map(is_instant, op.branches)):
            return False
    return True
