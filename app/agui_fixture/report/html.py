"""One HTML file that loads nothing. It opens on the findings, and then lists the cases."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from math import inf
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING

from agui_fixture.report import findings, wording
from agui_fixture.report.page import cards
from agui_fixture.report.page.album import Album
from agui_fixture.report.page.markup import badge, items, link, prose, text
from agui_fixture.text import counted

if TYPE_CHECKING:
    from agui_fixture.model.results import Results, Row
    from agui_fixture.report.findings import Group

STATIC = Path(__file__).parents[1] / "static"
# Mail and chat tools refuse a file of 10 MB.
MOST_BYTES = 9_500_000
MOST_FINDINGS = 200
MOST_CASES = 500


def render(results: Results) -> str:
    report = _Report(results)
    page = report.page(album := Album(report.pictures(), inf))
    if len(page) > MOST_BYTES:
        page = report.page(Album(report.pictures(), MOST_BYTES - (len(page) - album.size)))
    return page


class _Report:
    def __init__(self, results: Results) -> None:
        rows = wording.worst_first(results)
        self._results, self._sections, self._alike = results, findings.sections(rows), wording.alike(rows)
        self._groups = [group for groups in self._sections.values() for group in groups]
        self._finding_anchors = {id(group): f"finding-{n}" for n, group in enumerate(self._groups[:MOST_FINDINGS], 1)}
        self._case_anchors = {
            id(row): f"case-{number}" for number, alike in enumerate(self._alike[:MOST_CASES], 1) for row in alike
        }
        self._group_of = {(id(row), id(found)): group for group in self._groups for row, found in group.sightings}

    def pictures(self) -> Iterator[str]:
        """The most telling first: each wrong step, each last screen, the other steps, and the healthy runs."""
        leads = [group.lead for group in self._groups[:MOST_FINDINGS] if group.lead[0]["verdict"] == "fail"]
        for row, found in leads:
            film, wrong = row.get("film", []), findings.step_of(row, found)
            until = film[: film.index(wrong) + 1] if wrong else []
            yield from [shot["picture"] for shot in until if "picture" in shot][-1:]
        rows = [*(alike[0] for alike in self._alike[:MOST_CASES]), *(row for row, _ in leads)]
        yield from (row["screenshot"] for row in rows if "screenshot" in row)
        for row, _ in leads:
            shots = [*row.get("film", []), *row.get("healthyFilm", [])]
            yield from (shot["picture"] for shot in shots if "picture" in shot)

    def page(self, album: Album) -> str:
        style = "".join(map(_read, ("shared/theme.css", "report/report.css", "report/film.css")))
        script, results = _read("report/report.js"), self._results
        new = self._sections[findings.NEW]
        body = [
            *(f'<p class="callout fail">{prose(note)}</p>' for note in wording.status_notes(results)),
            *(self._fixed(alike[0]) for alike in self._alike[:MOST_CASES] if alike[0]["fixed"]),
            items(map(self._line, new[:MOST_FINDINGS]), "card index", "ol") if len(new) > 1 else "",
            *(self._section(heading, groups, album) for heading, groups in self._sections.items()),
            _rest(len(self._groups) - MOST_FINDINGS, "finding"),
            _headed("Coverage", items(map(prose, results.get("coverage", [])), "card coverage")),
            _headed("Cases", self._cases(album)),
            _rest(len(self._alike) - MOST_CASES, "case"),
            _rest(album.left_out, "picture", "To keep this file under 10 MB, "),
        ]
        page = Template(_read("report/report.html")).substitute(
            policy=f"default-src 'none'; img-src data:; style-src '{_digest(style)}'; script-src '{_digest(script)}'",
            style=style,
            script=script,
            badge=badge(results["status"], results["status"]),
            title=text(wording.outcome(results, new)),
            counts=text(wording.tally(results)),
            origin=text(wording.origin(results)),
            body="\n".join(filter(None, body)),
        )
        return page.encode("ascii", "xmlcharrefreplace").decode()

    def _line(self, group: Group) -> str:
        row, found = group.lead
        title = link(self._finding_anchors.get(id(group)), prose(found["message"]))
        return (
            f'{title} <span class="muted">{prose(findings.beginning(row, found, brief=True))} In {group.extent}.</span>'
        )

    def _fixed(self, row: Row) -> str:
        title = link(self._case_anchor(row), text(row["caseId"]))
        return f'<p class="callout fail">{title}: {prose(" ".join(wording.remarks(row)))}</p>'

    def _section(self, heading: str, groups: list[Group], album: Album) -> str:
        shown = ((group, anchor) for group in groups if (anchor := self._finding_anchors.get(id(group))))
        return _headed(heading, "\n".join(cards.finding(*each, album, self._case_anchor) for each in shown))

    def _cases(self, album: Album) -> str:
        entries = "\n".join(
            cards.case(alike, self._case_anchors[id(alike[0])], album, self._reasons(alike[0]))
            for alike in self._alike[:MOST_CASES]
        )
        return entries and f'<div class="card flush">{entries}</div>'

    def _case_anchor(self, row: Row) -> str | None:
        return self._case_anchors.get(id(row))

    def _reasons(self, row: Row) -> list[str]:
        return [
            link(self._finding_anchors.get(id(self._group_of[id(row), id(found)])), prose(found["message"]))
            + f' <span class="muted">{prose(findings.beginning(row, found, brief=True))}</span>'
            for found in findings.told(row)
        ]


def _headed(heading: str, markup: str) -> str:
    return markup and f'<section class="stack"><h2>{heading}</h2>\n{markup}</section>'


def _rest(count: int, noun: str, why: str = "") -> str:
    if count <= 0:
        return ""
    return f'<p class="callout known">{why}{counted(count, noun)} had to be left out. The JSON report has all.</p>'


def _read(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"sha256-{b64encode(sha256(source.encode()).digest()).decode()}"
