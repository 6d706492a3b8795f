"""All the forks of a conversation, most telling first."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from agui_fixture.cases.case import Case, Healthy
from agui_fixture.cases.forks.breaks import breaks
from agui_fixture.cases.forks.outline import TurnOutline
from agui_fixture.cases.forks.person import person
from agui_fixture.cases.forks.reading import read
from agui_fixture.cases.forks.same import same
from agui_fixture.cases.forks.tools import tools
from agui_fixture.cases.forks.variant import App, Family, Variant
from agui_fixture.cases.forks.writing import written

FAMILIES: dict[Family, Callable[[Sequence[TurnOutline], App], Iterator[Variant]]] = {
    "break": breaks,
    "tools": tools,
    "same-content": same,
    "user": person,
}
# A case id has 100 characters, and `explore` puts up to 25 of its file's name before a fork's.
_NAME_LENGTH = 64


@dataclass(frozen=True)
class Fork:
    name: str
    family: Family
    title: str
    turn: int  # From 1. For a change to every turn, it is the first that differs.
    subject: str | None  # The tool or the state key that it is about.
    case: Case = field(repr=False)
    change: str = ""  # This word identifies the change in any conversation.


def forks_of(conversation: Case, app: App) -> list[Fork]:
    turns = read(conversation, app.buttons)
    healthy = Healthy(user=conversation.user, turns=conversation.turns)
    return [
        made(conversation, turns, healthy, family, variant, name)
        for name, (family, variant) in listed(turns, app).items()
    ]


def listed(turns: Sequence[TurnOutline], app: App) -> dict[str, tuple[Family, Variant]]:
    """By name. Each family is spread evenly over the list, so that any first part of it has all four."""
    placed: list[tuple[float, Family, Variant]] = []
    for family, variants in FAMILIES.items():
        kept = sorted(_distinct(turns, variants(turns, app)), key=lambda variant: variant.rank)
        placed += [(index / len(kept), family, variant) for index, variant in enumerate(kept)]
    named: dict[str, tuple[Family, Variant]] = {}
    for _, family, variant in sorted(placed, key=lambda entry: entry[0]):
        name = name_of(variant)
        unique = next(each for n in range(1, len(named) + 2) if (each := f"{name}-{n}" if n > 1 else name) not in named)
        named[unique] = family, variant
    return named


def _distinct(turns: Sequence[TurnOutline], variants: Iterator[Variant]) -> Iterator[Variant]:
    keys: set[str | None] = set()
    seen: dict[int | None, list[Variant]] = {}
    for variant in variants:
        if (variant.key and variant.key in keys) or not is_change(turns, variant):
            continue
        alike = seen.setdefault(variant.at, [])
        if not any((other.turns, other.keys) == (variant.turns, variant.keys) for other in alike):
            keys.add(variant.key)
            alike.append(variant)
            yield variant


def is_change(turns: Sequence[TurnOutline], variant: Variant) -> bool:
    """To stop early changes nothing, unless it leaves a prompt unanswered."""
    required = [turn for turn in variant.turns if turn.number or turn.before]
    return bool(variant.keys) or variant.change == "no-answer" or required != list(turns[: len(required)])


def name_of(variant: Variant) -> str:
    change = re.sub(r"[^A-Za-z0-9_.]+", "-", variant.change).strip("-")[:_NAME_LENGTH]
    return f"all-{change}" if variant.at is None else f"t{variant.at + 1}-{change}"


def described(turns: Sequence[TurnOutline], variant: Variant) -> tuple[str, int]:
    """A fork's title, and the number of its turn."""
    if variant.at is not None:
        return f"In turn {variant.at + 1}, {variant.title}.", variant.at + 1
    differing = (number for number, turn in enumerate(turns, 1) if turn != variant.turns[number - 1])
    return f"{variant.title[0].upper()}{variant.title[1:]}.", next(differing, 1)


def made(
    base: Case, turns: Sequence[TurnOutline], healthy: Healthy | None, family: Family, variant: Variant, name: str
) -> Fork:
    title, number = described(turns, variant)
    expect: dict[str, Any] = {"laws": True, **({"same_screen": True} if variant.at is None else {})}
    if variant.spare:
        expect["requests"] = {"run": {"max": sum(turn.number > 0 for turn in variant.turns) + variant.spare}}
    case = written(base, variant.turns, description=title, expect=expect, healthy=healthy, **variant.keys)
    return Fork(name, family, title, number, variant.subject, case, variant.change)
