import json

import pytest

from tests.importers.captures import CALL, FINISH, RESULT, START, entry, har, run_input, say, sse


@pytest.mark.parametrize("options", [[], ["--mask"]])
def test_nothing_private_reaches_the_file_or_the_terminal(options, imported):
    body = run_input(
        "PRIVATE prompt",
        context=[{"description": "d", "value": "PRIVATE context"}],
        forwardedProps={"a": "PRIVATE prop"},
    )
    state = {
        "apiKey": "PRIVATE",
        "messages": [{"type": "human", "content": "PRIVATE"}],
        "echo": "PRIVATE context, PRIVATE prop, PRIVATE-bearer, PRIVATE-cookie, PRIVATE-query, PRIVATE-login",
        "link": "https://me:PRIVATE@localhost/?access_token=PRIVATE",
    }
    events = [
        START | {"input": body},
        {
            "type": "MESSAGES_SNAPSHOT",
            "messages": [{"id": "s", "role": "system", "content": "PRIVATE"}, *body["messages"]],
        },
        {"type": "STATE_SNAPSHOT", "snapshot": state, "rawEvent": {"anything": "PRIVATE"}},
        {"type": "STATE_DELTA", "delta": [{"op": "add", "path": "/user/password", "value": "PRIVATE"}]},
        {"type": "RAW", "event": {"data": {"input": "PRIVATE"}}},
        *say("PRIVATE", role="user"),
        *say("You said PRIVATE p", "rompt"),
        CALL[0],
        *(CALL[1] | {"delta": delta} for delta in ('{"client_sec', 'ret": "PRIVATE', '", "n": 1}')),
        CALL[2],
        RESULT | {"content": json.dumps({"body": json.dumps({"token": "PRIVATE"})})},
        FINISH,
    ]
    headers = [("Authorization", "Bearer PRIVATE-bearer"), ("Cookie", "a=b; id=PRIVATE-cookie")]
    url = "http://me:PRIVATE-login@localhost/agent?k=PRIVATE-query"
    refusal = entry([], body, status=422, content={"text": json.dumps({"detail": [{"input": body}]})})
    case = imported(har(entry(events, body, url, headers), refusal), *options)
    assert case.code == 0
    assert "PRIVATE" not in case.text + case.out


def test_echoes_of_the_request_replay_as_the_live_request(imported, replay):
    snapshot = {"type": "MESSAGES_SNAPSHOT", "messages": run_input("old")["messages"]}
    case = imported(sse([START | {"input": run_input("old")}, snapshot, FINISH]))
    start, snapshot, _ = replay(case.text, run_input("new"))
    assert start["input"]["messages"] == snapshot["messages"] == run_input("new")["messages"]


def test_the_agents_output_is_kept_and_the_command_says_so(imported, replay):
    events = [
        START,
        *say("See https://localhost/?page=2"),
        {"type": "STATE_SNAPSHOT", "snapshot": {"tokens": 7}},
        FINISH,
    ]
    case = imported(sse(events))
    assert replay(case.text) == events
    assert "own output is kept" in case.out


def test_mask_keeps_the_shape(imported, replay):
    state = {"type": "STATE_SNAPSHOT", "snapshot": {"name": "Ada", "age": 36, "ok": True, "status": "running"}}
    events = replay(imported(sse([START, *say("Hi A", "da!"), *CALL, RESULT, state, FINISH]), "--mask").text)
    assert events[1:6] == [*say("xx x", "xx!"), CALL[0]]
    assert json.loads(events[6]["delta"]) == {"city": "xxxxxx"}
    assert json.loads(events[8]["content"]) == {"seat": 0}
    assert events[9]["snapshot"] == {"name": "xxx", "age": 0, "ok": True, "status": "running"}


def test_another_trials_trace_events_are_dropped(imported):
    case = imported(sse([START, FINISH | {"metadata": {"fixture": {"kind": "tool_failed"}, "cost": 1}}]))
    assert case.data["turns"][0]["steps"][1]["event"]["metadata"] == {"cost": 1}
