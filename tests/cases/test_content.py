"""What each step puts on the wire."""

import json

import pytest
from ag_ui.core import EventType

from tests.cases.conftest import user

TOOL = "tool: {name: save, args: {n: 1}, responses: [{error: No room}, {result: {ok: true}}]}"
CALL = "TOOL_CALL_START TOOL_CALL_ARGS TOOL_CALL_END"


@pytest.mark.parametrize(
    ("source", "types"),
    [
        ("say: one two", "TEXT_MESSAGE_START TEXT_MESSAGE_CONTENT TEXT_MESSAGE_CONTENT TEXT_MESSAGE_END"),
        ("say: {text: one two, style: chunk}", "TEXT_MESSAGE_CHUNK TEXT_MESSAGE_CHUNK"),
        ("say: {text: one, open: true}", "TEXT_MESSAGE_START TEXT_MESSAGE_CONTENT"),
        ("say: {text: [], open: true}, end: all", "TEXT_MESSAGE_START TEXT_MESSAGE_END"),
        (
            "think: hm",
            "REASONING_START REASONING_MESSAGE_START REASONING_MESSAGE_CONTENT REASONING_MESSAGE_END REASONING_END",
        ),
        ("call, result: fine", f"{CALL} TOOL_CALL_RESULT"),
        ("call: other", "TOOL_CALL_START TOOL_CALL_END"),
        ("call: {style: chunk}", "TOOL_CALL_CHUNK"),
        ("call, execute: {failure: result}", f"{CALL} STATE_SNAPSHOT TOOL_CALL_RESULT STATE_SNAPSHOT"),
        ("state: {a: 1}, patch: [{op: remove, path: /a}]", "STATE_SNAPSHOT STATE_DELTA"),
        ("activity: {type: p, as: a}, activity: {type: p, as: a, patch: []}", "ACTIVITY_SNAPSHOT ACTIVITY_DELTA"),
        ("approval: {style: tool}", CALL),
        ("approval: {style: legacy}", "CUSTOM"),
        ("finish, start", "RUN_FINISHED RUN_STARTED"),
    ],
)
def test_a_shorthand_is_wrapped_in_a_run(steps, source, types):
    assert steps(source, TOOL).types() == ["RUN_STARTED", *types.split(), "RUN_FINISHED"]


def test_an_error_ends_the_run(steps):
    assert steps("error: {message: Down, code: X}").events()[1:] == [
        {"type": "RUN_ERROR", "message": "Down", "code": "X"}
    ]


def test_an_approval_has_one_interrupt_for_each_call(steps):
    events = steps("call: [{as: a}, {as: b}], approval: {message: Sure, for: [a, b]}", TOOL).events()
    interrupts = events[-1]["outcome"]["interrupts"]
    assert [(item["toolCallId"], item["message"]) for item in interrupts] == [
        ("mine-1-a", "Sure"),
        ("mine-1-b", "Sure"),
    ]
    assert events[-1]["metadata"]["fixture"]["kind"] == "approval_required"


def test_the_tool_answers_each_attempt_in_turn(load):
    case = load(f"{TOOL}\nturns: [{{steps: [call, execute]}}, {{steps: [call, execute]}}]")
    assert case.events()[-1]["message"] == "No room"
    assert [event["content"] for event in case.events() if "content" in event] == ['{"ok":true}']
    assert case.row()["toolExecutions"] == 2


def test_every_event_type_can_be_written_out(steps):
    run, message, call = {"threadId": "t", "runId": "r"}, {"messageId": "m"}, {"toolCallId": "c"}
    activity, subagent = {**message, "activityType": "a"}, {"subagentRunId": "s"}
    fields = {
        **dict.fromkeys(["RUN_STARTED", "RUN_FINISHED"], run),
        **dict.fromkeys(["STEP_STARTED", "STEP_FINISHED"], {"stepName": "s"}),  # noqa: RUF024
        "RUN_ERROR": {"message": "e"},
        "TEXT_MESSAGE_CONTENT": {**message, "delta": "d"},
        "REASONING_MESSAGE_START": {**message, "role": "reasoning"},
        "REASONING_MESSAGE_CONTENT": {**message, "delta": "d"},
        "REASONING_ENCRYPTED_VALUE": {"subtype": "message", "entityId": "m", "encryptedValue": "x"},
        "TOOL_CALL_START": {**call, "toolCallName": "n"},
        "TOOL_CALL_ARGS": {**call, "delta": "{}"},
        "TOOL_CALL_END": call,
        "TOOL_CALL_CHUNK": call,
        "TOOL_CALL_RESULT": {**call, **message, "content": "x"},
        "STATE_SNAPSHOT": {"snapshot": {}},
        "STATE_DELTA": {"delta": []},
        "MESSAGES_SNAPSHOT": {"messages": []},
        "ACTIVITY_SNAPSHOT": {**activity, "content": {}},
        "ACTIVITY_DELTA": {**activity, "patch": []},
        "SUBAGENT_STARTED": {**subagent, "name": "n"},
        "SUBAGENT_FINISHED": subagent,
        "SUBAGENT_ERROR": {**subagent, "message": "e"},
        "RAW": {"event": 1},
        "CUSTOM": {"name": "n", "value": 1},
    }
    written = [{"type": type.value, **fields.get(type.value, message)} for type in EventType]
    sent = steps(", ".join(json.dumps({"event": event}) for event in written)).events()
    assert len(written) == 31
    assert [event for event in written if event not in sent] == []


def test_unchecked_values_go_out_as_they_are(load):
    case = load("turns: [{bare: true, steps: [unchecked: {type: NEW, a: null}, unchecked: 7, raw: 'data: ${x} 5%']}]")
    assert case.post().content == b'data: {"type":"NEW","a":null}\n\ndata: 7\n\ndata: ${x} 5%'


def test_repeats_count_from_one(steps):
    assert steps("repeat: {times: 3, steps: [say: '${n};']}").text() == "1;2;3;"


def test_the_calls_of_a_list_are_interleaved(steps):
    events = steps("call: [{name: f, args: ab, chunks: 2, id: x}, {name: g, args: cd, chunks: 2, id: y}]").events()
    deltas = [(event["toolCallId"], event["delta"]) for event in events if "delta" in event]
    assert deltas == [("x", "a"), ("y", "c"), ("x", "b"), ("y", "d")]


def test_values_come_from_the_request(steps, trial):
    case = steps("say: '${input}|${threadId}|${runId}|${trialId}|${caseId}|${attempt}|${request.state.a.0}|$${kept}'")
    text = case.text(messages=[user('say "é"\n100%')], state={"a": [5]})
    assert text == f'say "é"\n100%|th|r|{trial}|mine|1|5|${{kept}}'


def test_a_value_that_stands_alone_keeps_its_type(steps):
    case = steps("state: {copy: '${request.state}'}, call: {name: f, args: {q: '${input}', n: '${attempt}'}}")
    _, state, _, args, *_ = case.events(state={"a": [1]}, messages=[user('a "b"')])
    assert state["snapshot"] == {"copy": {"a": [1]}}
    assert json.loads(args["delta"]) == {"q": 'a "b"', "n": 1}


def test_a_messages_snapshot_starts_with_the_request(steps):
    events = steps("messages: [{id: a, role: assistant, content: Hi}]").events(messages=[user("u")])
    assert [message["id"] for message in events[1]["messages"]] == ["u", "a"]


def test_ids_are_fresh_literal_or_reused(load):
    case = load("""
        turns:
          - steps: [say: {text: [], as: a}, say: {text: [], id: fixed}, call: {name: f, as: c}]
          - steps: [say: {text: [], as: a}, say: {text: [], id: fixed}, result: {for: c}]
    """)
    first, second = case.events(), case.events()
    assert (first[1]["messageId"], second[1]["messageId"]) == ("mine-1-a", "mine-2-a")
    assert first[3]["messageId"] == second[3]["messageId"] == "fixed"
    assert second[5]["toolCallId"] == first[5]["toolCallId"]


def test_a_step_can_carry_a_trace_event(steps):
    events = steps("{state: {}, trace: {kind: tool_started, operation: side}}").events()
    assert events[1]["metadata"]["fixture"].items() >= {"kind": "tool_started", "correlationId": "side"}.items()
