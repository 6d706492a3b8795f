"""A compiled case: what the player walks through."""

from dataclasses import dataclass, field
from typing import NamedTuple

from agui_fixture.core.trace import Kind
from agui_fixture.language.case import Branch, Wire
from agui_fixture.language.template import Template


class Carried(NamedTuple):
    """A trace event in a frame."""

    kind: Kind
    operation: str
    late_for: str | None = None  # The label of the earlier call whose attempt it belongs to.


@dataclass(slots=True)
class Send:
    template: Template
    carried: tuple[Carried, ...] = ()
    history: bool = True  # Whether `/connect` replays it.
    fault: bool = False  # A transport fault, which the preview leaves out.


@dataclass(slots=True)
class Pause:
    seconds: float
    fixed: bool = False  # A verdict rests on it, so `--pace` leaves it alone.


@dataclass(slots=True)
class Hold:
    """Waits until a gate is released, a checkpoint is reported or, with no name, the client ends the run."""

    name: str | None
    deadline: float
    checkpoint: bool = False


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
    labels: list[str] = field(default_factory=list)  # Those that it gives fresh ids to.
    slots: list[tuple[str, str, str]] = field(default_factory=list)  # Key, name and mode of each value it needs.
    wire: Wire | None = None
    instant: bool = False  # Nothing waits or breaks, so it leaves in one response.


@dataclass(slots=True)
class Script:
    turns: list[list[Track]]
    connect: Track | None
    size: int


def merged(ops: list[Op]) -> list[Op]:
    """Frames with no wait between them become one write."""
    result: list[Op] = []
    batch: list[Send] = []
    for op in [*ops, None]:
        if batch and not (isinstance(op, Send) and (op.history, op.fault) == (batch[0].history, batch[0].fault)):
            carried = tuple(item for send in batch for item in send.carried)
            result.append(
                Send(Template.join([send.template for send in batch]), carried, batch[0].history, batch[0].fault)
            )
            batch = []
        if isinstance(op, Send):
            batch.append(op)
        elif op is not None:
            result.append(op)
    return result


def is_instant(ops: list[Op]) -> bool:
    for op in ops:
        if isinstance(op, Pause | Hold) or (isinstance(op, End) and op.drop):
            return False
        if isinstance(op, RunTool | Recall) and not all(map(is_instant, op.branches)):
            return False
    return True
