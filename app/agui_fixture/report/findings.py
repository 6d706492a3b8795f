"""Findings in sentences. One bug often fails many cases, so its findings are told once."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from agui_fixture.model.codes import WORST_CODE_FIRST, Bug, bug_of
from agui_fixture.text import counted, printable

if TYPE_CHECKING:
    from agui_fixture.model.findings import Finding
    from agui_fixture.model.results import Row, Shot

    Sighting = tuple[Row, Finding]

NEW, NOT_JUDGED, KNOWN, NOT_COUNTED = "Findings", "Not judged", "Known findings", "Not counted"


@dataclass
class Group:
    """The sightings of one bug."""

    sightings: list[Sighting]

    @cached_property
    def lead(self) -> Sighting:
        """The one to show: a driver takes pictures in only one case of each finding. Otherwise, the shortest."""

        def merit(seen: Sighting) -> tuple[int, int]:
            film = seen[0].get("film", [])
            return sum("picture" in shot for shot in film), -len(film)

        return max(self.sightings, key=merit)

    @cached_property
    def cases(self) -> list[Row]:
        """One row of each case, the lead's first."""
        firsts = {self.lead[0]["caseId"]: self.lead[0]}
        for row, _ in self.sightings:
            firsts.setdefault(row["caseId"], row)
        return list(firsts.values())

    @cached_property
    def extent(self) -> str:
        cases, trials = len(self.cases), len({id(row) for row, _ in self.sightings})
        return counted(cases, "case") + f" ({counted(trials, 'trial')})" * (trials > cases)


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


def step_of(row: Row, finding: Finding) -> Shot | None:
    """The first step of the row's film at which the app had the finding's event."""
    at, film = finding.get("at"), row.get("film", [])
    if not at:
        return None
    exact = (shot for shot in film if shot["at"] == at)
    later = (shot for shot in film if (shot["at"]["turn"], shot["at"]["index"]) >= (at["turn"], at["index"]))
    return next(exact, None) or next(later, film[-1] if film else None)


def beginning(row: Row, finding: Finding, brief: bool = False) -> str:
    """Where it began, with the words of that step if the row has them. Empty if it is not about an event."""
    if "at" not in finding:
        return ""
    step = step_of(row, finding)
    if not (step and step["at"] == finding["at"] and (words := step.get("words"))):
        return f"It began {place(finding)}."
    event = "" if brief else f" ({place(finding).removeprefix('at ')})"
    return printable(f"It goes wrong when {words[0].lower()}{words[1:]}{event}.")


def told(row: Row) -> list[Finding]:
    """The team has asked not to hear of a skipped case's findings."""
    return [] if row.get("skipped") else row["findings"]


def is_known(row: Row, finding: Finding) -> bool:
    """A row that has a new finding may have accepted ones too."""
    return row["known"] or ("baseline" in row and finding not in row["baseline"]["new"])


def sightings(rows: Iterable[Row]) -> list[Sighting]:
    return [(row, finding) for row in rows for finding in told(row)]


def grouped(found: Iterable[Sighting]) -> dict[Bug, list[Sighting]]:
    """Groups sightings by their bug. The worst code comes first, and then the bug that most rows show."""
    groups: dict[Bug, list[Sighting]] = {}
    for row, finding in found:
        groups.setdefault(bug_of(finding), []).append((row, finding))
    return dict(sorted(groups.items(), key=lambda item: (WORST_CODE_FIRST.index(item[0][0]), -len(item[1]))))


def sections(rows: Iterable[Row]) -> dict[str, list[Group]]:
    """The findings under their headings. Only the first two kinds keep the status from passing."""
    found: dict[str, list[Sighting]] = {NEW: [], NOT_JUDGED: [], KNOWN: [], NOT_COUNTED: []}
    for row, finding in sightings(rows):
        new = NEW if row["verdict"] == "fail" else NOT_JUDGED
        found[NOT_COUNTED if not row["counts"] else KNOWN if is_known(row, finding) else new].append((row, finding))
    return {heading: list(map(Group, grouped(seen).values())) for heading, seen in found.items()}
