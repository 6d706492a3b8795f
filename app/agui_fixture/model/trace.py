"""Trace events, and the first place where two lists of them differ."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple

Kind = Literal["request_received", "tool_started", "tool_failed", "tool_completed", "approval_required", "ui_rendered"]
Status = Literal["idle", "running", "error", "completed", "awaiting_approval", "stopped"]
Sensor = Literal["app", "client", "wire"]

OUTCOME_STATUS: dict[Kind, Status] = {"tool_failed": "error", "tool_completed": "completed"}


class Fact(NamedTuple):
    """The part of a TraceEvent that is compared."""

    attempt: int
    operation: str
    kind: Kind

    def __str__(self) -> str:
        return f"{self.kind} (attempt {self.attempt})"


class Divergence(NamedTuple):
    position: int
    expected: Fact | None
    observed: Fact | None


def first_divergence(expected: Sequence[Fact], observed: Sequence[Fact]) -> Divergence | None:
    for position, (wanted, seen) in enumerate(zip_longest(expected, observed)):
        if wanted != seen:
            return Divergence(position, wanted, seen)
    return None


def first_divergence_by_operation(expected: Sequence[Fact], observed: Sequence[Fact]) -> Divergence | None:
    """Positions count within an operation. A wrong event comes before a list that is only short."""
    operations: dict[str, tuple[list[Fact], list[Fact]]] = {}
    for side, facts in enumerate((expected, observed)):
        for fact in facts:
            operations.setdefault(fact.operation, ([], []))[side].append(fact)
    found = filter(None, (first_divergence(*sides) for sides in operations.values()))
    return min(found, key=lambda divergence: divergence.observed is None, default=None)
