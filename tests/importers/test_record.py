import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from agui_fixture.cases.yamlfile import Document
from agui_fixture.cli.main import main
from tests.importers.captures import FINISH, PROTOBUF, START, run_input, sse


class Agent(BaseHTTPRequestHandler):
    """Sends RUN_STARTED, and the rest once the test lets it."""

    protocol_version = "HTTP/1.1"

    def do_POST(self):
        self.rfile.read(int(self.headers["content-length"]))
        self.server.seen.append((self.path, self.headers))
        self.send_response(200)
        self.send_header("content-type", PROTOBUF if "proto" in self.path else "text/event-stream")
        self.send_header("transfer-encoding", "chunked")
        self.send_header("set-cookie", "id=PRIVATE-cookie")
        self.end_headers()
        self.chunk(sse([START]))
        if self.server.go.wait(30) and "cut" not in self.path and "hang" not in self.path:
            self.chunk(sse([FINISH]))
            self.chunk("")
        elif "hang" in self.path:
            self.rfile.read()
        self.close_connection = True

    def chunk(self, text):
        text = text.replace("\n", "\r\n") if "crlf" in self.path else text
        self.wfile.write(b"%x\r\n%b\r\n" % (len(text), text.encode()))

    def log_message(self, *_):
        pass


@pytest.fixture
def agent():
    with ThreadingHTTPServer(("127.0.0.1", 0), Agent) as agent:
        agent.seen, agent.go, agent.url = [], threading.Event(), f"http://127.0.0.1:{agent.server_port}"
        threading.Thread(target=agent.serve_forever, args=(0.02,), daemon=True).start()
        yield agent
        agent.go.set()
        agent.shutdown()


@pytest.fixture
def http():
    with httpx.Client(trust_env=False, timeout=20) as client:
        yield client


def turns(recording):
    return Document.read(recording.path).data["turns"]


def test_it_streams_passes_credentials_and_saves_each_turn(agent, recorder, http, replay):
    recording = recorder(f"{agent.url}/api?key=PRIVATE-query")
    headers = {"authorization": "Bearer PRIVATE-bearer"}
    with http.stream("POST", recording.url, json=run_input("PRIVATE prompt"), headers=headers) as reply:
        lines = reply.iter_lines()
        assert "RUN_STARTED" in next(lines)  # The agent has not sent the rest yet.
        agent.go.set()
        assert "RUN_FINISHED" in "".join(lines)
    assert (agent.seen[0][0], agent.seen[0][1]["authorization"]) == ("/api?key=PRIVATE-query", headers["authorization"])
    assert any("wait" in step for step in turns(recording)[0]["steps"])
    assert replay(recording.path.read_text()) == [START, FINISH]

    http.cookies.clear()
    with pytest.raises(httpx.RemoteProtocolError):
        http.post(f"{recording.url}/cut", json=run_input())
    assert agent.seen[1][0] == "/api/cut?key=PRIVATE-query"
    assert "cookie" not in agent.seen[1][1]
    assert turns(recording)[1]["steps"][-1] == "drop"

    with http.stream("POST", f"{recording.url}/hang", json=run_input()) as reply:
        lines = reply.iter_lines()
        next(lines)
        recording.process.terminate()
        out, err = recording.process.communicate(timeout=20)
    assert (recording.process.returncode, err) == (0, "")
    assert turns(recording)[2]["abortable"]
    assert "PRIVATE" not in recording.path.read_text() + out


def test_crlf_is_recorded_and_protobuf_is_not(agent, recorder, http):
    agent.go.set()
    recording = recorder(agent.url)
    for path in ("proto", "crlf", "plain"):
        assert http.post(f"{recording.url}/{path}", json=run_input()).status_code == 200
    recording.process.terminate()
    assert "protobuf" in recording.process.communicate(timeout=20)[1]
    assert [turn.get("wire") for turn in turns(recording)] == [{"newline": "crlf"}, None]


def test_strangers_never_reach_the_upstream(agent, recorder, http):
    recording = recorder(f"{agent.url}/api")
    for headers in ({"origin": "https://site.example"}, {"host": "site.example"}):
        assert http.post(recording.url, json=run_input(), headers=headers).status_code == 403
    assert http.post(f"{recording.url}/%2e%2e/other", json=run_input()).status_code == 400
    assert agent.seen == []


def test_an_upstream_that_is_down_is_a_502_and_no_turn(recorder, http):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        recording = recorder(f"http://127.0.0.1:{unanswered.getsockname()[1]}")
        assert http.post(recording.url, json=run_input()).status_code == 502
    recording.process.terminate()
    assert recording.process.wait(20) == 1
    assert not recording.path.exists()


def test_misuse_is_refused_before_anything_is_recorded(agent, tmp_path, capsys):
    path = tmp_path / "mine.yaml"
    path.write_text("mine")
    for upstream, cause in ((agent.url, "--force"), ("agent", "http://")):
        assert main(["record", "--upstream", upstream, "-o", str(path), "--port=0"]) == 2
        assert cause in capsys.readouterr().err
    assert path.read_text() == "mine"
