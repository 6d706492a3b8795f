import json
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from agui_fixture.errors import FixtureError
from agui_fixture.model.status import status_of
from agui_fixture.report import FORMATS, markdown, render, wording, write_reports
from agui_fixture.text import printable
from tests.report.support import HOSTILE, driven, finding


def test_the_table_marks_the_first_divergence(samples):
    text = render(samples["fail"], "table")
    [marked] = [line for line in text.splitlines() if "first divergence" in line]
    assert marked.split()[:4] == ["2", "1:tool_failed", "1:tool_failed", "1:ui_rendered"]
    assert "adapter: " in text
    assert text.endswith("fail: 1 fail\n")


def test_the_table_has_no_column_that_says_nothing(samples):
    assert render(samples["pass"], "table").split("\n")[0].split() == ["VERDICT", "CASE", "TRIAL"]
    head, line = render(samples["fail"], "table").split("\n")[:2]
    assert (head.split()[3:], line.split()[3:]) == (["INDEX", "WHY"], ["2", "wrong-trace", "in", "adapter"])
    samples["fail"]["results"][0]["replay"] = 1
    assert "its fork diverges at 1" in render(samples["fail"], "table")


def test_the_table_ends_on_the_findings_worst_first(samples):
    [row] = samples["fail"]["results"]
    stuck, junk = finding(row, "stuck", "A spinner stays."), finding(row, "junk", "NaN shows.")
    rows = [driven(row, "a", junk), driven(row, "b", stuck), driven(row, "c", stuck, ["AAAA"] * 4)]
    assert render({**samples["fail"], "results": rows}, "table").split("\n\n")[1:] == [
        "1. stuck in ui-update: A spinner stays.\n"
        "   It goes wrong when the run fails (RUN_ERROR, event 6 of turn 1).\n"
        "   In 2 cases: c, b\n"
        "   See it again: agui-fixture check URL --case c --headed",
        "2. junk in ui-update: NaN shows.\n"
        "   It goes wrong when the run fails (RUN_ERROR, event 6 of turn 1).\n"
        "   In 1 case: a\n"
        "   See it again: agui-fixture check URL --case a --headed",
        "fail: 3 fail\n",
    ]


@pytest.mark.parametrize("format", ["table", "markdown"])
def test_coverage_is_told(samples, format):
    text = render({**samples["pass"], "coverage": ["No approval was tried.", HOSTILE]}, format)
    assert "No approval was tried." in text.partition("Coverage")[2]
    assert text.replace("\n", "").isprintable()


def test_lanes_count_within_an_operation(samples):
    [row] = samples["fail"]["results"]
    other = {**row["expected"][0], "correlationId": "other"}
    for lane in ("expected", "emitted", "observed"):
        row[lane].insert(0, other)
    row["byOperation"] = True
    [marked] = [step for step in wording.lane_lines(row) if step.diverges]
    assert marked[:2] == ("2", "profile-update 1:tool_failed")


@pytest.mark.parametrize(
    ("change", "outcome"),
    [
        ({"verdict": "pass"}, []),
        *(({"verdict": verdict}, ["failure"]) for verdict in ("fail", "pending", "not-observed", "not-run")),
        ({"known": True, "reason": "Ticket 12"}, ["skipped"]),
        ({"verdict": "pass", "fixed": True, "reason": "Ticket 12"}, ["failure"]),
        ({"counts": False}, ["skipped"]),
    ],
)
def test_junit_is_red_exactly_when_the_status_is(samples, change, outcome):
    rows = [{**samples["fail"]["results"][0], "caseId": "first", **change}, *samples["pass"]["results"]]
    root = ElementTree.fromstring(render({**samples["pass"], "results": rows}, "junit"))
    assert [child.tag for child in root.find("*/testcase") if child.tag != "system-out"] == outcome
    assert (root.get("failures") == "0") == (status_of(rows, {}) == "pass")


@pytest.mark.parametrize("change", [{"results": []}, {"evicted": {"tool-failure": 2}}])
def test_junit_is_red_for_missing_rows(samples, change):
    assert ElementTree.fromstring(render({**samples["pass"], **change}, "junit")).get("failures") == "1"


@pytest.mark.parametrize("format", FORMATS)
def test_no_format_carries_a_control_character(samples, format):
    assert render(samples["hostile"], format).replace("\n", "").isprintable()


def test_a_hostile_id_stays_text(samples):
    results = samples["hostile"]
    assert json.loads(render(results, "json"))["results"][0]["runId"] == HOSTILE
    assert printable(HOSTILE) in render(results, "table")
    assert printable(HOSTILE) in ElementTree.fromstring(render(results, "junit")).find("*/*/failure").text
    assert f"``` tool-failure [{printable(HOSTILE)}] ```" in render(results, "markdown")


def test_markdown_keeps_the_failure_when_it_cuts_rows(samples):
    rows = samples["pass"]["results"] * (markdown.ITEMS + 1) + samples["fail"]["results"]
    text = render({**samples["fail"], "results": rows}, "markdown")
    assert text.index("`tool-failure [bad]` at ") < text.index("The other 1 are")


@pytest.mark.parametrize(
    "quoted",
    [HOSTILE, "*a* _b_ ~~c~~ \\`d`", "@octocat #1 :tada: &amp; $x$", "www.a.example https://a.example", "`a`` <b>`"],
)
def test_what_a_finding_quotes_stays_text_in_markdown(samples, quoted):
    samples["fail"]["results"][0]["findings"][0]["message"] = f"Begin {quoted} end."
    tokens = MarkdownIt("commonmark").enable("strikethrough").parse(render(samples["fail"], "markdown"))
    [line] = [token for token in tokens if "Begin" in token.content]
    _, _, _, _, *parts = line.children  # These four are the finding's name, in bold.
    assert {part.type for part in parts} == {"text", "code_inline"}
    assert not set("".join(part.content for part in parts if part.type == "text")) & set("@#$&/<")
    assert "".join(part.content for part in parts) == f": Begin {printable(quoted)} end."


@pytest.fixture
def one_bug_in_two_cases(samples):
    [row] = samples["fail"]["results"]
    at = {"turn": 2, "index": 9, "type": "RUN_ERROR"}
    stuck = {"code": "stuck", "layer": "ui-update", "message": "The spinner still shows.", "at": at}
    other = {**row, "caseId": "other", "findings": [*row["findings"], stuck], "notes": ["The page threw."]}
    return {**samples["fail"], "results": [row, other]}


@pytest.mark.parametrize("format", ["table", "markdown", "junit"])
def test_every_finding_and_note_is_told(one_bug_in_two_cases, format):
    text = render(one_bug_in_two_cases, format)
    for words in ("stuck in ui-update", "The spinner still shows.", "RUN_ERROR, event 9 of turn 2", "page threw."):
        assert words in text


def test_markdown_tells_equal_findings_once_with_their_cases(one_bug_in_two_cases):
    _, after = render(one_bug_in_two_cases, "markdown").split("wrong-trace in adapter")
    assert [line.strip(" -`").split()[0] for line in after.splitlines()[1:3]] == ["tool-failure", "other"]


def test_junit_names_the_cases_that_share_a_finding(one_bug_in_two_cases):
    failures = ElementTree.fromstring(render(one_bug_in_two_cases, "junit")).findall("*/*/failure")
    assert ["2 cases show it: other, tool-failure." in failure.text for failure in failures] == [True, True]


def test_junit_names_are_unique_and_the_same_in_every_build(samples):
    def tests(build, order):
        rows = [{**samples[name]["results"][0], "runId": f"{name}-{build}"} for name in order]
        root = ElementTree.fromstring(render({**samples["fail"], "results": rows}, "junit"))
        return [(test.get("name"), test.find("failure") is None) for test in root.iter("testcase")]

    expected = [("tool-failure", False), ("tool-failure (2)", True), ("tool-failure (3)", True)]
    assert tests("a1", ["pass", "fail", "pass"]) == tests("7f", ["fail", "pass", "pass"]) == expected


def test_a_folder_that_cannot_be_written_is_named(samples, tmp_path):
    (taken := tmp_path / "taken").touch()
    with pytest.raises(FixtureError, match=r"Cannot write reports to .*taken"):
        write_reports(samples["pass"], taken)
