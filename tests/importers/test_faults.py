"""A capture's fault is kept, and what a source lost never becomes a fault."""

import json

import pytest

from tests.importers.captures import (
    CALL,
    FINISH,
    PROTOBUF,
    RUN,
    START,
    entry,
    har,
    inspector,
    run_input,
    say,
    sse,
)

CRLF = sse(RUN).replace("\n", "\r\n")
CUT = "[Truncated depth]"


def streamed(text):
    return har(entry([], content={"mimeType": "text/event-stream", "text": text}))


def test_the_real_client_takes_the_case_as_it_took_the_capture(imported, upload, server, http_agent):
    interrupted = FINISH | {"outcome": {"type": "interrupt", "interrupts": [CUT]}}
    calls = [{"id": "a", "role": "assistant", "toolCalls": [CUT]}]
    lossy = [
        START | {"input": run_input(messages=calls)},
        *(event | {"subagentRunId": "helper"} for event in say("Hi")),
        {"type": "MESSAGES_SNAPSHOT", "messages": calls},
        interrupted,
    ]
    captures = [
        (CRLF, False),
        (streamed(CRLF), False),
        (sse(RUN).replace("\n\n", "\n", 1), False),
        (f"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n\r\n{sse(RUN)}", True),
        (f"It hangs:\r\n```\r\n{CRLF}```", True),
        (f"It fails:\n```\n{sse(RUN)}data: [DONE]\n```", False),
        (sse([*say("a", "b")[2:], *CALL[1:2], {"type": "STEP_FINISHED", "stepName": "s"}]), True),
        (streamed(sse(RUN[1:])), False),
        (json.dumps(inspector(lossy)), True),
    ]
    jobs = [{"url": server.url + upload(imported(text, "--force").text)[1]} for text, _ in captures]
    assert [stream["accepted"] for [stream] in http_agent(jobs)] == [accepted for _, accepted in captures]


def test_a_crlf_case_expects_nothing_that_the_client_cannot_read(imported):
    case = imported(CRLF)
    assert "ends its lines in CRLF" in case.out
    assert case.data["expect"]["trace"] == [["request_received"]]
    assert "request_received" in case.data["expect"]["ignore"]
    assert "error" in case.data["expect"]["ui"]["status"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"mimeType": PROTOBUF, "encoding": "base64", "text": "AAAAAmIA"}, "protobuf"),
        ({"mimeType": "application/json", "text": '{"joinToken": "x", "realtime": {}}'}, "WebSocket"),
    ],
)
def test_a_run_that_cannot_be_read_is_refused_or_left_out(content, cause, imported):
    alone = imported(har(entry([], content=content)))
    assert (alone.code, cause in alone.err) == (2, True)
    among = imported(har(entry([], content=content), entry(RUN)))
    assert (len(among.data["turns"]), cause in among.out) == (1, True)


def test_a_cut_request_is_noted_and_what_is_left_of_it_is_used(imported):
    body = run_input("PRIVATE prompt", tools=[{"name": "book"}])
    entries = [
        entry(RUN, {"method": "agent/connect", "body": body}),
        entry([], body, status=413, content={}),
        entry([START, *say("You said PRIVATE prompt"), FINISH], body),
    ]
    for each in entries:
        each["request"]["postData"]["text"] = each["request"]["postData"]["text"][:-9]
    case = imported(har(*entries))
    assert [turn.get("http", {}).get("status") for turn in case.data["turns"]] == [413, None]
    assert "log.entries[2]: the request's body is cut short" in case.out
    assert "PRIVATE" not in case.text


def test_the_inspectors_losses_are_named(imported):
    events = [
        START,
        *(event | {"subagentRunId": "helper"} for event in say("Hi")),
        {"type": "MESSAGES_SNAPSHOT", "messages": [{"id": "a", "role": "assistant", "toolCalls": [CUT]}]},
        FINISH | {"outcome": {"type": "interrupt", "interrupts": [CUT]}},
    ]
    case = imported(json.dumps(inspector(events)))
    assert case.data["expect"]["ui"] == {"status": ["awaiting_approval"]}
    for note in ("[0]: the Inspector cut the interrupts", "[1]: the Inspector cut off a part", "SUBAGENT events"):
        assert note in case.out
