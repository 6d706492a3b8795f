"""GitHub-flavoured Markdown, for a job summary or a pull request. It leads with what is new since the baseline."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from agui_fixture.report import findings, wording
from agui_fixture.report.table import evidence
from agui_fixture.text import printable

if TYPE_CHECKING:
    from agui_fixture.model.results import Results, Row
    from agui_fixture.report.findings import Group

# GitHub drops a job summary of more than 1 MiB. The worst come first.
ITEMS = 100
CASES_NAMED = 20
DETAILS = 50

# A word like this cannot be a tag, a link, a mention, an emoji or emphasis.
_PLAIN = re.compile(r"""(?:[^\W_]|(?<=[^\W_])_(?=[^\W_])|[-,;!?"'()…]|\.(?![^\W\d])|:$)+""")
_WORD = re.compile(r"`(?P<code>[^`]+)`(?P<stop>[.,;:)]*)(?!\S)|\S+")


def render(results: Results) -> str:
    rows = wording.worst_first(results)
    red = [row for row in rows if wording.is_red(row)]
    sections = findings.sections(rows)
    blocks = [
        f"## agui-fixture {wording.headline(results)}",
        *map(_prose, wording.status_notes(results)),
        *_section("New findings", _told(sections[findings.NEW])),
        *_section("Fixed", _remarks(row for row in rows if row["fixed"])),
        *_section(findings.NOT_JUDGED, _told(sections[findings.NOT_JUDGED])),
        *_section("Coverage", [_prose(printable(sentence)) for sentence in results.get("coverage", [])]),
        *_section("Skipped", _remarks(row for row in rows if row.get("skipped"))),
        *_section("Notes", _remarks(row for row in rows if not (row["fixed"] or row.get("skipped")))),
        *_folded(findings.KNOWN, _told(sections[findings.KNOWN])),
        *_folded(findings.NOT_COUNTED, _told(sections[findings.NOT_COUNTED])),
        *_folded("Passed", [_code(wording.title(row)) for row in rows if wording.label(row) == "pass"]),
    ]
    for row in [row for row in red if evidence(row)][:DETAILS]:
        text = "\n".join([wording.title(row), *evidence(row)])
        fence = _fence(text, 3)
        blocks.append(_details(f"What happened in <code>{_case(row)}</code>", f"{fence}text\n{text}\n{fence}"))
    return "\n\n".join([*blocks, _prose(wording.origin(results))]) + "\n"


def _told(groups: list[Group]) -> list[str]:
    items = []
    for group in groups:
        first = group.lead[1]
        cases = [
            f"{_code(wording.title(row))} {_prose(findings.place(finding))}".strip() for row, finding in group.sightings
        ]
        message = findings.sentence(first).removeprefix(f"{findings.name(first)}: ")
        items.append(f"**{findings.name(first)}**: {_prose(message)}\n{_list(cases, CASES_NAMED, '  ')}")
    return items


def _remarks(rows: Iterable[Row]) -> list[str]:
    titles: dict[str, list[str]] = {}
    for row in rows:
        for remark in wording.remarks(row):
            titles.setdefault(remark, []).append(_code(wording.title(row)))
    return [f"{_prose(remark)}\n{_list(cases, CASES_NAMED, '  ')}" for remark, cases in titles.items()]


def _section(heading: str, items: list[str]) -> list[str]:
    return [f"### {heading}", _list(items, ITEMS)] if items else []


def _folded(heading: str, items: list[str]) -> list[str]:
    return [_details(f"{heading} ({len(items)})", _list(items, ITEMS))] if items else []


def _details(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"


def _list(items: list[str], most: int, indent: str = "") -> str:
    rest = [f"The other {len(items) - most} are in the HTML and JSON reports."] if len(items) > most else []
    return "\n".join(f"{indent}- {item}" for item in [*items[:most], *rest])


def _case(row: Row) -> str:
    """Markdown is not read inside a summary's tags, and a saved file may hold any id."""
    return re.sub(r"[^\w.-]", "?", row["caseId"])


def _prose(text: str) -> str:
    """A message quotes the page. Each word of it that could be markup goes into a code span."""

    def quoted(word: re.Match[str]) -> str:
        if word["code"]:
            return _code(word["code"]) + word["stop"]
        return word[0] if _PLAIN.fullmatch(word[0]) else _code(word[0])

    return _WORD.sub(quoted, text)


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    """A code span: nothing in it is a tag, a link or a mention."""
    fence = _fence(text, 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
