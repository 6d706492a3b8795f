"""Findings in sentences. One bug often fails many cases, so equal findings are told once."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from agui_fixture.text import printable

if TYPE_CHECKING:
    from agui_fixture.model.findings import Finding
    from agui_fixture.model.results import Row

    Sighting = tuple[Row, Finding]


def name(finding: Finding) -> str:
    return f"{finding['code']} in {finding['layer']}" if "layer" in finding else finding["code"]


def sentence(finding: Finding) -> str:
    return printable(f"{name(finding)}: {finding['message']}")


def place(finding: Finding) -> str:
    """Empty for a finding that is not about an event."""
    if not (at := finding.get("at")):
        return ""
    if not at["turn"]:
        return printable(f"at {at['type']}, before the first turn")
    return printable(f"at {at['type']}, event {at['index']} of turn {at['turn']}")


def placed(finding: Finding) -> str:
    return f"{sentence(finding)} It began {place(finding)}." if "at" in finding else sentence(finding)


def told(row: Row) -> list[Finding]:
    """The team has asked not to hear of a skipped case's findings."""
    return [] if row.get("skipped") else row["findings"]


def is_known(row: Row, finding: Finding) -> bool:
    """A row that has a new finding may have accepted ones too."""
    return row["known"] or ("baseline" in row and finding not in row["baseline"]["new"])


def sightings(rows: Iterable[Row]) -> list[Sighting]:
    return [(row, finding) for row in rows for finding in told(row)]


def grouped(found: Iterable[Sighting]) -> dict[str, list[Sighting]]:
    """By their sentence, in the order in which each first shows."""
    groups: dict[str, list[Sighting]] = {}
    for row, finding in found:
        groups.setdefault(sentence(finding), []).append((row, finding))
    return groups
