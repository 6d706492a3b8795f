"""Relay gives what the real CopilotKit runtime gives, for the streams of the built-in cases."""

import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from agui_fixture.cases.catalogue import Catalogue
from agui_fixture.protocol import sse
from agui_fixture.protocol.runtime import Relay

CATALOGUE = Catalogue()
# These wait for seconds, or for a browser that reports a checkpoint.
SLOW = set(CATALOGUE.select([], ["slow"]))
CASES = [
    *(id for id in CATALOGUE.select([], ["errors", "transport", "protocol"]) if id not in SLOW),
    "text-chunks",
    "tool-failure",
]
CASES = [id for id in CASES if CATALOGUE.get(id).case.turns]
STARTED = {"type": "RUN_STARTED", "threadId": "t", "runId": "r"}


def request(thread):
    messages = [{"id": "u", "role": "user", "content": "Hello"}]
    return {"threadId": thread, "runId": "r", "messages": messages, "tools": [], "context": [], "state": {}}


def relayed(http, path, body):
    """Reads the agent's own answer, and gives it to a Relay."""
    received, cause = b"", "closed"
    with http.stream("POST", path, json=body) as reply:
        try:
            for chunk in reply.iter_bytes():
                received += chunk
        except httpx.RemoteProtocolError:
            cause = "dropped"
    if reply.is_error:
        return Relay().end((reply.status_code, received.decode()))
    if b"\r\n" in received:
        return Relay().end("unreadable")
    relay = Relay()
    return [*(passed for event in sse.decode(received) for passed in relay.take(event)), *relay.end(cause)]


def comparable(events, trial):
    """The events without `input`, and without the words of a refused event, which are the client's own."""
    events = json.loads(json.dumps(events).replace(trial, "trial"))
    last = events[-1]
    if last.get("code") == "INCOMPLETE_STREAM" and not last["message"].startswith(("HTTP", "Run ended", "terminated")):
        del last["message"]
        for event in events:
            if event.get("messageId", "").endswith("-result") and "missing_terminal_event" in event["content"]:
                event["content"] = json.loads(event["content"]) | {"message": ""}
    return [{name: value for name, value in event.items() if name != "input"} for event in events]


@pytest.fixture(scope="module")
def played(server, runtime_url):
    def both(case):
        ours, real = (f"relay-{side}-{case}" for side in ("ours", "real"))
        url = runtime_url(f"/trials/{real}/agent-ui-debug-fixture/{case}/agent/default/run")
        from_real = list(sse.decode(server.http.post(url, json=request(real)).content))
        from_ours = relayed(server.http, f"/trials/{ours}/agent-ui-debug-fixture/{case}", request(ours))
        return comparable(from_ours, ours), comparable(from_real, real)

    with ThreadPoolExecutor(8) as pool:
        return dict(zip(CASES, pool.map(both, CASES), strict=True))


@pytest.mark.parametrize("case", CASES)
def test_relay_passes_on_what_the_real_runtime_does(played, case):
    ours, real = played[case]

    assert ours == real


def test_an_intact_event_is_the_same_object():
    event = {**STARTED, "metadata": {"fixture": {"kind": "request_received"}}}

    [passed] = Relay().take(event)

    assert passed is event


def test_nothing_follows_a_repair():
    relay = Relay()
    relay.take(STARTED)
    assert not relay.over

    assert [event["code"] for event in relay.take(STARTED)] == ["INCOMPLETE_STREAM"]
    assert relay.over
    assert relay.take({"type": "RUN_ERROR", "message": "late"}) == relay.end("dropped") == []
