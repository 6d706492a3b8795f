"""`import` and `record` read a run from the channel's messages."""

import json

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from agui_fixture.cases.yamlfile import Document
from tests.channel.support import address, ask, joined, names, runtime
from tests.importers.captures import FINISH, START, run_input

TOKEN = "PRIVATE-join-token"
SAID = {"type": "TEXT_MESSAGE_CHUNK", "messageId": "m", "delta": "Hi"}


def socket(*numbered, status="ok"):
    """An entry as DevTools saves it. The events have what CopilotKit's runtime adds to them."""
    routing = {"threadId": START["threadId"], "runId": START["runId"], "thread_id": "t", "run_id": "r"}
    frames = [("send", "1", "phx_join", {}), ("receive", "1", "phx_reply", {"status": status})]
    for number, event in numbered:
        metadata = {"cpki_event_id": f"e{number}", "cpki_event_seq": number}
        frames.append(("receive", None, "ag_ui_event", {**routing, **event, "metadata": metadata}))
    messages = [
        {"type": way, "time": 1.7e9 + place / 4, "opcode": 1, "data": json.dumps(["1", ref, "thread:t", name, payload])}
        for place, (way, ref, name, payload) in enumerate(frames)
    ]
    request = {"method": "GET", "url": f"wss://realtime.invalid/client/websocket?join_token={TOKEN}&vsn=2.0.0"}
    return {"request": request, "response": {"status": 101}, "_webSocketMessages": messages}


def har(*sockets):
    post = {"method": "POST", "url": "https://app.invalid/agent/a/run", "postData": {"text": json.dumps(run_input())}}
    content = {"mimeType": "application/json", "text": json.dumps({"joinToken": TOKEN, "realtime": {}})}
    return json.dumps(
        {"log": {"entries": [{"request": post, "response": {"status": 200, "content": content}}, *sockets]}}
    )


def outline(turn):
    return [step.get("socket") or step["event"]["type"] for step in turn["steps"] if "wait" not in step]


def test_a_good_run_becomes_a_case_that_expects_success(imported):
    made = imported(har(socket(*enumerate([START, SAID, FINISH]))))

    ids, wait = {"threadId": "${threadId}", "runId": "${runId}"}, {"wait": "250ms"}
    start, said, finish = ({"event": event} for event in (START | ids, SAID, FINISH | ids))
    assert made.data["turns"][0]["steps"] == [start, wait, said, wait, finish]
    assert made.data["expect"]["ui"] == {"status": ["completed", "idle"]}
    assert TOKEN not in made.text


@pytest.mark.parametrize(
    ("sockets", "steps"),
    [
        ([socket((0, START)), socket((1, FINISH))], ["RUN_STARTED", "drop", "RUN_FINISHED"]),
        ([socket((0, START)), socket((0, START), (1, FINISH))], ["RUN_STARTED", "repeat", "RUN_FINISHED"]),
        ([socket(status="error")], ["refuse-join"]),
        ([socket() | {"response": {"status": 403}, "_webSocketMessages": []}] * 2, ["refuse"]),
    ],
)
def test_a_fault_of_the_channel_is_kept(imported, sockets, steps):
    assert outline(imported(har(*sockets)).data["turns"][0]) == steps


def test_a_socket_that_was_saved_without_its_messages_makes_no_case(imported):
    made = imported(har(socket() | {"_webSocketMessages": []}))
    assert (made.text, "messages are not in the file" in made.err) == (None, True)


def test_record_passes_the_socket_on_and_saves_a_case_that_plays_the_same(server, trial, recorder):
    def play(url):
        credentials, pushes = ask(server, url).json(), []
        with joined(credentials) as first, pytest.raises(ConnectionClosed):
            while True:
                pushes.append(first.next())
        with joined(credentials) as second:
            return credentials, names(pushes), names(second.until("RUN_FINISHED"))

    recording = recorder(runtime(server, trial, "socket-drops"))
    credentials, *recorded = play(recording.url)

    assert credentials["realtime"]["clientUrl"] == f"{recording.url.replace('http', 'ws')}/channel"
    assert outline(Document.read(recording.path).data["turns"][0]) == [*recorded[0], "drop", *recorded[1]]
    url = runtime(server, f"{trial}-again", "recorded")
    server.http.put(f"/trials/{trial}-again/cases/recorded", content=recording.path.read_bytes()).raise_for_status()
    assert list(play(url)[1:]) == recorded
    for token, origin in [("guessed", None), (credentials["joinToken"], "https://stranger.invalid")]:
        with pytest.raises(InvalidStatus, match="403"):
            connect(address(credentials | {"joinToken": token}), origin=origin, proxy=None)
