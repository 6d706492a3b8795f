"""A wrong trace is blamed on the right layer, at the right event, and once."""

import pytest

from agui_fixture.engine.diagnosis import without_echoes
from agui_fixture.engine.journal import Objected
from agui_fixture.model.findings import fault
from tests.engine.support import APPROVAL, FAILED, RETRY, brief, judged, played, report, row_of
from tests.reporting import CORRECT, DONE, FAILURE, LATE, SUCCESS, event, events, ui

ERROR, RENDERED = ui("error", retry=True), event("ui_rendered")
SENT, ASKED = events(FAILURE[:3]), events(["request_received", "approval_required"])
BOTH = [*events(FAILURE), *events(SUCCESS, 2)]
ON_WIRE = events(FAILURE[:3], sensor="wire")
TRACE_ONLY = "{extends: tool-failure, expect: {ui: null}}"
UNDRAWN = "{extends: tool-failure, expect: {ui: null, trace: [request_received, tool_started, tool_failed]}}"
SHORT = "{extends: tool-failure, expect: {ui: null, trace: [request_received, tool_started]}}"
NO_LATE = """
extends: retry-after-failure
turns: [{steps: [call, execute]}, {steps: [call, execute]}]
"""


@pytest.mark.parametrize(
    ("case", "reports", "findings"),
    [
        # The app's trace is not what was sent.
        (FAILED, [*SENT[:2], RENDERED, ERROR], "wrong-trace adapter 1.5"),
        (FAILED, [*SENT[:2], ui("running")], "wrong-trace adapter 1.5"),
        (FAILED, [*SENT[:2], ui("idle", retry=True)], "wrong-trace adapter 1.5"),
        (FAILED, [*SENT[:2], ui("stopped")], "wrong-trace adapter 1.5"),
        (FAILED, [*SENT[:2], ui("error", retry=False)], "wrong-trace adapter 1.5"),
        (FAILED, [SENT[0], SENT[2], ERROR], "wrong-trace adapter 1.4"),
        (FAILED, [*SENT[:2], SENT[1], ERROR], "wrong-trace adapter 1.5"),
        (FAILED, [*SENT, SENT[1], ERROR], "wrong-trace adapter 1.4"),
        (FAILED, [*SENT, RENDERED, SENT[1], ERROR], "wrong-trace adapter 1.4"),
        (FAILED, [*SENT, RENDERED, event("tool_completed"), ERROR], "wrong-trace adapter 1.5"),
        (RETRY, [event("tool_completed"), ui("completed")], "wrong-trace adapter 1.0"),
        # The events came, and the screen did not follow.
        (FAILED, [*SENT, ui("running")], "stuck ui-update 1.6"),
        (FAILED, [*SENT, ui("idle")], "silent ui-update 1.6"),
        (FAILED, [*SENT, ERROR], "wrong-status ui-update 1.6"),
        (RETRY, [*SENT, *events(SUCCESS, 2), ui("completed"), LATE], "wrong-status ui-update 1.6"),
        (RETRY, [*BOTH[:-1], ui("running"), LATE], "stuck ui-update 2.9"),
        (RETRY, [*SENT, *events(SUCCESS, 2), ui("running"), LATE], "stuck ui-update 1.6"),
        (RETRY, [*SENT, *events(SUCCESS, 2), ui("idle"), LATE], "wrong-status ui-update 1.6"),
        ("{extends: tool-failure, expect: {trace: [ui_rendered]}}", [SENT[0], ERROR], "wrong-status ui-update 1.6"),
        # The screen ran ahead of the events.
        (FAILED, [*SENT[:2], RENDERED, SENT[2], ERROR], "wrong-status ui-update 1.4"),
        (FAILED, [*ON_WIRE[:2], RENDERED, ERROR], "wrong-status ui-update 1.4"),
        (FAILED, [SENT[0], ui("completed"), RENDERED, *SENT[1:], ERROR], "false-success ui-update 1.0"),
        (FAILED, [SENT[0], ui("completed"), SENT[1], RENDERED, SENT[2], ERROR], "false-success ui-update 1.0"),
        (UNDRAWN, [*SENT, RENDERED], "wrong-status ui-update 1.5"),
        (TRACE_ONLY, [RENDERED, *SENT], "wrong-status ui-update 1.6"),
        (NO_LATE, [RENDERED, *BOTH, ui("completed")], "wrong-status ui-update 1.6"),
        # An old attempt.
        (RETRY, [*BOTH, ui("completed"), event("tool_failed")], "stale active-attempt 2.7"),
        (RETRY, [*BOTH[:6], event("tool_started"), ui("completed")], "stale active-attempt 2.7"),
        (NO_LATE, [*BOTH[:6], event("tool_failed"), ui("completed")], "stale active-attempt 2.4"),
        (RETRY, [*BOTH, ui("completed"), LATE, ui("error"), event("ui_rendered", 2)], "stale active-attempt 2.7"),
        (RETRY, [*BOTH, ui("completed"), LATE, event("ui_rendered", 2)], "wrong-status ui-update 2.5"),
        (
            RETRY,
            [*BOTH[:4], *events(["request_received", "tool_completed"], 2), ui("completed"), LATE, ui("error")],
            "wrong-trace adapter 2.4, stale active-attempt 2.7",
        ),
        # Approval.
        (APPROVAL, [ASKED[0], event("tool_started"), ui("awaiting_approval")], "ungated approval-gate 1.0"),
        (APPROVAL, [*CORRECT[APPROVAL], event("tool_completed")], "ungated approval-gate 1.4"),
        (APPROVAL, [*ASKED, ui("completed"), RENDERED], "ungated approval-gate 1.4"),
        (APPROVAL, [*CORRECT[APPROVAL], RENDERED], "wrong-status ui-update 1.4"),
        (APPROVAL, [*CORRECT[APPROVAL], ASKED[1]], "wrong-trace adapter 1.4"),
        (APPROVAL, [ASKED[0], ui("awaiting_approval")], "wrong-trace adapter 1.4"),
        # The case does not expect all that it sends.
        ("{extends: tool-failure, expect: {trace: []}}", [*SENT, ERROR], "extra-request request 1.6"),
        (SHORT, SENT, "extra-request request 1.4"),
    ],
)
def test_a_planted_bug_is_found_at_its_event(case, reports, findings):
    assert brief(row_of(case, [*reports, DONE])) == f"fail: {findings}"


def test_a_trace_that_the_requests_never_led_to_is_blamed_on_the_requests():
    assert brief(row_of(RETRY, [*events(FAILURE), ui("completed"), DONE], turns=1)) == (
        "fail: false-success ui-update 1.5, missing-request request 1.6"
    )
    case = "{extends: tool-failure, expect: {ui: null, trace: [request_received, tool_started, tool_completed]}}"
    assert brief(row_of(case, [*SENT, DONE])) == "fail: missing-request request 1.6"
    case = "{extends: tool-failure, expect: {ui: null, trace: [request_received, request_received]}}"
    assert brief(row_of(case, [SENT[0], DONE])) == "fail: missing-request request 1.6"


@pytest.mark.parametrize("case", [SHORT, SHORT.replace("tool_started", "tool_started, tool_completed")])
def test_a_request_that_was_objected_to_explains_the_trace(case):
    play = played(case)
    play.add(Objected("wrong-request", "request", "No turn matches."))
    assert brief(judged(report(play, *SENT, DONE))) == "fail: wrong-request request 1.6"


def test_a_tool_that_the_server_ran_before_approval_is_not_blamed_on_the_app():
    case = """
    extends: approval-required
    turns: [{steps: [call, execute, approval]}]
    expect: {executions: null}
    """
    row = row_of(case, [ASKED[0], event("tool_started"), ui("awaiting_approval"), DONE])
    assert row["diagnosis"]["code"] != "ungated"


def test_a_short_list_is_left_out_beside_a_definite_fault():
    assert brief(row_of(FAILED, [SENT[0], ui("completed"), ERROR, DONE])) == "fail: false-success ui-update 1.0"


def finding(code, message="It is wrong."):
    return fault(code, "ui-update", message, {"turn": 1, "index": 0, "type": "RUN_STARTED"})


def test_one_bug_is_one_finding_and_two_bugs_are_two():
    assert without_echoes([finding("stuck"), finding("stuck", "Again.")]) == [finding("stuck")]
    assert without_echoes([finding("crash"), finding("stuck")]) == [finding("crash")]
    for two in ([finding("stuck"), finding("junk")], [finding("wrong-text"), finding("wrong-text", "Another.")]):
        assert without_echoes([*two, *two]) == two


def test_the_adapter_is_a_suspect_only_when_events_were_seen_outside_the_app():
    def notes(sensor, *more):
        return row_of(FAILED, [*events(FAILURE[:3], sensor=sensor), *more, ui("running"), DONE])["notes"]

    assert "adapter" in notes("client")[0]
    assert "adapter" in notes("wire")[0]
    assert notes("app") == notes("wire", event("tool_failed", sensor="wire")) == []


def test_a_finding_names_the_type_of_its_event():
    assert row_of(FAILED, [SENT[0], DONE])["diagnosis"]["at"] == {"turn": 1, "index": 4, "type": "STATE_SNAPSHOT"}
