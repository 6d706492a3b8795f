"""Plain text, for a terminal and for a failed assertion."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from agui_fixture.report import findings, wording

if TYPE_CHECKING:
    from agui_fixture.model.findings import Finding
    from agui_fixture.model.results import Results, Row


def render(results: "Results") -> str:
    rows = wording.worst_first(results)
    blocks = [_aligned([[name.upper() for name in wording.COLUMNS], *map(wording.cells, rows)])]
    for sentence, group in findings.grouped(findings.sightings(rows)).items():
        blocks.append("\n".join([sentence, *(f"  {_sighting(row, finding)}" for row, finding in group)]))
    blocks += [f"{wording.title(row)}: {wording.label(row)}\n{text}" for row in rows if (text := detail(row))]
    return "\n\n".join([*blocks, *wording.status_notes(results), wording.headline(results)]) + "\n"


def _sighting(row: "Row", finding: "Finding") -> str:
    known = "(known)" if findings.is_known(row, finding) else ""
    return " ".join(filter(None, [wording.title(row), findings.place(finding), known]))


def detail(row: "Row") -> str:
    """The row's notes, and what it has to show beside its findings."""
    return "\n".join(f"  {line}" for line in [*wording.remarks(row), *evidence(row)])


def evidence(row: "Row") -> list[str]:
    """The lanes with the first divergence marked, and the UI's states. A pass needs none."""
    if row["verdict"] == "pass" or row.get("skipped"):
        return []
    lines = []
    if row["emitted"] or row["observed"]:
        steps = [[*step[:4], "<- first divergence" if step.diverges else ""] for step in wording.steps(row)]
        lines += _aligned([[*(name.upper() for name in wording.LANES), ""], *steps]).split("\n")
    if history := wording.ui_history(row):
        lines.append(f"UI: {history}")
    return lines + [f"{name}: {text}" for name, text in wording.browser_notes(row)]


def _aligned(lines: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
