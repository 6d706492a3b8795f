"""Load, vanishing clients, limits and generated requests."""

import gc
import random
import socket
import subprocess
import sys
import time
from asyncio import Task
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest

from agui_fixture import limits
from agui_fixture.client import Client
from agui_fixture.engine.journal import Run
from agui_fixture.server.run import running
from agui_fixture.server.service import Waiter
from tests.benchmarks.harness import BASE, request
from tests.cli.test_serve import serving
from tests.reporting import CORRECT, DONE, TURNS, Frontend, ui

HANGING = {"turns": [{"steps": ["hang"]}], "expect": {"requests": {"run": {"min": 1}}}}


def test_a_thousand_trials_two_hundred_at_once_each_get_their_own_verdict():
    chance = random.Random(1)
    plans = {f"t{n}": (chance.choice(list(CORRECT)), chance.random() < 0.2) for n in range(1000)}

    with serving() as (_, url, _):
        port = urlsplit(url).port

        def play(trial):
            case, broken = plans[trial]
            for _ in range(TURNS[case]):
                assert f'"runId":"{trial}"'.encode() in request(port, "POST", f"/trials/{trial}{BASE}/{case}")
            reports = [*CORRECT[case], ui("running") if broken else DONE, DONE]
            body = [{"runId": trial, "caseId": case, "seq": seq, **each} for seq, each in enumerate(reports)]
            for half in (body[3:], body[:3]):
                request(port, "POST", "/observations", half)

        with ThreadPoolExecutor(200) as pool:
            list(pool.map(play, plans))
        rows = Client(url).results()["results"]

    assert {row["runId"]: (row["caseId"], row["verdict"]) for row in rows} == {
        trial: (case, "fail" if broken else "pass") for trial, (case, broken) in plans.items()
    }
    assert all(row["observed"] == row["expected"] for row in rows)


def alive():
    gc.collect()
    objects = gc.get_objects()
    tasks = [each.get_coro().__name__ for each in objects if type(each) is Task and not each.done()]
    shared = tasks.count("_poll_for_shutdown")  # sse-starlette keeps one of these for the event loop.
    return len(tasks) - shared + sum(type(each) in (Waiter, Run) for each in objects)


def test_clients_that_vanish_leave_no_task_waiter_or_run_behind(start):
    http = start()
    http.put("/trials/t/cases/hanging", json=HANGING)
    before = alive()
    run = f"POST /trials/t{BASE}/hanging HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"
    poll = "GET /results?trial=%d&wait=300 HTTP/1.1\r\nHost: localhost\r\n\r\n"
    connections = []
    for number in range(20):
        for text in (run % 9, poll % number, run % 0):
            connections.append(socket.create_connection(("127.0.0.1", http.base_url.port)))
            connections[-1].sendall(text.encode())
        assert connections[-1].recv(12) == b"HTTP/1.1 200"
    assert alive() >= before + 60

    for connection in connections:
        connection.close()
    http.delete("/results")
    deadline = time.monotonic() + 30
    while alive() > before:
        assert time.monotonic() < deadline


def test_a_turn_submitted_twice_at_once_is_a_request_fault(server, trial):
    app = Frontend(server.http, trial)
    with ThreadPoolExecutor() as pool:
        streams = list(pool.map(lambda _: app.run(runId="same"), range(2)))
    assert [stream[-1]["type"] for stream in streams] == ["RUN_ERROR"] * 2
    assert app.row()["diagnosis"]["layer"] == "request"


@pytest.mark.parametrize(("megabytes", "status"), [(12, 200), (limits.RUN_BODY_BYTES // limits.MB + 1, 413)])
def test_a_request_with_images_is_taken_up_to_the_limit(server, trial, megabytes, status):
    content = [{"type": "text", "text": "look"}, {"type": "image", "data": "A" * megabytes * limits.MB}]
    body = {"messages": [{"id": "u", "role": "user", "content": content}]}
    assert server.http.post(Frontend(server.http, trial).path, json=body).status_code == status


def test_requests_past_the_limit_are_refused(start):
    app = Frontend(start(), "t")
    for _ in range(limits.RUNS_PER_CASE):
        app.http.post(app.path)
    assert app.http.post(app.path).status_code == 429
    assert app.http.post(f"/trials/{'x' * (limits.ID_LENGTH + 1)}{BASE}/tool-failure").status_code == 400


def test_generated_requests_get_no_5xx_and_replies_match_the_openapi_document(tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    (tmp_path / "schemathesis.toml").write_text(
        '[[operations]]\ninclude-name = "GET /results"\nparameters = { wait = 0 }\n'
        '[[operations]]\ninclude-path-regex = "fixture|cases/"\nparameters = { case = "tool-failure" }\n'
    )
    with running(pace=0) as url, httpx.Client(base_url=url) as http:
        Frontend(http, "0").play()
        options = ["--checks", checks, "--seed", "1", "--max-examples", "25", "--phases", "fuzzing", "--no-color"]
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{url}/openapi.json", *options]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stdout[-4000:]
