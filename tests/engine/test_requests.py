"""The script must be played to its end, by the requests that the case expects and no others."""

import pytest

from agui_fixture.engine.journal import Ended, Held, Lacked, Objected, Routed, Stopped
from agui_fixture.engine.timeline import Timeline
from tests.engine.support import APPROVAL, FAILED, begun, brief, judged, played, report, send
from tests.reporting import DONE

RESUME = {"resume": [{"interruptId": "i", "status": "resolved"}]}
HI = "{steps: [{say: Hi}]}"  # Its run finishes at event 4.


def chat(expect="", turns=HI, more=""):
    expect = (
        f"{{ignore: [request_received, tool_started, tool_completed, approval_required], page_errors: 0, {expect}}}"
    )
    return f"{{turns: [{turns}], expect: {expect}, tool: {{name: save, responses: {{result: 1}}}}, {more}}}"


def verdict(play, *entries):
    for entry in entries:
        play.add(entry)
    return brief(judged(report(play, {"screen": {"errors": 0}}, DONE)))


@pytest.mark.parametrize(
    ("case", "turns", "expected"),
    [
        (chat(turns=f"{HI}, {HI}"), 2, "pass"),
        (chat(turns=f"{HI}, {HI}"), 1, "fail: missing-request request 1.4"),
        (chat(turns=f"{HI}, {{optional: true, steps: []}}"), 1, "pass"),
        (chat(), 3, "fail: extra-request request 1.4"),
        (chat("requests: {run: 2}"), 2, "pass"),
        (chat("requests: {run: 2}"), 1, "fail: missing-request request 1.4"),
        (chat("requests: {run: 2}"), 4, "fail: extra-request request 2.4"),
        (chat("requests: {run: {min: 1}, message: {max: 1}}"), 3, "fail: extra-request request 1.4"),
        (chat("requests: {stop: 1}"), 1, "fail: missing-request request 1.4"),
        (chat("executions: 1"), 1, "fail: wrong-executions request 1.4"),
        (chat("executions: 1", "{steps: [call, execute]}"), 1, "pass"),
        (
            chat("executions: 1, requests: {run: 3}", "{steps: [call, execute]}"),
            3,
            "fail: wrong-executions request 2.7",
        ),
        (
            chat("executions: 0", "{steps: [call, approval]}, {steps: [call, execute, approval]}"),
            2,
            "fail: ungated approval-gate 1.4",
        ),
    ],
)
def test_requests_and_executions_are_counted(case, turns, expected):
    assert verdict(played(case, turns)) == expected


def test_each_kind_of_request_has_its_own_count():
    case = chat("requests: {run: {min: 1}, resume: 1}")
    assert verdict(send(played(case, 2), RESUME)) == "pass"
    assert verdict(send(send(played(case, 2), RESUME), RESUME)) == "fail: extra-request request 3.4"
    case, connect = chat("requests: {connect: 1}"), Routed("connect", 0)
    assert verdict(played(case), connect) == "pass"
    assert verdict(played(case), connect, connect) == "fail: extra-request request 1.4"


def test_a_request_while_approval_is_pending_is_ungated():
    assert verdict(played(APPROVAL, 2)) == "fail: ungated approval-gate 1.4"


def test_only_the_first_objection_counts_and_it_explains_the_turn_that_never_came():
    wrong, extra = (Objected(code, "request", "No.") for code in ("wrong-request", "extra-request"))
    case = chat(turns=f"{HI}, {HI}")
    assert verdict(played(case, 1), wrong, extra) == "fail: wrong-request request 1.4"
    assert verdict(played(case, 1), extra) == "fail: extra-request request 1.4"


def test_a_stream_must_reach_its_end_unless_the_case_lets_the_client_leave():
    def left(case):
        return send(begun(case), ends=None), Stopped(1), Ended(1, "left", 0)

    unfinished = "fail: unfinished-stream request 1.4"
    assert verdict(send(begun(chat()), ends=None)) == unfinished
    assert verdict(send(send(begun(chat(turns=f"{HI}, {HI}")), ends=None))) == unfinished
    assert verdict(*left(chat())) == unfinished
    assert verdict(*left(chat()), Held(1, "gate")) == unfinished
    assert verdict(*left(chat("requests: {stop: 1}")), Held(1, "hang")) == "pass"
    assert verdict(*left(chat(turns="{steps: [], abortable: true}"))) == "pass"


def test_a_reload_needs_reports_from_two_pages():
    def after(*pages):
        play = played(chat(more="user: [send, reload]"))
        return verdict(report(play, *({"page": page, "screen": {"errors": 0}} for page in pages)))

    assert (after("a"), after("a", "b")) == ("not-observed: not-reported", "pass")


@pytest.mark.parametrize("route", ["info", "connect", "threads"])
def test_a_case_does_not_apply_to_an_app_that_never_calls_a_route_that_it_needs(route):
    case = chat(more=f"needs: {route}")
    assert verdict(played(case)) == "not-run: does-not-apply"
    assert verdict(played(case), Routed(route, 0)) == "pass"
    assert verdict(played(case, 2)) == "fail: extra-request request 1.4"
    assert brief(judged(begun(case))) == "not-run: not-played"


def test_a_case_with_no_turns_wants_no_run():
    assert verdict(begun(chat(turns="", more="routes: {info: {status: 500}}")), Routed("info", 0)) == "pass"


def test_a_lack_counts_only_while_no_run_was_taken():
    assert verdict(begun(FAILED), Lacked("It needs a tool.")) == "not-run: does-not-apply"
    assert verdict(played(chat()), Lacked("It needs a tool.")) == "pass"


@pytest.mark.parametrize(
    ("turn", "ends", "index", "kind"),
    [
        (HI, "closed", 4, "RUN_FINISHED"),
        (HI, "dropped", 5, "CONNECTION_BROKEN"),
        ("{steps: [close]}", "closed", 1, "CONNECTION_CLOSED"),
        ("{steps: [close]}", "left", 0, "RUN_STARTED"),
        ("{steps: [], bare: true}", "closed", 0, "CONNECTION_CLOSED"),
        ("{steps: [], bare: true}", "left", 0, "REQUEST"),
        ("{steps: [{unchecked: 5}], bare: true}", "left", 0, "UNKNOWN"),
        ("{steps: [{unchecked: {type: %s}}], bare: true}" % ("X" * 99), "left", 0, "X" * 60),
        ("{steps: [{comment: hi}], bare: true}", "left", 0, "REQUEST"),
        ("{http: {status: 500}}", "closed", 0, "HTTP_ERROR"),
    ],
)
def test_a_finding_at_a_turns_end_says_how_it_ended(turn, ends, index, kind):
    play = send(begun(chat("requests: {stop: 1}", turn)), ends=ends)
    row = judged(report(play, DONE))
    assert row["diagnosis"]["at"] == row["film"][-1]["at"] == {"turn": 1, "index": index, "type": kind}


def test_the_places_of_a_play_are_its_events_and_ends_in_order():
    play = send(send(begun(chat(turns="{steps: [{wait: 1s}, {say: Hi}]}, {steps: []}")), ends="dropped"))
    places = [(at["turn"], at["index"]) for at in Timeline(play).places()]
    assert places == [*((1, index) for index in range(6)), (2, 0), (2, 1)]
