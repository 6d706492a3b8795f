"""Plain text, for a terminal and for a failed assertion."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from agui_fixture.report import wording

if TYPE_CHECKING:
    from agui_fixture.model.results import Results, Row


def render(results: "Results") -> str:
    rows = wording.worst_first(results)
    blocks = [_aligned([[name.upper() for name in wording.COLUMNS], *map(wording.cells, rows)])]
    blocks += [f"{wording.title(row)}: {wording.label(row)}\n{detail(row)}" for row in rows if wording.explanation(row)]
    return "\n\n".join([*blocks, *wording.status_notes(results), wording.headline(results)]) + "\n"


def detail(row: "Row") -> str:
    """The diagnosis, the lanes with the first divergence marked, and the UI's states."""
    lines = [wording.explanation(row)]
    if row["emitted"] or row["observed"]:
        steps = [[*step[:4], "<- first divergence" if step.diverges else ""] for step in wording.steps(row)]
        lines += _aligned([[*(name.upper() for name in wording.LANES), ""], *steps]).split("\n")
    if history := wording.ui_history(row):
        lines.append(f"UI: {history}")
    lines += [f"{name}: {text}" for name, text in wording.browser_notes(row)]
    return "\n".join(f"  {line}" for line in lines if line)


def _aligned(lines: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
