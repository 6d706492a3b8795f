"""The card of one finding, and the entry of one case."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from agui_fixture.model.status import is_unplayed
from agui_fixture.report import findings, meanings, wording
from agui_fixture.report.page.film import films
from agui_fixture.report.page.markup import badge, facts, folded, items, link, prose, text
from agui_fixture.text import counted

if TYPE_CHECKING:
    from agui_fixture.model.results import Row
    from agui_fixture.report.findings import Group
    from agui_fixture.report.page.album import Album

CASES_NAMED = 12
TRIALS_NAMED = 100
LANE_LINES = 100


def finding(group: Group, anchor: str, album: Album, anchor_of: Callable[[Row], str | None]) -> str:
    row, found = group.lead
    about = row.get("about")
    cases = [link(anchor_of(each), text(each["caseId"])) for each in group.cases]
    names = ", ".join(cases[:CASES_NAMED]) + (f" and {len(cases) - CASES_NAMED} more" * (len(cases) > CASES_NAMED))
    failed = row["verdict"] == "fail"
    should = " ".join(filter(None, [meanings.RULES.get(found["code"]), about and about["should"]]))
    told = {
        "The case": f"{link(anchor_of(row), text(row['caseId']))}: {prose(about['does'])}" if about else "",
        "Expected": prose(should),
        "Look at": text(meanings.LAYERS[found["layer"]]) + "." if "layer" in found else "",
        "Notes": items(map(prose, wording.remarks(row)), "reasons"),
        "See it again": _replay(row),
    }
    heading = (
        f"<h3>{badge(found['code'], wording.tone(row))} {prose(found['message'])}</h3>"
        f'<p class="began">{prose(findings.beginning(row, found))}</p>'
        f'<p class="muted">In {group.extent}: {names}</p>'
    )
    body = facts(told) + films(row, found, album) + _lanes(row) if failed else ""
    body += facts({"Play it": _replay(row)}) if is_unplayed(row) else ""
    return f'<article class="card stack finding" id="{anchor}"><header>{heading}</header>{body}</article>'


def case(rows: list[Row], anchor: str, album: Album, reasons: list[str]) -> str:
    """`rows` are trials that ended alike, and `reasons` is the markup of their findings."""
    row, about = rows[0], rows[0].get("about")
    trials = [text(each["runId"]) for each in rows[:TRIALS_NAMED] if each["runId"] is not None]
    count = f' <span class="muted">{counted(len(rows), "trial")}</span>' * (len(rows) > 1)
    does = f'<p class="muted">{prose(about["does"])}</p>' if about and about["does"] else ""
    told = {
        "Expected": prose(about["should"]) if about else "",
        "Play it": _replay(row) if is_unplayed(row) else "",
        "See it again": _replay(row) if row["verdict"] != "not-run" or "rerun" in row else "",
        "Trials" if len(rows) > 1 else "Trial": ", ".join(trials) + ", …" * (len(rows) > TRIALS_NAMED),
        "Replay": text(wording.replay_text(row)),
        "Page errors": items(map(text, row.get("pageErrors", []))),
    }
    return (
        f'<article class="case" id="{anchor}"><div>'
        f"<h3>{badge(wording.label(row), wording.tone(row))} {text(row['caseId'])}{count}</h3>{does}"
        f"{items([*reasons, *map(prose, wording.remarks(row))], 'reasons')}"
        f"{folded('Details', facts(told) + _lanes(row))}</div>"
        f"{album.image(row.get('screenshot'), 'The last screen of ' + row['caseId'])}</article>"
    )


def _replay(row: Row) -> str:
    advice, command = wording.replay(row)
    return prose(advice) + (command and f'<div class="command"><code>{text(command)}</code></div>')


def _lanes(row: Row) -> str:
    steps = wording.lane_lines(row)
    marked = next((place for place, step in enumerate(steps) if step.diverges), 0)
    shown = steps[max(0, marked + 10 - LANE_LINES) :][:LANE_LINES]
    head = "".join(f"<th>{name}</th>" for name in wording.LANES)
    lines = "".join(map(_lane_line, shown))
    key = meanings.LANES_KEY + " The marked line is the first divergence." * any(step.diverges for step in shown)
    key += f" {len(steps) - len(shown)} more lines are in the JSON report." * (len(shown) < len(steps))
    table = lines and f'<p class="muted">{prose(key)}</p><table class="lanes"><tr>{head}</tr>{lines}</table>'
    states = facts({"UI states": text(wording.ui_history(row)), "Sensor": text(row["sensor"] or "")})
    return folded("TraceEvents", table + states)


def _lane_line(step: wording.LaneLine) -> str:
    cells = "".join(f"<td>{text(cell)}</td>" for cell in step[:4])
    return f'<tr class="diverges">{cells}</tr>' if step.diverges else f"<tr>{cells}</tr>"
