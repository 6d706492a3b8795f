"""What the server's results say about a case and its steps, and what they must not."""

from datetime import UTC, datetime
from importlib.metadata import version

import httpx
import pytest

from agui_fixture.client import Client
from agui_fixture.report import FORMATS, render

SECRET = "my diary"
CASE = {
    "description": "A lookup, and a reply that repeats the question.",
    "turns": [
        {
            "steps": [
                {"call": {"name": "look_up", "args": {"query": SECRET}}},
                {"result": {"content": SECRET}},
                {"say": f"You asked ${{input}} about {SECRET}"},
                {"error": SECRET},
            ]
        }
    ],
    "expect": {
        "ui": {"status": "error", "never": "completed"},
        "text": {"once": "You asked", "hides": "undefined"},
        "requests": {"run": 1},
    },
}


@pytest.fixture
def results(server, trial):
    own = Client(server.url).trial(trial)
    own.put_case("own", CASE)
    body = {"threadId": "t", "runId": "r", "messages": [{"id": "m", "role": "user", "content": SECRET}]}
    httpx.post(own.url("own"), json=body, trust_env=False).raise_for_status()
    own.client.observe({"runId": trial, "caseId": "own", "ui": {"status": "completed"}, "done": True})
    return own.results("own")


def test_a_row_says_what_its_case_does_and_expects_and_what_each_step_was(results):
    [row] = results["results"]
    assert row["about"] == {
        "does": CASE["description"],
        "should": 'At the end the page shows an error, shows "You asked" once, and does not show "undefined". '
        "It never shows success. The app sends a `run` request once.",
    }
    words = [shot["words"] for shot in row["film"]]
    assert words[:2] == ["The run starts", "The agent calls `look_up`"]
    assert words[-3:] == ['The reply reads "You asked … about …"', "The reply ends", "The run fails"]
    assert "Only that trial has the case." in render(results, "table")


def test_the_words_hold_no_prompt_and_no_payload(results):
    assert [name for name in FORMATS if "diary" in render(results, name)] == []


def test_results_say_when_their_trials_ran_and_with_which_version(server, trial, request):
    began = datetime.now(UTC).replace(microsecond=0)
    assert "ranAt" not in Client(server.url).results(trial=trial)
    results = request.getfixturevalue("results")
    assert began <= datetime.fromisoformat(results["ranAt"]) <= datetime.now(UTC)
    assert results["fixtureVersion"] == version("agui-fixture")
