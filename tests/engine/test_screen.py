"""What a case expects of the screen: statuses, phrases, checkpoints and page errors."""

import pytest

from agui_fixture.engine.screen_checks import checkpoint_is_met
from agui_fixture.engine.timeline import Timeline
from agui_fixture.model.observation import Observation
from tests.engine.support import FAILED, RETRY, begun, brief, judged, played, report, row_of, send
from tests.reporting import DONE, FAILURE, LATE, SUCCESS, event, events, ui

UNSEEN = "not-observed: not-reported"
BOTH = [*events(FAILURE), *events(SUCCESS, 2)]


def reply(expect):
    """The deltas are the events 2 to 4, the checkpoint follows 5, and the run finishes at 6."""
    steps = "{say: [Al, pha Beta, ' Gamma']}" + (", {checkpoint: mid}" if "mid" in expect else "")
    return f"{{operation: profile-update, turns: [{{steps: [{steps}]}}], expect: {{{expect}}}}}"


def verdict(expect, *reports):
    return brief(row_of(reply(expect), [event("request_received"), *reports, DONE]))


def counts(*numbers, order=()):
    return {"screen": {"counts": list(numbers), "order": list(order)}}


def mid(*parts):
    return {"checkpoint": "mid", **{key: value for part in parts for key, value in part.items()}}


@pytest.mark.parametrize(
    ("expect", "states", "expected"),
    [
        ("status: [idle, completed]", [ui("running"), ui("completed")], "pass"),
        ("status: error", [], UNSEEN),
        ("status: error", [ui("idle")], "fail: silent ui-update 1.6"),
        ("status: error", [ui("stopped")], "fail: wrong-status ui-update 1.6"),
        ("status: error", [ui("completed")], "fail: false-success ui-update 1.6"),
        ("status: completed", [ui("idle")], "fail: wrong-status ui-update 1.6"),
        ("status: completed", [ui("running")], "fail: stuck ui-update 1.6"),
        ("status: awaiting_approval", [ui("completed")], "fail: ungated approval-gate 1.6"),
        ("status: awaiting_approval", [ui("running")], "fail: stuck ui-update 1.6"),
        ("status: completed", [ui("completed", also=["running"])], "fail: stuck ui-update 1.6"),
        ("status: [completed, running]", [ui("completed", also=["running"])], "pass"),
        ("status: awaiting_approval", [ui("awaiting_approval", also=["running"])], "pass"),
        ("status: completed", [ui("completed", also=["error"])], "pass"),
        ("editable: true", [ui("completed", also=["running"], editable=True)], "pass"),
        ("editable: true", [ui("idle", editable=False)], "fail: stuck ui-update 1.6"),
        ("editable: true", [ui("idle")], "pass"),
        ("editable: false", [ui("idle", editable=False)], "pass"),
        ("editable: false", [ui("idle", editable=True)], "fail: wrong-status ui-update 1.6"),
        ("retry: true", [ui("error", retry=False)], "fail: wrong-retry ui-update 1.6"),
        ("retry: false", [ui("error", retry=True)], "fail: wrong-retry ui-update 1.6"),
        ("retry: false", [ui("error")], UNSEEN),
        ("status: error, retry: true", [ui("completed", retry=False)], "fail: false-success ui-update 1.6"),
        ("attempt: 1", [ui("idle", attempt=2)], "fail: stale active-attempt 1.6"),
        ("attempt: 1", [ui("idle", attempt=1)], "pass"),
        ("seen: running", [ui("idle", also=["running"]), ui("idle")], "pass"),
        ("seen: running", [ui("idle")], "fail: wrong-status ui-update 1.6"),
        ("seen: running", [], UNSEEN),
        ("seen: awaiting_approval", [ui("idle")], "fail: wrong-status approval-gate 1.6"),
        ("never: error", [ui("idle", also=["error"]), ui("idle")], "fail: wrong-status ui-update 1.0"),
        ("never: [{status: error, attempt: 2}]", [ui("error")], "pass"),
        (
            "never: [error, completed]",
            [ui("error"), ui("completed")],
            "fail: wrong-status ui-update 1.0, false-success ui-update 1.0",
        ),
        # A reporter that cannot see a status can neither confirm it nor rule it out.
        ("seen: running", [ui("idle", blind=["running"])], UNSEEN),
        ("never: error", [ui("idle", blind=["error"]), ui("idle")], UNSEEN),
        ("status: idle", [ui("idle", blind=["running"])], UNSEEN),
        ("status: idle", [ui("idle", blind=["error"])], "pass"),
        ("status: error, never: stopped", [ui("error", blind=["stopped"])], UNSEEN),
        ("status: error", [ui("error", blind=["error"])], UNSEEN),
        ("status: [error, stopped]", [ui("error", blind=["stopped"])], "pass"),
        ("status: [error, stopped]", [ui("idle", blind=["stopped"])], UNSEEN),
        ("status: error", [ui("running", blind=["error"])], "fail: stuck ui-update 1.6"),
        ("status: awaiting_approval", [ui("running", blind=["awaiting_approval"])], UNSEEN),
    ],
)
def test_the_statuses(expect, states, expected):
    assert verdict(f"ui: {{{expect}}}", *states) == expected


@pytest.mark.parametrize(
    ("expect", "screen", "expected"),
    [
        ("shows: Alpha", counts(2), "pass"),
        ("shows: Alpha", counts(0), "fail: wrong-text ui-update 1.3"),
        ("shows: Al", counts(0), "fail: wrong-text ui-update 1.2"),
        ("shows: lp", counts(0), "fail: wrong-text ui-update 1.3"),
        ("shows: B", counts(0), "fail: wrong-text ui-update 1.3"),
        ("shows: Beta", counts(0), "fail: wrong-text ui-update 1.3"),
        ("shows: Alpha Beta G", counts(0), "fail: wrong-text ui-update 1.4"),
        ("shows: XAl", counts(0), "fail: wrong-text ui-update 1.6"),
        ("shows: assistant", counts(0), "fail: wrong-text ui-update 1.1"),
        ("shows: [Alpha, Gamma]", counts(0, 0), "fail: wrong-text ui-update 1.3, wrong-text ui-update 1.4"),
        ("once: Gamma", counts(1), "pass"),
        ("once: Gamma", counts(2), "fail: wrong-text ui-update 1.4"),
        ("shows: Al, once: Gamma", counts(0, 1), "fail: wrong-text ui-update 1.2"),
        ("at_most_once: Gamma", counts(0), "pass"),
        ("at_most_once: Gamma", counts(2), "fail: wrong-text ui-update 1.4"),
        ("hides: Gamma", counts(0), "pass"),
        ("hides: Gamma", counts(1), "fail: wrong-text ui-update 1.4"),
        ("hides: Gamma", counts(), UNSEEN),
        ("hides: Gamma", {"screen": {"errors": 0}}, UNSEEN),
        ("order: [Alpha, Gamma]", counts(1, 1, order=[2, 0, 1]), "pass"),
        ("order: [Alpha, Gamma]", counts(1, 1, order=[1, 0]), "fail: wrong-text ui-update 1.4"),
        ("order: [Alpha, Gamma]", counts(1, 1, order=[0]), UNSEEN),
        ("order: [Alpha, Gamma]", counts(1, 1, order=[1]), UNSEEN),
    ],
)
def test_the_phrases(expect, screen, expected):
    assert verdict(f"text: {{{expect}}}", screen) == expected


def test_the_right_text_does_not_make_up_for_a_wrong_status():
    assert verdict("ui: {status: idle}, text: {shows: Al}", ui("running"), counts(1)) == "fail: stuck ui-update 1.6"


def test_a_phrase_is_placed_past_a_frame_that_is_no_event():
    case = reply("text: {shows: Al}").replace("steps: [", "steps: [{unchecked: 5}, ")
    assert brief(row_of(case, [event("request_received"), counts(0), DONE])) == "fail: wrong-text ui-update 1.3"


def test_a_checkpoint_that_the_stream_never_reached_is_placed_at_its_end():
    case = reply("checkpoints: {mid: {status: running}}").replace("turns: [", "turns: [{steps: []}, ")
    row = row_of(case, [event("request_received"), mid(ui("idle")), DONE], turns=1)
    assert brief(row) == "fail: missing-request request 1.1, wrong-status ui-update 1.1"


def test_the_last_counts_decide():
    assert verdict("text: {shows: Al}", counts(0), counts(1), {"screen": {"errors": 0}}) == "pass"


@pytest.mark.parametrize(
    ("reports", "expected"),
    [
        ([ui("error"), counts(0)], "pass"),
        ([ui("idle"), counts(1)], "pass"),
        ([ui("error")], "pass"),
        ([counts(1)], "pass"),
        ([ui("idle")], UNSEEN),
        ([ui("idle"), counts(0)], "fail: silent ui-update 1.6"),
        ([ui("completed"), ui("error"), counts(0)], "fail: false-success ui-update 1.0"),
        ([ui("error", blind=["completed"]), counts(0)], UNSEEN),
        ([ui("error", blind=["completed"]), counts(1)], "pass"),
    ],
)
def test_any_of_needs_one_ending_that_was_seen_to_hold(reports, expected):
    assert verdict("any_of: [{ui: {status: error, never: completed}}, {text: {shows: Al}}]", *reports) == expected


@pytest.mark.parametrize(
    ("expect", "reports", "expected"),
    [
        ("status: running", [mid(ui("running")), mid(ui("idle"))], "pass"),
        ("status: running", [mid(ui("idle")), mid(ui("running"))], "pass"),
        ("status: running", [mid(ui("idle"))], "fail: wrong-status ui-update 1.5"),
        ("status: running", [ui("running")], UNSEEN),
        ("status: running", [mid(counts())], UNSEEN),
        ("status: idle", [mid(ui("idle", blind=["running"]))], UNSEEN),
        ("shows: Al", [mid(counts(1))], "pass"),
        ("shows: Al", [mid(ui("idle")), mid(counts(1))], "pass"),
        ("shows: Al", [mid(counts(0)), counts(1)], "fail: wrong-text ui-update 1.5"),
        ("shows: Al", [mid(ui("idle")), counts(1)], UNSEEN),
        ("status: running, shows: Al", [mid(ui("idle"), counts(1))], "fail: wrong-status ui-update 1.5"),
    ],
)
def test_a_checkpoint(expect, reports, expected):
    assert verdict(f"checkpoints: {{mid: {{{expect}}}}}", *reports) == expected


def test_a_stream_goes_on_only_once_its_checkpoint_is_met():
    play = played(reply("checkpoints: {mid: {status: running}}"))

    def is_met(*statuses):
        reports = [Observation(runId="t", caseId="own", **mid(ui(status))) for status in statuses]
        return checkpoint_is_met(play.loaded.case.expect, "mid", reports, Timeline(play))

    assert (is_met(), is_met("idle"), is_met("running")) == (False, False, True)


def test_page_errors_are_a_note_unless_the_case_forbids_them():
    def errors(*numbers):
        return [{"screen": {"errors": number}} for number in numbers]

    assert verdict("page_errors: 0", *errors(0)) == "pass"
    assert verdict("page_errors: 0", counts()) == UNSEEN
    assert verdict("page_errors: 0", *errors(0, 1, 0)) == "fail: page-error ui-update 1.6"
    for numbers, noted in (((2, 0), 1), ((0,), 0)):
        row = row_of(reply("ui: {status: idle}"), [event("request_received"), ui("idle"), *errors(*numbers), DONE])
        assert (row["verdict"], len(row["notes"])) == ("pass", noted)
        assert all("2" in note for note in row["notes"])


def test_a_page_that_threw_and_went_blank_crashed_at_the_event_before():
    blank = {"screen": {"errors": 1, "blank": True}}
    play = report(send(begun(RETRY)), *events(FAILURE), blank)
    assert brief(judged(report(send(play), blank, DONE))) == "fail: crash ui-update 1.6"
    assert brief(judged(send(report(begun(FAILED), blank, DONE)))) == "fail: crash ui-update 0.0"
    assert verdict("page_errors: 0", {"screen": {"errors": 0, "blank": True}}) == "pass"


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ([ui("completed", attempt=2), LATE, ui("completed", attempt=2)], "pass"),
        ([ui("error"), LATE, ui("error"), ui("completed")], "pass"),
        ([ui("error", attempt=1), LATE, ui("error", attempt=1), ui("completed")], "pass"),
        ([ui("running"), ui("error"), ui("completed"), LATE], "pass"),
        ([ui("running"), LATE, ui("error"), ui("completed")], "fail: stale active-attempt 2.7"),
        ([ui("completed"), LATE, ui("completed", attempt=1), ui("completed")], "fail: stale active-attempt 2.7"),
        ([ui("completed"), ui("error"), LATE, ui("completed")], "fail: stale active-attempt 2.5"),
        ([ui("completed", also=["error"]), LATE], "fail: stale active-attempt 2.9"),
    ],
)
def test_an_old_attempt_must_leave_the_screen_alone(ending, expected):
    assert brief(row_of(RETRY, [*BOTH, *ending, DONE])) == expected


def test_an_error_after_a_success_is_stale_only_in_a_retry_that_should_end_well():
    assert verdict("ui: {status: idle}", ui("completed"), ui("error"), ui("idle")) == "pass"
    ending = [ui("completed"), ui("error"), LATE, DONE]
    for status in ("error", "null"):
        case = f"{{extends: retry-after-failure, expect: {{ui: {{status: {status}}}}}}}"
        assert brief(row_of(case, [*BOTH, *ending])) == "pass"


@pytest.mark.parametrize(
    ("expect", "blind", "expected"),
    [
        ("ui: null", "error", UNSEEN),
        ("ui: {status: null, retry: null}", "completed", UNSEEN),
        ("ui: null, trace: [request_received, ui_rendered]", "error", "fail: wrong-status ui-update 1.6"),
        ("ui: null", "completed", "fail: wrong-status ui-update 1.6"),
        ("ui: null, ignore: ui_rendered", "error", "pass"),
        ("ui: null, trace: [request_received, tool_started, tool_failed]", "error", "pass"),
        (
            f"ui: null, trace: null, operations: {{profile-update: {FAILURE}}}",
            "error",
            UNSEEN,
        ),
    ],
)
def test_ui_rendered_is_not_asked_of_a_reporter_that_cannot_see_the_outcome(expect, blind, expected):
    case = f"{{extends: tool-failure, expect: {{{expect}}}}}"
    assert brief(row_of(case, [*events(FAILURE[:3]), ui("idle", blind=[blind]), DONE])) == expected
