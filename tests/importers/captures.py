"""Builds small captures in every format."""

import json

PROTOBUF = "application/vnd.ag-ui.event+proto"
START = {"type": "RUN_STARTED", "threadId": "old-thread", "runId": "old-run"}
FINISH = {"type": "RUN_FINISHED", "threadId": "old-thread", "runId": "old-run"}
ERROR = {"type": "RUN_ERROR", "message": "No seats"}
CALL = [
    {"type": "TOOL_CALL_START", "toolCallId": "c", "toolCallName": "book"},
    {"type": "TOOL_CALL_ARGS", "toolCallId": "c", "delta": '{"city": "Zürich"}'},
    {"type": "TOOL_CALL_END", "toolCallId": "c"},
]
RESULT = {"type": "TOOL_CALL_RESULT", "messageId": "r", "toolCallId": "c", "content": '{"seat": 12}'}
ASK = {**FINISH, "outcome": {"type": "interrupt", "interrupts": [{"id": "i", "reason": "confirmation"}]}}
RUN = [START, *CALL, RESULT, FINISH]


def say(*deltas, role="assistant"):
    return [
        {"type": "TEXT_MESSAGE_START", "messageId": role, "role": role},
        *({"type": "TEXT_MESSAGE_CONTENT", "messageId": role, "delta": delta} for delta in deltas),
        {"type": "TEXT_MESSAGE_END", "messageId": role},
    ]


def run_input(prompt="Book it", **more):
    messages = [{"id": "u", "role": "user", "content": prompt}]
    return {"threadId": "old-thread", "runId": "old-run", "messages": messages, **more}


def sse(events):
    return "".join(f"data: {json.dumps(event)}\n\n" for event in events)


def entry(events, body=None, url="http://localhost/agent", headers=(), **response):
    content = {"mimeType": "text/event-stream; charset=utf-8", "text": sse(events)}
    return {
        "request": {
            "method": "POST",
            "url": url,
            "headers": [{"name": name, "value": value} for name, value in headers],
            "postData": {"text": json.dumps(body or run_input())},
        },
        "response": {"status": 200, "content": content, **response},
    }


def har(*entries):
    return json.dumps({"log": {"entries": entries}}, indent=1)


def inspector(events, agent="default"):
    rows = [
        {"id": f"{agent}:{n}", "agentId": agent, "type": event["type"], "timestamp": 5, "payload": event}
        for n, event in enumerate(events, 8)
    ]
    return rows[::-1]


FORMATS = {
    "sse": sse,
    "jsonl": lambda events: "".join(f"{json.dumps(event)}\n" for event in events),
    "array": lambda events: json.dumps(events, indent=1),
    "har": lambda events: har(entry(events)),
    "aimock-config": lambda events: json.dumps({"agui": {"fixtures": [{"match": {}, "events": events}]}}, indent=1),
    "aimock-recording": lambda events: json.dumps({"fixtures": [{"match": {}, "events": events}]}, indent=1),
    "inspector": lambda events: json.dumps(inspector(events), indent=1),
    "conformance": lambda events: json.dumps({"name": "n", "stream": events, "expect": {}}, indent=1),
}
