"""`/info` keeps an app's own agents and features."""

import httpx

from agui_fixture.cli.settings import Settings
from agui_fixture.protocol.traffic import is_info_request
from agui_fixture.server.run import running

CASE = "/agent-ui-debug-fixture/text-reply"
OWN = {
    "version": "1.85.0",
    "agents": {"travel": {"description": "Books trips", "capabilities": {"tools": {"supported": True}}}},
    "a2uiEnabled": True,
    "suggestions": False,
}
HOSTED = {
    "mode": "intelligence",
    "intelligence": {"wsUrl": "wss://platform.invalid"},
    "threadEndpoints": {"list": True, "mutations": True, "realtimeMetadata": True},
    "telemetryDisabled": False,
}


def test_a_trial_and_its_fork_keep_the_apps_features_and_take_any_agent(server, trial):
    assert server.http.put(f"/trials/{trial}", json={"info": OWN | HOSTED}).is_success
    assert server.http.post(f"/trials/{trial}{CASE}/agent/unlisted/run", json={}).status_code == 200
    fork = server.http.post(f"/trials/{trial}/fork", json={"caseId": "text-reply", "change": {"input": "Hi"}}).json()

    for url in (f"/trials/{trial}{CASE}", fork["url"]):
        assert server.http.get(f"{url}/info").json() == OWN | {
            "mode": "intelligence",
            "intelligence": {"wsUrl": f"{server.url.replace('http', 'ws')}/channel"},
            "telemetryDisabled": True,
            "threadEndpoints": {"list": True, "inspect": True, "mutations": True, "realtimeMetadata": False},
        }
    assert server.http.post(f"/trials/other-{trial}{CASE}/agent/unlisted/run", json={}).status_code == 404


def test_the_setting_adds_features_and_agents():
    with running(Settings.model_validate({"info": OWN})) as url, httpx.Client(trust_env=False) as http:
        info = http.get(f"{url}{CASE}/info").json()
        statuses = [http.post(f"{url}{CASE}/agent/{agent}/connect").status_code for agent in ("travel", "unlisted")]

    assert (info["a2uiEnabled"], info["agents"]) == (True, {"default": {"description": ""}, **OWN["agents"]})
    assert statuses == [200, 404]


def test_a_list_of_agents_is_refused(server, trial):
    reply = server.http.put(f"/trials/{trial}", json={"info": {"agents": ["travel"]}})

    assert reply.status_code == 422
    assert "`agents` should map" in reply.json()["message"]


def test_info_reaches_the_apps_runtime_after_a_redirect_to_a_trailing_slash():
    assert is_info_request("GET", "http://localhost:3000/api/copilotkit/info/", "")
    assert not is_info_request("GET", "http://localhost:3000/api/copilotkit/info/more", "")
