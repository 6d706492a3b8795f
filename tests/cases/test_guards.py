"""Each condition that stands between missing evidence and a pass."""

import time

import pytest

IDLE = {"ui": {"status": "idle"}}
DONE = {"done": True}
HELD = "say: hi, checkpoint: early, say: more"


def outcome(case):
    row = case.row()
    return row["verdict"], row["waitingFor"] or (row["diagnosis"] or {}).get("message")


def held_at(case, gate):
    deadline = time.monotonic() + 10
    while case.row().get("gates") != [gate]:
        assert time.monotonic() < deadline


def test_a_trial_does_not_close_by_itself_while_a_stream_is_open(steps):
    case = steps("say: hi, hang", "expect: {ui: {status: idle}, ignore: request_received}")
    with case.stream():
        held_at(case, "hang")
        case.report(IDLE)
        query = {"trial": case.trial, "case": "mine", "wait": 1.3}
        assert case.http.get("/results", params=query).json()["status"] == "pending"


def test_a_case_that_only_plays_never_passes(steps):
    case = steps("say: hi")
    case.relay(case.events())
    case.report(IDLE, DONE)
    assert outcome(case) == ("not-observed", "This case only plays.")
    assert not case.row()["counts"]


@pytest.mark.parametrize(
    ("expect", "reports", "missing"),
    [
        ("page_errors: 0", [IDLE], "uncaught page errors"),
        ("text: {hides: a}", [IDLE], "counts of the case's phrases"),
        ("text: {hides: [a, b]}", [{"screen": {"counts": [0]}}], "counts of the case's phrases"),
        ("text: {order: [a, b]}", [{"screen": {"counts": [1, 1]}}], "order of the case's phrases"),
    ],
)
def test_what_was_not_reported_is_not_observed(steps, expect, reports, missing):
    case = steps("say: hi", f"expect: {{{expect}}}")
    case.relay(case.events())
    case.report(*reports, DONE)
    verdict, why = outcome(case)
    assert verdict == "not-observed"
    assert missing in why


@pytest.mark.parametrize(
    ("reports", "verdict"),
    [
        ([], "not-observed"),
        ([{"checkpoint": "early", "screen": {"errors": 0}}], "not-observed"),
        ([{"checkpoint": "early", **IDLE}], "fail"),
        ([{"checkpoint": "early", "ui": {"status": "running"}}], "pass"),
    ],
)
def test_a_checkpoint_needs_a_report_with_the_right_status(steps, reports, verdict):
    case = steps(HELD, "expect: {checkpoints: {early: {status: running}}}")
    case.report(*reports, IDLE)
    case.relay(case.events())
    case.report(DONE)
    assert outcome(case)[0] == verdict


def test_a_request_that_never_came_fails(load):
    case = load("turns: [{steps: [say: one]}, {steps: [say: two]}]\nexpect: {ui: {status: idle}}")
    case.relay(case.events())
    case.report(IDLE, DONE)
    verdict, why = outcome(case)
    assert verdict == "fail"
    assert "never came" in why


def test_a_stream_that_has_not_ended_or_that_the_client_left_fails(steps):
    case = steps("say: hi, gate: go, say: more", "expect: {ui: {status: idle}, ignore: request_received}")
    with case.stream():
        held_at(case, "go")
        case.report(IDLE, DONE)
        assert outcome(case) == ("fail", "The stream of request 1 has not ended.")
    deadline = time.monotonic() + 10
    while "gates" in case.row():
        assert time.monotonic() < deadline
    assert outcome(case) == ("fail", "The stream of request 1 was ended by the client before the script's end.")


@pytest.mark.parametrize(("executions", "verdict"), [(1, "fail"), (2, "pass"), (3, "fail")])
def test_the_tool_runs_as_often_as_the_case_says(steps, executions, verdict):
    more = f"tool: {{name: f, responses: {{result: 1}}}}\nexpect: {{executions: {executions}}}"
    case = steps("call, execute, call, execute", more)
    case.relay(case.events())
    case.report(DONE)
    assert outcome(case)[0] == verdict


@pytest.mark.parametrize(("pages", "verdict"), [("a", "not-observed"), ("ab", "pass")])
def test_a_case_with_a_reload_needs_a_second_page(steps, pages, verdict):
    case = steps("say: hi", "user: [send, reload]\nexpect: {ui: {status: idle}}")
    case.relay(case.events())
    case.report(*({**IDLE, "page": page, "seq": 0, "load": load} for load, page in enumerate(pages)), DONE)
    assert outcome(case)[0] == verdict
