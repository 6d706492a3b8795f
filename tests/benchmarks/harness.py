"""Starts servers on one core, and loads them from the other. Linux only."""

import http.client
import json
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

HERE = Path(__file__).parent
COMMAND = str(Path(sys.executable).with_name("agui-fixture"))
BASE = "/agent-ui-debug-fixture"
SERVER_CORE, CLIENT_CORE = sorted(os.sched_getaffinity(0))[:2]


def fixture(*options):
    return lambda port: [COMMAND, "serve", "--port", str(port), *map(str, options)]


def bare(name):
    app = f"tests.benchmarks.bare_{name}:app"
    return lambda port: [sys.executable, "-m", "uvicorn", app, "--port", str(port), "--no-access-log"]


def request(port, method, path, body=None):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
    connection.request(method, path, body if isinstance(body, str | None) else json.dumps(body))
    reply = connection.getresponse()
    content = reply.read()
    connection.close()
    assert reply.status < 300, (path, reply.status, content[:300])
    return content


@contextmanager
def serving(command, first=("GET", "/health")):
    """Gives the server's port and pid, and the seconds from its start to its answer to `first`."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    started = time.perf_counter()
    pinned = ["taskset", "-c", str(SERVER_CORE), *command(port)]
    with subprocess.Popen(pinned, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while True:
                assert process.poll() is None and time.perf_counter() - started < 30, f"{pinned} did not start"
                try:
                    request(port, *first)
                    break
                except ConnectionError:
                    time.sleep(0.002)
            yield SimpleNamespace(port=port, pid=process.pid, startup=time.perf_counter() - started)
        finally:
            process.terminate()


def megabytes(pid, field="VmHWM"):
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def wrk(port, path, seconds):
    """Posts a run with a new thread, and so a new trial, each time. Gives the count and the rate."""
    command = ["wrk", "-t1", "-c32", f"-d{seconds}s", "--timeout", "20s", "-s", HERE / "new_trial.lua"]
    pinned = ["taskset", "-c", str(CLIENT_CORE), *command, f"http://127.0.0.1:{port}{path}"]
    output = subprocess.run(pinned, capture_output=True, text=True, check=True).stdout
    assert "Non-2xx" not in output and "Socket errors" not in output, output
    return int(re.search(r"(\d+) requests in", output)[1]), float(re.search(r"Requests/sec:\s*([\d.]+)", output)[1])


def text_case(words, pace="0s"):
    """A case of `words` + 4 events."""
    text = " ".join(f"word{number}" for number in range(words))
    return json.dumps(
        {"turns": [{"steps": [{"say": {"text": text, "pace": pace}}]}], "expect": {"ui": {"status": "idle"}}}
    )


def tool_case(tools, words=5, **more):
    """A case that calls each of these tools, and ends on a reply whose last word is "Done"."""
    result = {"result": {"content": {"found": 2}}}
    steps = [step for tool in tools for step in ({"call": {"name": tool, "args": {"query": "taxi"}}}, result)]
    steps.append({"say": " ".join([*(f"word{number}" for number in range(words - 1)), "Done"])})
    return json.dumps({"turns": [{"steps": steps}], "expect": {"laws": True}, **more})


def best(action, rounds=5):
    """The shortest of several timings, in seconds."""
    times = []
    for _ in range(rounds):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return min(times)
