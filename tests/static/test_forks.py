import httpx
import pytest
from playwright.sync_api import expect

from agui_fixture.client import Client
from tests.browser.test_form import Form
from tests.report.support import CASE, play
from tests.static.support import PHONE, button, has_focus, too_wide

APPROVES = {"resume": [{"interruptId": "any", "status": "resolved", "payload": {"approved": True}}]}
OFFERS_TOOL = {"tools": [{"name": "set_theme"}]}
ANSWERS_TOOL = {"messages": [{"id": "m", "role": "tool", "toolCallId": "any", "content": "done"}]}


def open_fork_form(page, client):
    page.goto(f"{client.url}/?trial=original")
    page.get_by_text("Fork this trial").click()


def test_a_fork_is_refused_then_made_once_and_compared(page, client):
    play(client.trial("original"))
    open_fork_form(page, client)
    page.get_by_label("New value").fill("{saved: true}")
    button(page, "Fork").click()
    expect(page.locator(".fork .callout")).to_contain_text('must be JSON, such as {"saved": true}')
    page.get_by_label("Condition").select_option("input")
    page.get_by_label("New value").fill(client.trial("original").case(CASE)["input"])
    button(page, "Fork").click()
    expect(page.locator(".fork .callout")).to_contain_text("has this value already")
    page.get_by_label("Condition").select_option("result")
    button(page, "Fork").dblclick()
    button(page, "Play without a frontend").press("Enter")
    expect(page.locator(".comparison")).to_contain_text("Diverges at index 2")
    expect(page.locator(".summary .replay")).to_have_text("2")
    assert has_focus(page)
    assert [client.forget(f"original-fork-{number}") for number in (1, 2)] == [1, 0]


def test_a_real_form_that_follows_a_fork_passes(page, app_url, server, trial):
    play(Client(server.url).trial(trial))
    fork = Client(server.url).trial(trial).fork(CASE, {"toolResponse": {"result": {"saved": True}}})
    form = Form(page, app_url, server.url, fork.id, CASE)
    form.open()
    form.submit()
    page.wait_for_selector(".saved")
    form.assert_passes()


@pytest.mark.parametrize(
    ("case", "requests"), [("approval-granted", [{}, APPROVES]), ("frontend-tool", [OFFERS_TOOL, ANSWERS_TOOL])]
)
def test_a_fork_without_a_frontend_takes_the_turns_of_its_original(page, client, case, requests):
    for body in requests:
        httpx.post(client.trial("original").url(case), json=body, trust_env=False).raise_for_status()
    open_fork_form(page, client)
    page.get_by_label("Condition").select_option("input")
    button(page, "Fork").click()
    button(page, "Play without a frontend").click()
    expect(page.locator(".comparison")).to_contain_text("No divergence")


def test_a_fork_without_a_frontend_stops_where_its_original_was_left(client):
    held = "version: 1\nextends: tool-success\nturns: [{steps: [call, {gate: go}, execute]}]"
    with httpx.stream("POST", client.trial("original").put_case("own", held), trust_env=False) as reply:
        next(line for line in reply.iter_lines() if "TOOL_CALL_END" in line)
    fork = client.trial("original").fork("own", {"input": "Another"})
    httpx.post(f"{client.url}/views/play", params={"fork": fork.id}, trust_env=False).raise_for_status()
    assert fork.comparison()["firstDivergentIndex"] == "none"


@pytest.mark.parametrize(("typed", "changed"), [("go on", "wait"), ("wait", "go on")])
def test_a_fork_without_a_frontend_takes_the_branch_of_its_new_input(client, typed, changed):
    branches = "[{when: {text: go}, steps: [call, execute]}, {steps: [{say: Waiting}]}]"
    own = f"version: 1\nextends: tool-success\ninput: {typed}\nturns: [{{branches: {branches}}}]"
    httpx.post(client.trial("original").put_case("own", own), trust_env=False)
    fork = client.trial("original").fork("own", {"input": changed})
    httpx.post(f"{client.url}/views/play", params={"fork": fork.id}, trust_env=False).raise_for_status()
    assert fork.comparison()["firstDivergentIndex"] == 1


def test_a_case_is_forked_at_an_event_and_by_name(page, client):
    play(client.trial("original"))
    open_fork_form(page, client)
    page.set_viewport_size(PHONE)
    page.get_by_label("Condition").select_option("at")
    expect(page.get_by_label("New value")).to_be_hidden()
    page.get_by_label("after event").fill("50")
    button(page, "Fork").click()
    expect(page.locator(".fork .callout")).to_contain_text("last such event has index 5")
    page.get_by_label("after event").fill("4")
    page.get_by_label("Ending").select_option("drop")
    button(page, "Fork").click()
    button(page, "Play without a frontend").click()
    expect(page.locator(".comparison")).to_contain_text("Diverges at index 2")
    expect(page.locator(".comparison")).to_contain_text("drop after event 4 of turn 1")

    page.get_by_label("Condition").select_option("fork")
    page.get_by_label("Named fork").select_option(label="In turn 1, the request gets HTTP 500.")
    assert too_wide(page) == []
    button(page, "Fork").click()
    button(page, "Play without a frontend").click()
    expect(page.locator(".comparison")).to_contain_text("Changed: t1-http-500")
