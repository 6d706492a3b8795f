"""Plain text, for a terminal and for a failed assertion. It ends on the findings, where a reader's eyes are."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from agui_fixture.report import findings, wording
from agui_fixture.text import counted, printable

if TYPE_CHECKING:
    from agui_fixture.model.results import Results, Row
    from agui_fixture.report.findings import Group

CASES_NAMED = 5


def render(results: Results) -> str:
    rows = wording.worst_first(results)
    sections = findings.sections(rows)
    new = sections.pop(findings.NEW)
    blocks = [_summary(rows), *map(_aside, wording.alike(rows))]
    blocks += [_headed("Coverage", [f"  {printable(sentence)}" for sentence in results.get("coverage", [])])]
    blocks += [_headed(heading, [_briefly(group) for group in groups]) for heading, groups in sections.items()]
    blocks += wording.status_notes(results)
    blocks += [_in_full(number, group) for number, group in enumerate(new, 1)]
    return "\n\n".join(filter(None, [*blocks, wording.headline(results)])) + "\n"


def _summary(rows: list[Row]) -> str:
    """A column that would say nothing on any row is left out."""
    lines = [
        [
            wording.label(row),
            printable(row["caseId"]),
            printable(row["runId"] or ""),
            str(row["divergence"]["index"]) if row["divergence"] else "",
            wording.replay_text(row),
            ", ".join(dict.fromkeys(map(findings.name, findings.told(row)))),
        ]
        for row in rows
    ]
    names = ("VERDICT", "CASE", "TRIAL", "INDEX", "REPLAY", "WHY")
    columns = [column for column in zip(names, *lines, strict=True) if any(column[1:])]
    return _aligned(list(zip(*columns, strict=True)))


def _aside(rows: list[Row]) -> str:
    """A driver's row has pictures, which say more than its lanes do."""
    row = rows[0]
    lanes = _lanes(row) if row["divergence"] and "rerun" not in row and not row.get("skipped") else []
    lines = [*wording.remarks(row), *lanes, *(f"Page error: {printable(each)}" for each in row.get("pageErrors", []))]
    if row["verdict"] == "not-observed":
        lines += _to_see(row) if "rerun" in row else []
    others = f" and {counted(len(rows) - 1, 'more trial')}" * (len(rows) > 1)
    return _headed(f"{wording.title(row)}{others}: {wording.label(row)}", [f"  {line}" for line in lines])


def _headed(heading: str, lines: list[str]) -> str:
    return "\n".join([heading, *lines]) if lines else ""


def _briefly(group: Group) -> str:
    return f"  {findings.placed(group.lead[1])}\n    {_cases(group)}"


def _in_full(number: int, group: Group) -> str:
    row, found = group.lead
    lines = [findings.beginning(row, found), _cases(group), *_to_see(row)]
    return _headed(f"{number}. {findings.sentence(found)}", [f"   {line}" for line in lines if line])


def _cases(group: Group) -> str:
    names = [printable(row["caseId"]) for row in group.cases]
    return f"In {group.extent}: {', '.join(names[:CASES_NAMED])}{', ...' * (len(names) > CASES_NAMED)}"


def _to_see(row: Row) -> list[str]:
    picture = [f"Screenshot: {printable(row['screenshotFile'])}"] if "screenshotFile" in row else []
    first, *others = filter(None, wording.replay(row))
    return [*picture, f"See it again: {first}", *(f"  {line}" for line in others)]


def detail(row: Row) -> str:
    """The row's notes, and what it has to show beside its findings."""
    return "\n".join(f"  {line}" for line in [*wording.remarks(row), *evidence(row)])


def evidence(row: Row) -> list[str]:
    """All that one row has to show in text. A pass needs none."""
    if row["verdict"] == "pass" or row.get("skipped"):
        return []
    return _lanes(row) + [f"{name}: {text}" for name, text in wording.browser_notes(row)]


def _lanes(row: Row) -> list[str]:
    """The lanes with the first divergence marked, and the UI's states."""
    lines = []
    if row["emitted"] or row["observed"]:
        steps = [[*step[:4], "<- first divergence" if step.diverges else ""] for step in wording.lane_lines(row)]
        lines += _aligned([[*(name.upper() for name in wording.LANES), ""], *steps]).split("\n")
    if history := wording.ui_history(row):
        lines.append(f"UI: {history}")
    return lines


def _aligned(lines: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
