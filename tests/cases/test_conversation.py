"""Turns, branches, history and Stop."""

import pytest

from tests.cases.conftest import events_of, user

RESULT = {"id": "t", "role": "tool", "toolCallId": "c"}


def resume(payload=None, status="resolved"):
    return {"interruptId": "i", "status": status, "payload": payload}


@pytest.mark.parametrize(
    ("when", "matches", "differs"),
    [
        ("attempt: 2", {}, {"resume": [resume()]}),
        ("kind: resume", {"forwardedProps": {"command": {"resume": 1}}}, {}),
        ("answer: approved", {"resume": [resume({"approved": True})]}, {"resume": [resume({"approved": False})]}),
        ("answer: rejected", {"resume": [resume(status="cancelled")]}, {"resume": [resume(True)]}),
        ("answer: cancelled", {"resume": [resume(status="cancelled")]}, {"resume": [resume(False)]}),
        ("answers: 2", {"resume": [resume(), resume()]}, {"resume": [resume()]}),
        ("tool_result: dark", {"messages": [{**RESULT, "content": "dark"}]}, {"messages": [{**RESULT, "content": ""}]}),
        ("text: Refund", {"messages": [user("a REFUND, please")]}, {"messages": [user("refund"), user("no")]}),
        ("tools: f", {"tools": [{"name": "f"}]}, {"tools": [{"name": "F"}]}),
        ("context: locale", {"context": [{"description": "locale"}]}, {"context": []}),
        ("props: tenant", {"forwardedProps": {"tenant": 1}}, {"forwardedProps": {"other": 1}}),
        ("state_keys: a", {"state": {"a": 1}}, {"state": []}),
        ("state: {a: 1, b: null}", {"state": {"a": 1}}, {"state": {"a": 1, "b": 2}}),
        ("new_thread: true", {"threadId": "other"}, {}),
    ],
)
@pytest.mark.parametrize("taken", [True, False])
def test_the_first_branch_that_holds_is_played(load, when, matches, differs, taken):
    case = load(f"turns: [{{}}, {{branches: [{{when: {{{when}}}, steps: [say: taken]}}, {{steps: [say: other]}}]}}]")
    case.post()
    assert case.text(**(matches if taken else differs)) == ("taken" if taken else "other")


def test_an_unmatched_request_is_an_error_on_the_wire_and_a_finding(load):
    case = load("turns: [{when: {tools: search}}]\nexpect: {ui: {status: idle}}")
    reply = case.post(messages=[user("my secret")])
    message = "No turn matches request 1. The case wants the tool `search`."
    assert (reply.status_code, reply.json()["message"]) == (409, message)
    assert case.row()["diagnosis"].items() >= {"code": "wrong-request", "layer": "request", "message": message}.items()


@pytest.mark.parametrize(("requests", "fails"), [("{message: {min: 1}}", True), ("{run: 2}", False)])
def test_a_request_past_the_end_gets_the_last_turn_again(steps, requests, fails):
    case = steps("say: again", f"expect: {{requests: {requests}}}")
    assert [case.text(), case.text()] == ["again", "again"]
    assert (case.row()["verdict"] == "fail") == fails


@pytest.mark.parametrize(
    ("source", "lacks"),
    [
        ("needs: frontend-tool\ntool: {name: paint}\nturns: [{}]", "`paint`"),
        ("needs: context\nturns: [{when: {context: locale}}]", "`locale`"),
        ("needs: info\nturns: [{}]", "`/info`"),
        ("needs: connect\nturns: [{}]", "`/connect`"),
        ("needs: threads\nturns: [{}]", "`/threads`"),
    ],
)
def test_an_app_that_lacks_a_need_is_not_run(load, source, lacks):
    case = load(source)
    case.post()
    row = case.row()
    assert row["verdict"] == "not-run"
    assert lacks in row["waitingFor"]


@pytest.mark.parametrize(("script", "text"), [("", "live"), ("connect: [say: stored]", "stored")])
def test_connect_replays_history_without_trace_events(steps, script, text):
    case = steps("say: live", script)
    case.post()
    reply = case.http.post(f"{case.path}/agent/default/connect", json={"threadId": "th"})
    assert [event["delta"] for event in events_of(reply.text) if "delta" in event] == [text]
    assert "fixture" not in reply.text


@pytest.mark.parametrize(
    ("script", "ending"), [("", ["TEXT_MESSAGE_END", "RUN_FINISHED"]), ("on_stop: [error: Aborted]", ["RUN_ERROR"])]
)
def test_stop_ends_a_hang_as_the_case_says(steps, script, ending):
    case = steps("say: {text: half, open: true}, hang", script)
    with case.stream() as reply:
        lines = reply.iter_lines()
        next(line for line in lines if "half" in line)
        assert case.http.post(f"{case.path}/agent/default/stop/th").json()["stopped"]
        assert [event["type"] for event in events_of("\n".join(lines))] == ending


def test_other_routes_can_be_scripted(load):
    case = load("routes: {threads: {status: 409, body: {error: locked}}}")
    reply = case.http.get(f"{case.path}/threads")
    assert (reply.status_code, reply.json()) == (409, {"error": "locked"})
