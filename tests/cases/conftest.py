import json
import socket
from textwrap import dedent
from urllib.parse import urlsplit

import pytest

from agui_fixture.cli.main import main


def events_of(text):
    return [json.loads(line.removeprefix("data:")) for line in text.split("\n") if line.startswith("data:")]


def user(text):
    return {"id": text, "role": "user", "content": text}


class Played:
    """One trial of one case, over HTTP."""

    def __init__(self, server, trial, case):
        self.server, self.http, self.trial, self.case = server, server.http, trial, case
        self.path = f"/trials/{trial}/agent-ui-debug-fixture/{case}"

    def post(self, **body):
        return self.http.post(self.path, json={"threadId": "th", "runId": "r", **body})

    def events(self, **body):
        reply = self.post(**body)
        assert reply.status_code == 200, reply.text
        return events_of(reply.text)

    def types(self, **body):
        return [event["type"] for event in self.events(**body)]

    def text(self, **body):
        return "".join(event["delta"] for event in self.events(**body) if event["type"] == "TEXT_MESSAGE_CONTENT")

    def stream(self, **body):
        return self.http.stream("POST", self.path, json={"threadId": "th", "runId": "r", **body})

    def writes(self):
        """The chunks of the response as the server wrote them, and whether it ended in good order."""
        address, body = urlsplit(self.server.url), b'{"threadId":"th","runId":"r"}'
        with socket.create_connection((address.hostname, address.port), timeout=30) as connection:
            head = f"POST {self.path} HTTP/1.1\r\nhost: {address.netloc}\r\ncontent-length: {len(body)}\r\n\r\n"
            connection.sendall(head.encode() + body)
            with connection.makefile("rb") as reply:
                while reply.readline().strip():
                    pass
                chunks = []
                while line := reply.readline():
                    if not (size := int(line, 16)):
                        return chunks, True
                    chunks.append(reply.read(size + 2)[:-2])
                return chunks, False

    def report(self, *observations):
        marked = [{"runId": self.trial, "caseId": self.case, **observation} for observation in observations]
        assert self.http.post("/observations", json=marked).is_success

    def relay(self, events):
        self.report(*(event["metadata"]["fixture"] for event in events if "fixture" in event.get("metadata", {})))

    def row(self):
        [row] = self.http.get("/results", params={"trial": self.trial, "case": self.case}).json()["results"]
        return row


@pytest.fixture
def load(server, trial):
    """Gives the trial a case. One that names no expectation only plays."""

    def put(source):
        source = dedent(source)
        if "expect:" not in source and "extends:" not in source:
            source += "\nplays_only: true\n"
        reply = server.http.put(f"/trials/{trial}/cases/mine", content=source)
        assert reply.status_code == 201, reply.text
        return Played(server, trial, "mine")

    return put


@pytest.fixture
def steps(load):
    """A case of one turn, with these steps in YAML's flow style."""
    return lambda steps, more="": load(f"turns: [{{steps: [{steps}]}}]\n{more}")


@pytest.fixture
def validate(tmp_path, monkeypatch, capsys):
    """The exit status and the lines that `agui-fixture validate` prints for a file."""
    monkeypatch.chdir(tmp_path)

    def run(source):
        (tmp_path / "mine.yaml").write_bytes(source if isinstance(source, bytes) else dedent(source).lstrip().encode())
        status = main(["validate", "mine.yaml"])
        return status, capsys.readouterr().out.splitlines()

    return run
