"""When a trial closes, what keeps it from a verdict, and what its row holds."""

import pytest

from agui_fixture.engine import intake, player
from agui_fixture.engine.journal import Ended, Gap, Held, Objected, Origin, Routed
from agui_fixture.engine.judge import judge
from agui_fixture.model.findings import gap
from tests.engine.support import FAILED, RETRY, begun, brief, judged, numbered, played, report, row_of, send
from tests.reporting import CORRECT, DONE, FAILURE, LATE, SUCCESS, event, events, ui

GOOD, ERROR = CORRECT[FAILED], ui("error", retry=True)
STUCK, FALSE_SUCCESS = [*events(FAILURE), ui("running")], [*events(FAILURE), ui("completed"), ERROR]
UNSEEN = "not-observed: not-reported"
TWO_TOOLS = """
extends: tool-failure
tool: {responses: {result: 1}}
turns: [{steps: [call, execute, call, {execute: {operation: other}}]}]
expect: {ui: null, trace: null, operations: {other: [tool_started, tool_completed]}}
"""


def obstacle(code):
    return {"obstacle": {"code": code, "message": "It is in the way."}}


@pytest.mark.parametrize(
    ("reports", "expected", "of_ui"),
    [
        (GOOD, "pass", "pass"),
        (FALSE_SUCCESS, "fail: false-success ui-update 1.5", "fail"),
        ([*events(FAILURE), ui("completed")], "fail: false-success ui-update 1.5", "fail"),
        (STUCK, "pending: waiting", "pending"),
        (events(FAILURE), "pending: waiting", "not-observed"),
        ([ERROR], "pending: waiting", "pass"),
        ([*events(FAILURE[:3]), ERROR], "pending: waiting", "pass"),
        ([*STUCK, DONE], "fail: stuck ui-update 1.6", "fail"),
        ([], UNSEEN, "not-observed"),
    ],
)
def test_quiet_closes_only_a_trial_that_has_matched_or_failed(reports, expected, of_ui):
    row = row_of(FAILED, reports, now=99)
    assert (brief(row), row["ui"]["verdict"]) == (expected, of_ui)
    assert row["closed"] == (row["verdict"] in ("pass", "fail"))


def test_what_may_still_be_mended_is_no_finding_until_the_trial_closes():
    reports = [*FALSE_SUCCESS, ui("running")]
    assert brief(row_of(FAILED, reports)) == "fail: false-success ui-update 1.5"
    assert brief(row_of(FAILED, reports, now=1)) == "fail: false-success ui-update 1.5, stuck ui-update 1.6"


@pytest.mark.parametrize(("ended", "observed", "routed"), [(5, 1, 1), (1, 5, 1), (1, 1, 5)])
def test_the_quiet_second_counts_from_the_last_thing_that_happened(ended, observed, routed):
    play = report(send(begun(FAILED), time=ended), event("tool_failed"), time=observed)
    play.add(Routed("info", routed))
    assert (judged(play, 5.9)["closed"], judged(play, 6)["closed"]) == (False, True)
    play = send(send(begun(RETRY)), time=ended)
    report(report(play, *CORRECT[RETRY][:-1]), LATE, time=observed)
    for time in (0, routed):
        play.add(Routed("info", time))
    assert (judge(play, 5.9)[0]["verdict"], judge(play, 5.9)[1]) == ("pending", 6)
    assert (judge(play, 6)[0]["verdict"], judge(play, 6)[1]) == ("pass", None)


def test_evidence_after_done_still_counts():
    assert brief(row_of(FAILED, [*STUCK, DONE, ERROR])) == "pass"


def test_a_trial_whose_only_request_matched_no_turn_closes_too():
    play = begun(FAILED)
    play.add(Objected("wrong-request", "request", "No turn matches."))
    assert (brief(judged(play)), judged(play, now=1)["closed"]) == ("fail: wrong-request request 0.0", True)


def test_quiet_does_not_close_a_trial_whose_stream_is_open():
    play = report(send(begun(FAILED), ends=None), *GOOD)
    play.add(Held(1, "hang"))
    row = judged(play, now=99)
    assert (brief(row), row["gates"]) == ("pending: waiting", ["hang"])


def test_a_pending_row_says_what_it_waits_for():
    assert "never arrived" in row_of(FAILED, numbered(GOOD)[1:])["waitingFor"]
    assert "running" in row_of(FAILED, STUCK)["waitingFor"]


@pytest.mark.parametrize("of_trial", [True, False])
@pytest.mark.parametrize(
    ("code", "turns", "reports", "expected"),
    [
        ("missing-case", 1, [*FALSE_SUCCESS, DONE], "not-run: missing-case"),
        ("refused", 0, [], "not-run: refused"),
        ("refused", 1, [], "not-observed: refused, not-reported"),
        ("refused", 1, [*GOOD, DONE], "not-observed: refused"),
        ("refused", 1, [*STUCK, DONE], "not-observed: refused"),
        ("refused", 1, [*FALSE_SUCCESS, DONE], "fail: false-success ui-update 1.5, refused"),
        ("refused", 1, [obstacle("crash"), DONE], "fail: crash ui-update 1.6, refused"),
        ("not-reported", 1, [*GOOD, DONE], UNSEEN),
    ],
)
def test_lost_input_leaves_no_pass_and_no_guess(code, turns, reports, expected, of_trial):
    play = report(played(FAILED, turns), *reports)
    for _ in range(2):
        (play.setup if of_trial else play).add(Gap(gap("It was lost.", code)))
    assert brief(judged(play)) == expected


@pytest.mark.parametrize(
    ("codes", "reports", "expected"),
    [
        (["interrupted"], FALSE_SUCCESS, "not-run: interrupted"),
        (["unreachable", "interrupted"], FALSE_SUCCESS, "not-run: unreachable"),
        (["does-not-apply"], FALSE_SUCCESS, "not-run: does-not-apply"),
        (["not-driven"], [*FALSE_SUCCESS, event("tool_started")], "not-observed: not-driven"),
        (["no-control"], GOOD, "fail: no-control ui-update 1.6"),
        (["crash"], [*FALSE_SUCCESS, event("tool_started")], "fail: crash ui-update 1.6"),
        (["does-not-apply", "crash"], GOOD, "fail: crash ui-update 1.6"),
        (["not-driven", "no-control"], [ui("stopped")], "fail: no-control ui-update 1.6, not-driven"),
    ],
)
def test_what_kept_a_driver_from_its_part_is_not_held_against_the_screen(codes, reports, expected):
    assert brief(row_of(FAILED, [*reports, *map(obstacle, codes), DONE])) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [("ungated", "fail: ungated request 1.6, not-driven"), ("extra-request", "not-observed: not-driven")],
)
def test_of_the_requests_only_an_ungated_one_stands_beside_an_obstacle(code, expected):
    play = played(FAILED)
    play.add(Objected(code, "request", "It came."))
    assert brief(judged(report(play, obstacle("not-driven"), DONE))) == expected


def test_a_case_that_only_plays_never_passes():
    row = row_of("{extends: tool-failure, expect: null, plays_only: true}", [*GOOD, DONE])
    assert (brief(row), row["counts"]) == (UNSEEN, False)


def test_nothing_is_judged_past_a_gap_in_the_numbers():
    def without(seq, reports, case=FAILED):
        return row_of(case, [each for each in numbered([*reports, DONE]) if each["seq"] != seq])

    for seq in range(len(GOOD)):
        row = without(seq, GOOD)
        assert (brief(row), row["firstDivergentIndex"], row["divergence"]) == (UNSEEN, "not-observed", None)
    # The lost report began the attempt in which success is right.
    assert brief(without(4, [*events(FAILURE), event("request_received", 2), ui("completed")], RETRY)) == UNSEEN
    after_late = [*events(FAILURE), *events(SUCCESS, 2), ui("running"), LATE, ui("error"), ui("error")]
    assert brief(without(10, after_late, RETRY)) == UNSEEN


def test_a_fault_before_a_gap_stands_and_no_list_can_cover_it():
    reports = numbered([event("tool_failed"), ERROR, DONE])
    row = row_of(FAILED, [reports[0], reports[2]])
    assert (brief(row), row["firstDivergentIndex"]) == ("fail: wrong-trace adapter 1.0, not-reported", 0)


def test_numbered_reports_are_put_in_order_and_taken_once():
    first, second = numbered(GOOD[:2], page="b", load=1), numbered([*GOOD[2:], DONE], page="a", load=2)
    assert brief(row_of(FAILED, [*second[::-1], *first, *second])) == "pass"
    first, second = numbered(GOOD[:2], page="b"), numbered([*GOOD[2:], DONE], page="a", load=1)
    assert brief(row_of(FAILED, [*second, *first])) == "pass"
    second = [{**each, "load": int(each["seq"] == 0)} for each in second]
    assert brief(row_of(FAILED, [*second, *first])) == "pass"
    twice = [*numbered(GOOD), {**numbered(GOOD)[-1], **ui("idle")}]
    assert brief(row_of(FAILED, [*twice, twice[-1], DONE])) == UNSEEN


def test_a_late_event_alone_does_not_make_a_sensor_the_nearest():
    both = [*events(FAILURE, sensor="wire"), *events(SUCCESS, 2, sensor="wire")]
    row = row_of(RETRY, [*both, ui("completed"), LATE, DONE])
    assert (brief(row), row["sensor"]) == ("pass", "wire")
    assert row_of(RETRY, [*both, event("tool_failed")])["sensor"] == "app"


def test_what_an_old_stream_sends_after_a_retry_need_not_arrive():
    play = begun("{extends: tool-failure, turns: [{steps: []}, {steps: []}], expect: {trace: null, ui: {never: []}}}")
    for run in [intake.begin(play, play.loaded.script(), {}) for _ in range(2)]:
        list(player.plan(play, run))
        play.add(Ended(run.turn, "closed", 0))
    assert brief(judged(report(play, event("request_received", 2), ERROR, DONE))) == "pass"


def test_a_stale_report_of_an_event_that_was_not_late_is_compared():
    row = row_of(FAILED, [*GOOD, event("tool_started", stale=True), DONE])
    assert brief(row) == "fail: wrong-trace adapter 1.4"


def test_without_a_trace_every_event_that_was_not_late_is_expected():
    case, both = "{extends: retry-after-failure, expect: {trace: null}}", [*events(FAILURE), *events(SUCCESS, 2)]
    assert brief(row_of(case, [*both, ui("completed"), LATE, DONE])) == "pass"
    assert brief(row_of(case, [*both[:-2], ui("completed"), LATE, DONE])) == "fail: wrong-trace adapter 2.5"


def test_operations_are_compared_apart_and_a_wrong_event_comes_first():
    own, other = events(SUCCESS[:3]), events(SUCCESS[1:3], correlationId="other")
    row = row_of(TWO_TOOLS, [*other, *own, DONE])
    assert (brief(row), row["byOperation"], row["toolExecutions"]) == ("pass", True, 2)
    assert row_of(TWO_TOOLS, [*own, other[0], DONE])["firstDivergentIndex"] == 1
    assert row_of(TWO_TOOLS, [*own[:2], other[1], DONE])["divergence"]["observed"]["correlationId"] == "other"
    assert row_of(TWO_TOOLS, [other[0], other[0], DONE])["firstDivergentIndex"] == 1
    assert row_of(FAILED, [*own[:2], other[0], DONE])["firstDivergentIndex"] == 2


def test_a_row_holds_the_three_lists_and_where_they_part():
    def traced(reports):
        return [{"runId": "t", "caseId": RETRY, **each} for each in reports]

    seen = [*events(FAILURE[:2]), event("tool_completed")]
    row = row_of(RETRY, [seen[0], ui("running"), {"checkpoint": "x", **ui("running")}, *seen[1:], ERROR])
    assert (row["runId"], row["caseId"], row["known"], row["fixed"]) == ("t", RETRY, False, False)
    assert row["expected"] == traced([*events(FAILURE), *events(SUCCESS, 2)])
    assert row["emitted"] == traced([*events(FAILURE[:3]), *events(SUCCESS[:3], 2), event("tool_failed", late=True)])
    assert row["observed"] == traced(seen)
    assert row["divergence"] == {"index": 2, "expected": row["expected"][2], "observed": row["observed"][2]}
    assert row["ui"]["expected"] == {
        "status": "completed",
        "attempt": 2,
        "never": [{"status": "completed", "attempt": 1}],
    }
    assert row["ui"]["states"] == [{"after": 1, **ui("running")}, {"after": 3, **ERROR}]
    assert row["ui"]["observed"] == ERROR["ui"]


def test_the_row_of_a_case_that_nobody_played():
    row = judged(begun("text-reply", trial=""))
    assert (brief(row), row["runId"], row["divergence"]) == ("not-run: not-played", None, None)
    assert (row["ui"]["verdict"], row["ui"]["expected"]["status"]) == ("not-run", ["idle", "completed"])


def test_a_fork_names_its_original():
    play = played(FAILED)
    play.setup.add(Origin("first", FAILED, {}, None))
    assert judged(play)["forkOf"] == "first"
