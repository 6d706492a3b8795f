"""`serve` and `cases`, as processes."""

import json
import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
import pytest

from tests.reporting import Frontend, frames

COMMAND = [sys.executable, "-m", "agui_fixture"]
FLOOD = {"plays_only": True, "turns": [{"steps": [{"repeat": {"times": 200, "steps": [{"comment": "x" * 100_000}]}}]}]}
HANGING = {"plays_only": True, "turns": [{"steps": ["hang"]}]}


@contextmanager
def serving(*options):
    """Gives the process, its URL and the URL of the curl line that it printed."""
    command = [*COMMAND, "serve", "--port", "0", *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            preview = next(match[1] for line in process.stdout if (match := re.search(r"curl (\S+)", line)))
            yield process, preview.partition("/agent-ui")[0], preview
        finally:
            process.kill()


def raw_request(url, request):
    connection = socket.create_connection(("127.0.0.1", urlsplit(url).port))
    connection.sendall(request.encode())
    return connection


def test_the_printed_curl_line_previews_and_records_nothing():
    with serving("--case", "approval-required") as (_, url, preview):
        assert url.startswith("http://127.0.0.1:")
        assert frames(httpx.get(preview).text)[-1]["outcome"]["type"] == "interrupt"
        rows = httpx.get(f"{url}/results").json()["results"]
    assert [(row["caseId"], row["verdict"]) for row in rows] == [("approval-required", "not-run")]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_whatever_is_open_and_writes_the_reports(number, tmp_path):
    with serving("--report", tmp_path) as (process, url, _), httpx.Client(base_url=url) as http:
        Frontend(http, "t").play()
        for id, case in (("flood", FLOOD), ("hanging", HANGING)):
            assert http.put(f"/trials/t/cases/{id}", json=case).status_code == 201
        post = "POST /trials/t/agent-ui-debug-fixture/{} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n"
        with (
            raw_request(url, post.format("tool-failure", 99)),  # Never sends its body.
            raw_request(url, "GET /results?trial=none&wait=300 HTTP/1.1\r\nHost: localhost\r\n\r\n"),
            raw_request(url, post.format("flood", 0)) as never_reads,
            raw_request(url, post.format("hanging", 0)) as hanging,
        ):
            assert never_reads.recv(12) == hanging.recv(12) == b"HTTP/1.1 200"
            process.send_signal(number)
            assert process.wait(20) == 0
        assert process.stderr.read() == ""
    (saved,) = tmp_path.glob("*.json")
    assert json.loads(saved.read_text())["results"][0]["verdict"] == "pass"


def test_a_busy_port_is_one_line(server):
    port = str(urlsplit(server.url).port)
    done = subprocess.run([*COMMAND, "serve", "--port", port], capture_output=True, text=True, timeout=30)
    assert done.returncode == 2
    assert re.fullmatch(rf"agui-fixture: Cannot listen on 127.0.0.1:{port}: .*in use.*--port.*\n", done.stderr)


def test_cases_lists_a_suite():
    done = subprocess.run([*COMMAND, "cases", "--suite", "core"], capture_output=True, text=True, check=True)
    ids = [line.split()[0] for line in done.stdout.splitlines()[1:]]
    assert ids == ["approval-required", "retry-after-failure", "tool-failure"]
