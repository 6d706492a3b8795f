"""The channel on the wire."""

import socket
import subprocess
import sys

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from agui_fixture.client import Client
from agui_fixture.protocol.channel import id_of
from tests.channel.support import address, ask, joined, names, runtime
from tests.importers.captures import run_input
from tests.stepping.support import step_to


def row(server, trial):
    return server.http.get("/results", params={"trial": trial}).json()["results"][0]


def test_info_names_this_server_and_never_the_apps_own_host(server, trial):
    own = {"mode": "intelligence", "intelligence": {"wsUrl": "ws://realtime.invalid"}, "agents": {"default": {}}}
    path = f"/trials/{trial}/agent-ui-debug-fixture/text-reply/info"

    server.http.put(f"/trials/{trial}", json={"info": own})
    followed = server.http.get(path).json()
    server.http.put(f"/trials/{trial}", json={"info": own, "transport": "sse"})
    forced = server.http.get(path).json()

    assert followed["mode"] == "intelligence"
    assert followed["intelligence"] == {"wsUrl": f"{server.url.replace('http', 'ws')}/channel"}
    assert (forced["mode"], "intelligence" in forced) == ("sse", False)


def test_connect_replays_after_the_cursor_and_follows_a_run_until_it_is_stopped(server, trial):
    url = runtime(server, trial, "stop-mid-stream")
    assert ask(server, url, "connect").status_code == 204
    with joined(ask(server, url).json()) as run:
        [_, (_, start)] = run.until("TEXT_MESSAGE_START")
        run.until("TEXT_MESSAGE_CONTENT")

    credentials = ask(server, url, "connect").json()
    with joined(credentials, stream_mode="connect", last_seen_event_id=id_of(start)) as follower:
        replayed = follower.until("replay_complete")
        follower.push("stop_run", {"run_id": credentials["runId"]})
        followed = follower.until("stream_idle")

    assert set(names(replayed)) == {"TEXT_MESSAGE_CONTENT", "replay_complete"}
    assert names(followed) == ["TEXT_MESSAGE_END", "RUN_FINISHED", "stream_idle"]
    assert followed[-1][1] == {"latestEventId": id_of(followed[-2][1])}


@pytest.mark.parametrize(("case", "repeats"), [("socket-drops", False), ("rejoin-repeats", True)])
def test_a_rejoin_goes_on_or_repeats_events_with_their_ids(server, trial, case, repeats):
    credentials, before = ask(server, runtime(server, trial, case)).json(), []
    with joined(credentials) as first, pytest.raises(ConnectionClosed):
        while True:
            before.append(first.next())
    with joined(credentials) as second:
        after = second.until("RUN_FINISHED")

    assert names(before)[0] == "RUN_STARTED"
    assert after[:-3] == (before if repeats else [])
    assert names(after[-3:]) == ["TEXT_MESSAGE_CONTENT", "TEXT_MESSAGE_END", "RUN_FINISHED"]


def test_an_agent_that_breaks_off_is_repaired_as_by_the_runtime(server, trial):
    with joined(ask(server, runtime(server, trial, "closed-mid-text")).json()) as run:
        pushes = run.until("RUN_ERROR")

    assert names(pushes[-2:]) == ["TEXT_MESSAGE_END", "RUN_ERROR"]
    assert pushes[-1][1]["code"] == "INCOMPLETE_STREAM"


def test_a_run_that_belongs_to_no_case_comes_over_the_channel_too(server, trial):
    with joined(ask(server, runtime(server, trial, "auto")).json()) as run:
        assert "Send the name of a case" in run.until("TEXT_MESSAGE_CONTENT")[-1][1]["delta"]


def test_step_mode_holds_each_event(server, trial):
    url, stepped = runtime(server, trial, "text-reply"), Client(server.url).trial(trial)
    stepped.step("hold")
    with joined(ask(server, url).json()) as run:
        step_to(stepped, "TEXT_MESSAGE_CONTENT")
        assert names(run.until("TEXT_MESSAGE_START")) == ["RUN_STARTED", "TEXT_MESSAGE_START"]
        run.push("heartbeat", {})
        assert run.next()[0] == "phx_reply"


def test_a_stranger_and_an_unknown_token_are_refused(server, trial):
    credentials = ask(server, runtime(server, trial, "text-reply")).json()
    port = int(server.url.rpartition(":")[2])
    other_host = address(credentials).replace("127.0.0.1", "rebound.invalid")

    for url, origin in [
        (address(credentials), "https://stranger.invalid"),
        (other_host, None),
        (address(credentials | {"joinToken": "guessed"}), None),
    ]:
        # The name is only a header: the connection is to this test's own server.
        with socket.create_connection(("127.0.0.1", port)) as own, pytest.raises(InvalidStatus, match="403"):
            connect(url, sock=own, origin=origin, proxy=None)
    with connect(address(credentials), origin="http://localhost:3000", proxy=None) as admitted:
        admitted.send("not a message")
        with pytest.raises(ConnectionClosed, match="joinRef"):
            admitted.recv(timeout=30)


@pytest.mark.parametrize(
    ("case", "transport", "route", "cause"),
    [
        ("socket-drops", "sse", "/agent/default/run", "needs CopilotKit's Intelligence channel"),
        ("sse-crlf", "intelligence", "/agent/default/run", "bytes of an SSE stream"),
        ("late-event-after-finish", "intelligence", "/agent/default/run", "second run"),
        ("text-reply", "intelligence", "", "plain AG-UI"),
    ],
)
def test_a_case_on_the_wrong_transport_does_not_apply(server, trial, case, transport, route, cause):
    server.http.put(f"/trials/{trial}", json={"transport": transport})
    reply = server.http.post(f"/trials/{trial}/agent-ui-debug-fixture/{case}{route}", json=run_input())

    [finding] = row(server, trial)["findings"]
    assert (reply.status_code, finding["code"]) == (409, "does-not-apply")
    assert cause in finding["message"]


@pytest.mark.parametrize("steps", ["[say: Hi, socket: refuse]", "[socket: refuse-join, say: Hi]", "[socket: flaky]"])
def test_a_misplaced_fault_is_refused(server, trial, steps):
    reply = server.http.put(f"/trials/{trial}/cases/own", content=f"plays_only: true\nturns: [steps: {steps}]")
    assert (reply.status_code, "refuse" in reply.json()["message"]) == (422, True)


def test_a_server_starts_without_the_websocket_library():
    script = """
import sys, urllib.request
from agui_fixture.server.run import running
with running() as url:
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url + "/agent-ui-debug-fixture/text-reply")
sys.exit("websockets" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=120).returncode == 0
