"""GitHub-flavoured Markdown, for a job summary or a pull request."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from agui_fixture.report import wording
from agui_fixture.report.table import detail

if TYPE_CHECKING:
    from agui_fixture.model.results import Results

# GitHub drops a job summary of more than 1 MiB. The worst rows come first.
ROWS = 500
DETAILS = 50


def render(results: "Results") -> str:
    rows = wording.worst_first(results)
    table = [_line(wording.COLUMNS), _line("---" for _ in wording.COLUMNS)]
    table += [_line(_code(cell).replace("|", "\\|") for cell in wording.cells(row)) for row in rows[:ROWS]]
    blocks = [f"## agui-fixture {wording.headline(results)}", *map(_code, wording.status_notes(results))]
    blocks.append("\n".join(table))
    if len(rows) > ROWS:
        blocks.append(f"The other {len(rows) - ROWS} rows are in the HTML and JSON reports.")
    for row in [row for row in rows if wording.explanation(row)][:DETAILS]:
        text = detail(row)
        fence = _fence(text, 3)
        blocks += [f"### {wording.label(row)}: {_code(wording.title(row))}", f"{fence}text\n{text}\n{fence}"]
    return "\n\n".join(blocks) + "\n"


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    """A code span: nothing in it is a tag, a link or a mention."""
    fence = _fence(text, 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
