"""One HTML file that loads nothing and runs no script."""

from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from agui_fixture.report import wording

if TYPE_CHECKING:
    from agui_fixture.model.results import Results, Row

THEME = Path(__file__).parents[1] / "static" / "shared" / "theme.css"
PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>agui-fixture {headline}</title>
<style>
{style}</style>
<main class="stack">
<h1>agui-fixture {headline}</h1>
{notes}
<div class="card flush"><table><thead><tr>{head}</tr></thead><tbody>
{rows}
</tbody></table></div>
{details}
</main>
</html>
"""


def render(results: "Results") -> str:
    rows = wording.worst_first(results)
    page = PAGE.format(
        headline=escape(wording.headline(results)),
        style=THEME.read_text(encoding="utf-8"),
        notes="".join(f'<p class="callout fail">{escape(note)}</p>' for note in wording.status_notes(results)),
        head=_cells("th", wording.COLUMNS),
        rows="\n".join(f"<tr><td>{_badge(row)}</td>{_cells('td', wording.cells(row)[1:])}</tr>" for row in rows),
        details="\n".join(map(_detail, rows)),
    )
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _cells(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)


def _badge(row: "Row") -> str:
    return f'<span class="badge {wording.tone(row)}">{wording.label(row)}</span>'


def _detail(row: "Row") -> str:
    parts = [f"<summary>{_badge(row)} {escape(wording.title(row))}</summary>"]
    if explanation := wording.explanation(row):
        parts.append(f'<p class="callout {row["verdict"]}">{escape(explanation)}</p>')
    lanes = "".join(
        f'<tr class="diverges">{_cells("td", [*step[:4], "◀ first divergence"])}</tr>'
        if step.diverges
        else f"<tr>{_cells('td', [*step[:4], ''])}</tr>"
        for step in wording.steps(row)
    )
    table = f'<table class="lanes"><tr>{_cells("th", [*wording.LANES, ""])}</tr>{lanes}</table>'
    if picture := row.get("screenshot"):
        image = f'<img alt="The page when it was judged" src="data:image/jpeg;base64,{escape(picture)}">'
        table = f'<div class="with-screenshot">{table}{image}</div>'
    parts.append(table)
    if history := wording.ui_history(row):
        parts.append(f"<p>UI: {escape(history)}</p>")
    parts += [f"<p>{name}: <code>{escape(text)}</code></p>" for name, text in wording.browser_notes(row)]
    return f'<details class="card stack"{" open" if wording.is_red(row) else ""}>{"".join(parts)}</details>'
