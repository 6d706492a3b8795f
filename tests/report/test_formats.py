import json
from xml.etree import ElementTree

import pytest

from agui_fixture.errors import FixtureError
from agui_fixture.model.status import status_of
from agui_fixture.report import FORMATS, markdown, render, wording, write_reports
from agui_fixture.text import printable
from tests.report.support import HOSTILE


def test_the_table_marks_the_first_divergence(samples):
    text = render(samples["fail"], "table")
    [marked] = [line for line in text.splitlines() if "first divergence" in line]
    assert marked.split()[:4] == ["2", "1:tool_failed", "1:tool_failed", "1:ui_rendered"]
    assert "adapter: " in text
    assert text.endswith("fail: 1 fail\n")


def test_lanes_count_within_an_operation(samples):
    [row] = samples["fail"]["results"]
    other = {**row["expected"][0], "correlationId": "other"}
    for lane in ("expected", "emitted", "observed"):
        row[lane].insert(0, other)
    row["byOperation"] = True
    [marked] = [step for step in wording.steps(row) if step.diverges]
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
    rows = [{**samples["fail"]["results"][0], **change}, *samples["pass"]["results"]]
    root = ElementTree.fromstring(render({**samples["pass"], "results": rows}, "junit"))
    assert [child.tag for child in root.find("*/testcase")] == outcome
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
    assert printable(HOSTILE) in ElementTree.fromstring(render(results, "junit")).find("*/testcase").get("name")
    assert "| ``` " + printable(HOSTILE).replace("|", "\\|") + " ``` |" in render(results, "markdown")


def test_the_html_file_shows_a_hostile_id_and_loads_nothing(samples, page, tmp_path):
    write_reports(samples["hostile"], tmp_path)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := (tmp_path / "results.html").as_uri())
    assert printable(HOSTILE) in page.inner_text("summary")
    assert "tool_failed" in page.inner_text(".diverges")
    assert (page.locator("img").count(), requests) == (0, [address])


def test_markdown_keeps_the_failure_when_it_cuts_rows(samples):
    rows = samples["pass"]["results"] * markdown.ROWS + samples["fail"]["results"]
    text = render({**samples["fail"], "results": rows}, "markdown")
    assert "| `fail` | `tool-failure` | `bad` |" in text
    assert "The other 1 rows" in text


def test_a_folder_that_cannot_be_written_is_named(samples, tmp_path):
    (taken := tmp_path / "taken").touch()
    with pytest.raises(FixtureError, match=r"Cannot write reports to .*taken"):
        write_reports(samples["pass"], taken)
