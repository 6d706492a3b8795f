"""Each expectation passes the evidence that meets it, and fails the evidence that does not."""

import pytest

IDLE = {"ui": {"status": "idle"}}


def shown(*counts, order=()):
    return [IDLE, {"screen": {"counts": counts, "order": order}}]


def statuses(*names):
    return [{"ui": {"status": name}} for name in names]


@pytest.mark.parametrize(
    ("expect", "good", "bad"),
    [
        ("ui: {status: [idle, completed]}", statuses("completed"), statuses("running")),
        ("ui: {seen: running}", statuses("running", "idle"), statuses("idle")),
        ("ui: {never: error}", statuses("idle"), statuses("error", "idle")),
        ("text: {shows: a}", shown(2), shown(0)),
        ("text: {once: a}", shown(1), shown(2)),
        ("text: {at_most_once: a}", shown(0), shown(2)),
        ("text: {hides: a}", shown(0), shown(1)),
        ("text: {order: [a, b]}", shown(1, 1, order=[0, 1]), shown(1, 1, order=[1, 0])),
        ("page_errors: 0", [{"screen": {"errors": 0}}], [{"screen": {"errors": 1}}]),
        (
            "trace: [request_received]",
            [IDLE],
            [IDLE, {"attempt": 1, "correlationId": "main", "kind": "tool_failed"}],
        ),
    ],
)
@pytest.mark.parametrize("verdict", ["pass", "fail"])
def test_the_screen(steps, expect, good, bad, verdict):
    case = steps("say: hi", f"expect: {{{expect}}}")
    case.relay(case.events())
    case.report(*(good if verdict == "pass" else bad), {"done": True})
    assert case.row()["verdict"] == verdict


@pytest.mark.parametrize(("runs", "verdict"), [(1, "fail"), (2, "pass"), (3, "pass"), (4, "fail")])
def test_how_often_requests_come(steps, runs, verdict):
    case = steps("say: hi", "expect: {requests: {run: {min: 2, max: 3}, stop: 0}}")
    for _ in range(runs):
        case.relay(case.events())
    case.report({"done": True})
    assert case.row()["verdict"] == verdict


@pytest.mark.parametrize(("order", "verdict"), [((0, 3, 1, 4, 2), "pass"), ((0, 2, 1, 3, 4), "fail")])
def test_operations_are_compared_apart(load, order, verdict):
    case = load("""
        tool: {name: f, responses: {result: 1}}
        turns: [{steps: [call, execute: {operation: a}, call, execute: {operation: b}]}]
        expect: {operations: {a: [tool_started, tool_completed], b: [tool_started, tool_completed]}}
    """)
    traced = [event for event in case.events() if "metadata" in event]
    case.relay([traced[at] for at in order])
    case.report({"done": True})
    assert case.row()["verdict"] == verdict


def test_the_brief_gives_the_users_part(steps, trial):
    case = steps("gate: go", "input: Hi\nuser: [send, release: go, send: More, stop]")
    brief = case.http.get(f"/trials/{trial}/cases/mine").json()
    told = [(step["action"], step["value"]) for step in brief["user"]]
    assert (brief["input"], told) == ("Hi", [("send", None), ("release", "go"), ("send", "More"), ("stop", None)])
