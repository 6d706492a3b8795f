"""The real HttpAgent accepts every stream of the core cases.

`runAgent` also resolves on a stream that merely stops, so each test looks at the events that came through.
"""

import uuid

import pytest

ASK = {"say": "Change my display name to Ada"}
FAILURE = ["request_received", "tool_started", "tool_failed"]
SUCCESS_THEN_LATE = ["request_received", "tool_started", "tool_completed", "tool_failed"]
GATE = ["request_received", "approval_required"]

# name: (case, turns or None for the preview, [(trace kinds, last event type) for each stream])
FLOWS = {
    "failure": ("tool-failure", [ASK], [(FAILURE, "RUN_ERROR")]),
    "failure, asked again": ("tool-failure", [ASK, {}], [(FAILURE, "RUN_ERROR")] * 2),
    "retry": ("retry-after-failure", [ASK, {}], [(FAILURE, "RUN_ERROR"), (SUCCESS_THEN_LATE, "RUN_FINISHED")]),
    "approval": ("approval-required", [ASK], [(GATE, "RUN_FINISHED")]),
    "approval, answered": (
        "approval-required",
        [ASK, {"answer": {"approved": True}}],
        [(GATE, "RUN_FINISHED")] * 2,
    ),
    "failure preview": ("tool-failure", None, [(FAILURE, "RUN_ERROR")]),
    "retry preview": ("retry-after-failure", None, [(FAILURE + SUCCESS_THEN_LATE, "RUN_FINISHED")]),
    "approval preview": ("approval-required", None, [(GATE, "RUN_FINISHED")]),
}


@pytest.fixture(scope="module")
def played(server, http_agent):
    jobs = [
        {"url": f"{server.url}/trials/{uuid.uuid4().hex}/agent-ui-debug-fixture/{case}"}
        | ({"turns": turns} if turns else {"method": "GET"})
        for case, turns, _ in FLOWS.values()
    ]
    return dict(zip(FLOWS, http_agent(jobs), strict=True))


def kinds(events):
    marks = [event.get("metadata", {}).get("fixture", {}) for event in events]
    return [mark["kind"] for mark in marks if "kind" in mark]


@pytest.mark.parametrize("flow", FLOWS)
def test_stream_is_accepted_whole_and_without_warnings(played, flow):
    streams, expected = played[flow], FLOWS[flow][2]

    assert [(stream["error"], stream["warnings"]) for stream in streams] == [(None, [])] * len(expected)
    assert [(kinds(stream["events"]), stream["events"][-1]["type"]) for stream in streams] == expected


def test_interrupt_is_bound_to_the_proposed_call(played):
    events = played["approval"][0]["events"]

    (call,) = [event for event in events if event["type"] == "TOOL_CALL_START"]
    (interrupt,) = events[-1]["outcome"]["interrupts"]
    assert (interrupt["reason"], interrupt["toolCallId"]) == ("confirmation", call["toolCallId"])


def test_late_result_names_the_first_attempts_call(played):
    first, second = (stream["events"] for stream in played["retry"])

    calls = [event["toolCallId"] for event in first + second if event["type"] == "TOOL_CALL_START"]
    results = [event["toolCallId"] for event in second if event["type"] == "TOOL_CALL_RESULT"]
    assert len(set(calls)) == 2
    assert results == calls[::-1]


def test_the_judge_refuses_what_is_not_a_stream(server, http_agent):
    ((stream,),) = http_agent([{"url": f"{server.url}/agent-ui-debug-fixture/no-such-case"}])

    assert not stream["accepted"]
    assert "404" in stream["error"]
