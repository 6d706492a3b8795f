"""What the four families of forks have in common."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from agui_fixture.cases.forks.outline import Item, TurnOutline, Utterance, exchange_of

Family = Literal["break", "tools", "same-content", "user"]

# An app may repeat a request that failed this many times by itself.
RETRIES = 5


@dataclass(frozen=True)
class App:
    """What a healthy run has shown about the app."""

    # For a turn's number, the buttons of the prompt that it ends on.
    buttons: Mapping[int, Sequence[str]] = field(default_factory=dict)
    can_stop: bool = True
    restores_thread: bool = False
    has_free_field: bool = False
    state: Any = None  # Its shared state before the first turn.


@dataclass(frozen=True)
class Variant:
    """A changed conversation, before it is written as a case."""

    change: str  # The fork's name, without its turn.
    title: str  # It goes on from "In turn 2, ", unless the change is to every turn.
    at: int | None  # The turn that is changed, from 0.
    turns: Sequence[TurnOutline]
    rank: int  # The lower it is, the sooner the fork is played.
    subject: str | None = None
    spare: int = 0  # How many requests may come past the required turns.
    keys: dict[str, Any] = field(default_factory=dict)  # Top-level keys of its case.
    key: str | None = None  # Of the variants with one key, only the first is played.


def with_items(turns: Sequence[TurnOutline], at: int, items: Sequence[Item]) -> list[TurnOutline]:
    return [*turns[:at], replace(turns[at], items=items), *turns[at + 1 :]]


def until(turns: Sequence[TurnOutline], at: int) -> list[TurnOutline]:
    """The conversation, with this turn as its last."""
    return [*turns[:at], replace(turns[at], after=[step for step in turns[at].after if step.action != "reload"])]


def until_settled(turns: Sequence[TurnOutline], at: int) -> list[TurnOutline]:
    """The conversation to the end of this turn's exchange."""
    return until(turns, exchange_of(turns, at)[-1])


def maybe(*items: Item, kind: str | None = None) -> TurnOutline:
    """A turn for a request that an app may make, and need not. By default the agent says a word to it."""
    said = items or [Utterance("say", "noted", "Understood.")]
    return TurnOutline(said, when={"kind": kind} if kind else {}, options={"optional": True})
