"""A bare client of the channel, over a real socket."""

import json
from contextlib import contextmanager

from websockets.sync.client import connect

from tests.importers.captures import run_input


def runtime(server, trial, case):
    """Puts the trial on the channel, and gives the case's runtime URL."""
    server.http.put(f"/trials/{trial}", json={"transport": "intelligence"}).raise_for_status()
    return f"{server.url}/trials/{trial}/agent-ui-debug-fixture/{case}"


def ask(server, url, route="run", **fields):
    return server.http.post(f"{url}/agent/default/{route}", json=run_input() | fields)


def address(credentials):
    return f"{credentials['realtime']['clientUrl']}/websocket?join_token={credentials['joinToken']}&vsn=2.0.0"


class Channel:
    def __init__(self, socket, topic):
        self.socket, self.topic = socket, topic

    def push(self, event, payload):
        self.socket.send(json.dumps(["1", "1", self.topic, event, payload]))

    def next(self):
        return json.loads(self.socket.recv(timeout=30))[3:]

    def until(self, last):
        """The pushes up to one with this name or event type. A reply is left out."""
        pushes = []
        while not (pushes and last in (pushes[-1][0], pushes[-1][1].get("type"))):
            pushes += [push for push in [self.next()] if push[0] != "phx_reply"]
        return pushes


@contextmanager
def joined(credentials, **params):
    with connect(address(credentials), proxy=None) as socket:
        channel = Channel(socket, credentials["realtime"]["topic"])
        channel.push("phx_join", params or {"stream_mode": "run", "run_id": credentials["runId"]})
        channel.status = channel.next()[1]["status"]
        yield channel


def names(pushes):
    return [payload["type"] if event == "ag_ui_event" else event for event, payload in pushes]
