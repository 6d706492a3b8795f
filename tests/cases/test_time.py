"""Delays, gates and checkpoints."""

from types import SimpleNamespace

import httpx

from agui_fixture.server.run import running
from tests.cases.conftest import Played, events_of


def until(lines, word):
    return next(line for line in lines if word in line)


def test_a_wait_and_a_pace_separate_writes(steps):
    writes, _ = steps("state: 1, wait: 5ms, say: {text: a b, pace: 5ms}").writes()
    assert [write.count(b"data:") for write in writes] == [2, 2, 1, 2]


def test_pace_zero_leaves_waits_out():
    with running(pace=0) as url, httpx.Client(base_url=url, trust_env=False) as http:
        http.put("/trials/t/cases/mine", content="{plays_only: true, turns: [{steps: [wait: 3600s, say: now]}]}")
        assert Played(SimpleNamespace(url=url, http=http), "t", "mine").text() == "now"


def test_a_gate_holds_the_stream_until_a_test_releases_it(steps, trial):
    case = steps("say: before, gate: go, say: after")
    with case.stream() as reply:
        lines = reply.iter_lines()
        until(lines, "TEXT_MESSAGE_END")
        assert case.row()["gates"] == ["go"]
        case.http.post(f"/trials/{trial}/gates/go")
        assert "after" in "".join(lines)
    assert "gates" not in case.row()


def test_another_turn_releases_a_gate(load):
    case = load("turns: [{steps: [gate: {name: go, deadline: 600s}, say: first]}, {steps: [release: go]}]")
    with case.stream() as reply:
        lines = reply.iter_lines()
        until(lines, "RUN_STARTED")
        case.post()
        assert "first" in "".join(lines)


def test_a_gate_that_nobody_releases_opens_at_its_deadline_and_cannot_pass(steps):
    case = steps("gate: {name: go, deadline: 10ms}", "expect: {ui: {status: idle}}")
    case.relay(case.events())
    case.report({"ui": {"status": "idle"}}, {"done": True})
    row = case.row()
    assert (row["verdict"], row["waitingFor"]) == ("not-observed", "The gate `go` was not released within 0.01 s.")


def test_a_hang_ends_at_its_deadline_with_no_terminal_event(steps):
    assert steps("hang: 10ms").types() == ["RUN_STARTED"]


def test_a_checkpoint_is_announced_on_the_event_before_it(steps):
    case = steps("state: 1, checkpoint: mid, say: after", "expect: {checkpoints: {mid: {status: running}}}")
    with case.stream() as reply:
        lines = reply.iter_lines()
        assert '"fixtureCheckpoint":"mid"' in until(lines, "STATE_SNAPSHOT")
        case.report({"checkpoint": "mid", "ui": {"status": "running"}})
        assert "after" in "".join(lines)


def test_what_the_user_does_after_a_checkpoint_was_met_does_not_undo_it(steps):
    case = steps("state: 1, checkpoint: mid", "expect: {checkpoints: {mid: {status: running}}}")
    with case.stream() as reply:
        lines = reply.iter_lines()
        started = until(lines, "RUN_STARTED")
        case.report({"checkpoint": "mid", "ui": {"status": "running"}})
        assert "RUN_FINISHED" in "".join(lines)
    case.relay(events_of(started))
    case.report({"checkpoint": "mid", "ui": {"status": "stopped"}}, {"done": True})
    assert case.row()["verdict"] == "pass"
