"""A conversation in the form that forks change: turns of whole messages and calls, each with the user's actions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from agui_fixture.cases.expect import RequestKind
from agui_fixture.cases.values import embed
from agui_fixture.protocol.events import type_of

TraceDocument = dict[str, str] | None


@dataclass(frozen=True)
class Utterance:
    """A message, a reasoning message or a call."""

    action: Literal["say", "think", "call"]
    label: str
    content: Any  # The text, or the arguments.
    chunks: int = 1
    name: str = ""
    parent: str | None = None
    id: str | None = None  # It is set only where the id is not a fresh one.
    open: bool = False
    style: Literal["events", "chunk"] = "events"
    extra: dict[str, Any] | None = None  # Fields of its first event that no shorthand has.
    trace: TraceDocument = None

    @property
    def text(self) -> str:
        if self.content is None:
            return ""
        return self.content if isinstance(self.content, str) else embed(self.content)

    @property
    def wire_id(self) -> str:
        return self.id or f"${{id.{self.label}}}"


@dataclass(frozen=True)
class Together:
    """Calls whose events are interleaved."""

    calls: tuple[Utterance, ...]


@dataclass(frozen=True)
class PartEnd:
    """The END of a part that was left open."""

    label: str


@dataclass(frozen=True)
class CallResult:
    call: str
    label: str
    content: Any
    trace: TraceDocument = None


@dataclass(frozen=True)
class Plain:
    """Any other step, as a case file has it."""

    action: str
    value: Any = None
    trace: TraceDocument = None

    @property
    def type(self) -> str:
        return type_of(self.value) if self.action in ("event", "unchecked") else ""


Item = Utterance | Together | PartEnd | CallResult | Plain


class Act(NamedTuple):
    """A step of the user. Two `UserStep`s that have no value compare as equal, whatever their actions."""

    action: str
    value: Any = None


@dataclass(frozen=True)
class TurnOutline:
    items: Sequence[Item] = ()
    when: dict[str, Any] = field(default_factory=dict)
    kind: RequestKind = "message"
    before: Sequence[Act] = ()  # What the user does to make the request.
    after: Sequence[Act] = ()  # What the user does during the stream, or after the last one.
    http: dict[str, Any] | None = None
    options: dict[str, bool] = field(default_factory=dict)  # `optional`, `bare` and `abortable`.
    number: int = 0  # Its place in the conversation that was read, from 1.

    @property
    def calls(self) -> list[Utterance]:
        return [item for item in self.items if isinstance(item, Utterance) and item.action == "call"]

    @property
    def waiting(self) -> list[Utterance]:
        """The calls that the turn leaves to the app or to the user."""
        answered = {item.call for item in self.items if isinstance(item, CallResult)}
        return [call for call in self.calls if call.label not in answered]

    @property
    def interrupts(self) -> bool:
        return any(map(is_interrupt, self.items))

    @property
    def is_sound(self) -> bool:
        """Whether its run finishes."""
        return not (self.http or any(is_a(item, *BREAKS) for item in self.items))


BREAKS = ("error", "RUN_ERROR", "hang", "close", "drop")
STATE = ("state", "patch")


def is_a(item: Item, *kinds: str) -> bool:
    """A kind is the action of a step, or the type of a literal event."""
    return isinstance(item, Utterance | Plain) and (
        item.action in kinds or (isinstance(item, Plain) and item.type in kinds)
    )


def is_interrupt(item: Item) -> bool:
    match item:
        case Plain("approval"):
            return True
        case Plain("event", {"outcome": {"type": "interrupt"}} | {"type": "CUSTOM", "name": "on_interrupt"}):
            return True
    return False


def exchanges(turns: Sequence[TurnOutline]) -> Iterator[range]:
    """An exchange is a user's message and the turns that follow from it."""
    starts = [at for at, turn in enumerate(turns) if not at or turn.kind == "message"]
    return map(range, starts, [*starts[1:], len(turns)])


def exchange_of(turns: Sequence[TurnOutline], at: int) -> range:
    return next(exchange for exchange in exchanges(turns) if at in exchange)
