"""The server as a FastAPI app."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import httpx
from fastapi import FastAPI

from agui_fixture.model.observation import Observation
from agui_fixture.server import results
from agui_fixture.server.app import create_app
from agui_fixture.server.options import ServerOptions
from agui_fixture.server.run import in_thread
from agui_fixture.server.service import Service
from tests.reporting import Frontend


def test_it_works_when_mounted_under_a_prefix():
    outer = FastAPI()
    outer.mount("/tools/fixture", create_app(Service(ServerOptions(), pace=0)))
    with in_thread(outer) as url, httpx.Client(base_url=f"{url}/tools/fixture", trust_env=False) as http:
        assert Frontend(http, "t").play().row()["verdict"] == "pass"
        fork = http.post("/trials/t/fork", json={"caseId": "tool-failure", "change": {"input": "Hi"}}).json()
        assert "RUN_ERROR" in http.post(fork["url"]).text
        assert "/agent-ui-debug-fixture/{case}" in http.get("/openapi.json").json()["paths"]


def test_judging_many_trials_lets_other_work_run_in_between(monkeypatch):
    monkeypatch.setattr(results, "SLICE_SECONDS", -1)
    service = Service(ServerOptions())
    service.observe([Observation(runId=f"t{number}", caseId="tool-failure", done=True) for number in range(50)])

    async def turns_taken_meanwhile():
        judging, turns = asyncio.ensure_future(results.settled(service, results.Query())), 0
        while not judging.done():
            turns += 1
            await asyncio.sleep(0)
        return turns

    with ThreadPoolExecutor() as pool:  # Playwright may hold this thread's event loop.
        assert pool.submit(asyncio.run, turns_taken_meanwhile()).result() >= 50
