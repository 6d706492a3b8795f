"""The verdict table, on the synchronous core with a given time."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agui_fixture.model.trace import Fact, first_divergence, first_divergence_by_operation
from tests.engine.support import APPROVAL, FAILED, RETRY, numbered, row_of
from tests.reporting import CORRECT, DONE, FAILURE, LATE, SUCCESS, event, events, ui

ERROR = ui("error", retry=True)
BOTH = [*events(FAILURE), *events(SUCCESS, 2)]


def summary(row):
    return row["verdict"], row["firstDivergentIndex"], row["diagnosis"] and row["diagnosis"]["layer"]


@pytest.mark.parametrize("case", CORRECT)
def test_a_correct_frontend_passes_when_done_or_after_a_quiet_second(case):
    assert summary(row_of(case, [*CORRECT[case], DONE])) == ("pass", "none", None)
    assert row_of(case, CORRECT[case], now=0.99)["verdict"] == "pending"
    assert row_of(case, CORRECT[case], now=1.0)["verdict"] == "pass"


@pytest.mark.parametrize(
    ("case", "awaited"),
    [
        ("approval-granted", "a resume after user step 2, `approve`"),
        ("approve-double-clicked", "a tool result after user step 2, `double-click: approve`"),
        ("frontend-tool", "a tool result after the stream of request 1"),
        ("message-id-reused", "a message after user step 2, `send`"),
        ("regenerate", r"a message after user step 2, `click: role=button[name=/^regenerate( \w+)?$/i]`"),
        ("unanswered-tool-call", "a message or a tool result after user step 2, `send`"),
    ],
)
def test_a_request_that_never_came_is_named_with_its_kind_and_its_cause(case, awaited):
    tools = [{"name": "set_theme"}, {"name": "confirm_action"}]
    row = row_of(case, [event("request_received"), DONE], turns=1, body={"tools": tools})
    assert f"Request 2 of 2 never came: {awaited}." in [finding["message"] for finding in row["findings"]]


@pytest.mark.parametrize("case", CORRECT)
def test_neither_side_passes_alone(case):
    assert summary(row_of(case, [*CORRECT[case], DONE], turns=0)) == ("not-run", "not-run", None)
    assert summary(row_of(case, [], now=99)) == ("not-observed", "not-observed", None)


@pytest.mark.parametrize(
    ("case", "reports", "index", "layer"),
    [
        (FAILED, [*events([*FAILURE[:2], "ui_rendered"]), ERROR], 2, "adapter"),
        (FAILED, [*events(FAILURE[:2]), ui("running")], 2, "adapter"),
        (FAILED, [*events(FAILURE[:3]), event("tool_failed"), ERROR], 3, "adapter"),
        (FAILED, [*events(FAILURE[:3]), ui("running")], 3, "ui-update"),
        (FAILED, [*events(FAILURE), ui("error", retry=False)], "none", "ui-update"),
        (FAILED, [*events(FAILURE), ui("error", retry=True, editable=False)], "none", "ui-update"),
        (FAILED, [*events(FAILURE), ui("error", retry=True, also=["running"])], "none", "ui-update"),
        (FAILED, [*events(FAILURE), ui("running", also=["completed"]), ERROR], "none", "ui-update"),
        (FAILED, [*events(FAILURE, correlationId="other"), ERROR], 0, "adapter"),
        (RETRY, [*BOTH, ui("completed"), LATE, ui("error"), event("ui_rendered", 2)], 8, "active-attempt"),
        (RETRY, [*BOTH, ui("completed"), event("tool_failed")], 8, "active-attempt"),
        (RETRY, [*BOTH, ui("completed"), LATE, ui("completed", also=["error"])], "none", "active-attempt"),
        (RETRY, [*CORRECT[RETRY], ui("running", attempt=1), ui("completed", attempt=2)], "none", "active-attempt"),
        (APPROVAL, [{"checkpoint": "x", **ui("completed")}, *CORRECT[APPROVAL]], "none", "approval-gate"),
        (RETRY, [*BOTH, LATE, ui("completed", attempt=1)], "none", "active-attempt"),
        (RETRY, [*BOTH, ui("completed"), event("tool_started", stale=True), LATE], 8, "active-attempt"),
        (RETRY, [*events(FAILURE), ui("completed"), *events(SUCCESS, 2), LATE], "none", "ui-update"),
        (APPROVAL, [*CORRECT[APPROVAL], event("tool_started")], 2, "approval-gate"),
        (APPROVAL, [*CORRECT[APPROVAL], event("tool_started", sensor="client")], 2, "approval-gate"),
        (APPROVAL, [ui("completed"), *CORRECT[APPROVAL]], "none", "approval-gate"),
    ],
)
def test_a_planted_bug_fails_at_its_index_and_layer(case, reports, index, layer):
    assert summary(row_of(case, [*reports, DONE])) == ("fail", index, layer)


def test_requests_that_never_come_or_come_too_often_fail():
    assert summary(row_of(RETRY, [*events(FAILURE), ERROR, DONE], turns=1)) == ("fail", 4, "request")
    assert summary(row_of(RETRY, [*CORRECT[RETRY], DONE], turns=1))[0] == "fail"
    assert summary(row_of(FAILED, CORRECT[FAILED], turns=2)) == ("fail", "none", "request")
    assert summary(row_of(APPROVAL, [], turns=2)) == ("fail", "not-observed", "approval-gate")


@pytest.mark.parametrize(
    ("case", "reports", "missing"),
    [
        (FAILED, [ERROR], "No TraceEvent"),
        (FAILED, events(FAILURE), "No UI state"),
        (FAILED, [*events(FAILURE), ui("error")], "ui.retry"),
        (FAILED, [*events(FAILURE[:3]), ui("idle", blind=["error"])], "cannot see"),
        (RETRY, [*BOTH, ui("completed")], "late"),
        (FAILED, [*numbered(CORRECT[FAILED]), {**ui("running"), "page": "p", "seq": 4}], "two contents"),
    ],
)
def test_missing_evidence_is_not_observed(case, reports, missing):
    row = row_of(case, [*reports, DONE])
    assert row["verdict"] == "not-observed"
    assert missing in row["waitingFor"]


def test_a_short_list_stays_pending_and_says_what_it_waits_for():
    row = row_of(FAILED, events(FAILURE[:3]), now=99)
    assert row["verdict"] == "pending"
    assert "ui_rendered" in row["waitingFor"]


def test_the_sensor_nearest_the_app_is_compared():
    wire = events(FAILURE[:3], sensor="wire")
    row = row_of(FAILED, [*wire, *events([*FAILURE[:2], "ui_rendered"]), ERROR, DONE])
    assert (row["sensor"], *summary(row)) == ("app", "fail", 2, "adapter")

    row = row_of(FAILED, [*wire, ui("running"), DONE])
    assert (row["sensor"], *summary(row)) == ("wire", "fail", 3, "ui-update")
    assert "adapter" in row["notes"][0]


facts = st.lists(st.builds(Fact, st.integers(1, 2), st.sampled_from("ab"), st.sampled_from(FAILURE[:2])), max_size=5)


@given(facts, facts, facts)
def test_first_divergence_is_the_end_of_the_common_prefix(prefix, left, right):
    expected, observed = prefix + left, prefix + right
    found = first_divergence(expected, observed)
    assert (found is None) == (expected == observed)
    if found:
        at = found.position
        assert expected[:at] == observed[:at]
        assert found.expected != found.observed
        assert [found.expected] == (expected[at : at + 1] or [None])
        assert [found.observed] == (observed[at : at + 1] or [None])


@given(facts)
def test_operations_may_interleave_freely(expected):
    regrouped = sorted(expected, key=lambda fact: fact.operation)
    assert first_divergence_by_operation(expected, regrouped) is None
    assert (first_divergence_by_operation(expected, regrouped[1:]) is None) == (not expected)


noise = st.sampled_from([*BOTH, LATE, ERROR, ui("running"), ui("completed"), DONE])


@given(st.sampled_from(list(CORRECT)), st.lists(noise, max_size=2), st.data())
def test_reordering_and_repeating_numbered_observations_changes_nothing(case, extra, data):
    reports = [*CORRECT[case], *extra, DONE]
    cut = data.draw(st.integers(0, len(reports)))
    reports = numbered(reports[:cut]) + numbered(reports[cut:], page="reloaded", load=1)
    repeats = data.draw(st.lists(st.sampled_from(reports), max_size=5))
    assert row_of(case, data.draw(st.permutations(reports + repeats))) == row_of(case, reports)


@given(st.sampled_from(list(CORRECT)), st.booleans(), st.data())
def test_removing_a_required_observation_never_leaves_a_pass(case, with_numbers, data):
    reports = [*CORRECT[case], DONE]
    reports = numbered(reports) if with_numbers else reports
    removed = data.draw(st.sets(st.integers(0, len(reports) - 2), min_size=1))
    row = row_of(case, [each for at, each in enumerate(reports) if at not in removed], now=99)
    assert row["verdict"] in (("not-observed",) if with_numbers else ("not-observed", "fail"))
