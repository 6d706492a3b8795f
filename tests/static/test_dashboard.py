import httpx
import pytest
from playwright.sync_api import expect

from agui_fixture.cli.settings import Settings
from agui_fixture.client import Client
from agui_fixture.server.run import running
from tests.frontends.support import TIMEOUT_MS
from tests.report.support import CASE, DROPS_FAILURE, HOSTILE, play

expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture
def client(page):
    """An empty server. The page may throw nothing, and load nothing from elsewhere."""
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))
    with running(pace=0) as url:
        yield Client(url)
    assert (errors, [other for other in requests if not other.startswith(url)]) == ([], [])


def test_a_row_arrives_and_opens_by_keyboard(page, client):
    page.goto(client.url)
    expect(page.locator("#welcome")).to_be_visible()
    expect(page.locator(".case code", has_text=client.trial("dev-1").url(CASE))).to_be_visible()
    play(client.trial(HOSTILE), DROPS_FAILURE)
    expect(page.locator("#status")).to_have_text("fail")
    opener = page.locator(".opener").first
    opener.press("Enter")
    cells = ["2", "1:tool_failed", "1:tool_failed", "1:ui_rendered ◀ first divergence"]
    expect(page.locator(".diverges td")).to_have_text(cells)
    expect(page.locator(".detail .callout")).to_contain_text("adapter: ")
    expect(page.locator(".states li")).to_contain_text("error, retry offered")
    expect(page.locator(".summary").first).to_contain_text("<img src=x onerror=alert(1)>")
    assert page.locator("img").count() == 0

    play(client.trial("later"))
    expect(page.get_by_role("button", name="pass 1")).to_be_visible()
    expect(opener).to_be_focused()


def test_a_fork_is_refused_then_made_and_compared(page, client):
    play(client.trial("original"))
    page.goto(f"{client.url}/?trial=original")
    page.get_by_text("Fork this trial").click()
    page.get_by_label("Condition").select_option("input")
    page.get_by_label("New value").fill(client.trial("original").case(CASE)["input"])
    page.get_by_role("button", name="Fork", exact=True).click()
    expect(page.locator(".fork .callout")).to_contain_text("has this value already")
    page.get_by_label("Condition").select_option("result")
    page.get_by_role("button", name="Fork", exact=True).click()
    page.get_by_role("button", name="Play without a frontend").click()
    expect(page.locator(".comparison")).to_contain_text("Diverges at index 2")
    expect(page.locator(".summary", has=page.get_by_title("original", exact=True)).locator("td").last).to_have_text("2")


def test_a_held_gate_is_released(page, client):
    url = client.trial("held").put_case(
        "own", "version: 1\nplays_only: true\nturns: [{steps: [{gate: go}, {say: Hello}]}]"
    )
    with httpx.stream("POST", url, trust_env=False, timeout=30) as reply:
        page.goto(f"{client.url}/?trial=held")
        page.get_by_role("button", name="Release go").click()
        assert b"RUN_FINISHED" in reply.read()


def test_5000_rows_are_paged_with_the_failure_first(page, client):
    results = play(client.trial("bad"), DROPS_FAILURE).results(CASE)
    [good] = play(client.trial("good")).results(CASE)["results"]
    brief = {**good, "expected": [], "emitted": [], "observed": []}
    results["results"] += [{**brief, "runId": f"run-{number}"} for number in range(4999)]
    page.route("**/results?brief=true", lambda route: route.fulfill(json=results))
    page.goto(client.url)
    expect(page.locator("#range")).to_have_text("1–50 of 5,000")
    expect(page.locator(".summary").first).to_contain_text("bad")
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#range")).to_have_text("51–100 of 5,000")
    page.get_by_label("Filter by case or trial").fill("run-4242")
    expect(page.locator(".summary")).to_have_count(1)


def test_a_broken_case_file_and_a_stopped_server_show(page, tmp_path):
    (path := tmp_path / "mine.yaml").write_text(f"version: 1\nextends: {CASE}\n")
    with running(Settings(cases=[tmp_path])) as url:
        page.goto(url)
        expect(page.get_by_role("heading", name="mine", exact=True)).to_be_visible()
        path.write_text("version: 1\nturns: [")
        expect(page.locator("#problems")).to_contain_text("mine.yaml")
    expect(page.locator("#offline")).to_contain_text("out of date")


def test_the_api_page_lists_the_routes(page, client):
    page.goto(f"{client.url}/docs")
    page.get_by_text("POST /observations").click()
    expect(page.locator("details[open] a", has_text="Observation").first).to_be_visible()
    expect(page.locator("#Observation")).to_contain_text("correlationId?")
