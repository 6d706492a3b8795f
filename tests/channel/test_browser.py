"""Real CopilotKit in Chromium: on a real WebSocket, and under `check`."""

import json
from functools import partial
from pathlib import Path

import pytest

from tests.channel.support import runtime
from tests.check.support import cases, check, serving
from tests.frontends.support import HERE, AppHandler

WATCH = Path(__file__).with_name("watch-expenses.js")
# What the user waits for after each message.
OUTCOMES = {
    "tool-failure": [".notice.error"],
    "retry-after-failure": [".notice.error", ".card.done"],
    "approval-required": [".card.asking"],
}


def open_chat(page, url):
    """The chat takes a message once it has restored its thread."""
    with page.expect_response("**/connect"):
        page.goto(url)
    page.wait_for_load_state("networkidle")


def send(page, text):
    page.wait_for_selector("[data-copilot-running=false]")
    page.get_by_test_id("copilot-chat-textarea").fill(text)
    with page.expect_websocket():
        page.keyboard.press("Enter")


@pytest.mark.parametrize("case", OUTCOMES)
def test_the_chat_passes_a_core_case_over_a_real_socket(page, app_url, server, trial, case):
    open_chat(page, app_url("expenses", runtimeUrl=runtime(server, trial, case)))
    page.add_script_tag(url=f"{server.url}/observer.js")
    page.add_script_tag(path=WATCH)

    for outcome in OUTCOMES[case]:
        send(page, "Change my name")
        page.wait_for_selector(outcome)
    page.evaluate("aguiFixture.done()")

    [row] = server.http.get("/results", params={"trial": trial, "case": case}).json()["results"]
    assert (row["verdict"], row["findings"]) == ("pass", [])


def test_the_stock_chat_stops_a_run_and_restores_it_after_a_reload(page, app_url, server, trial):
    open_chat(page, app_url("chat", runtimeUrl=runtime(server, trial, "stop-mid-stream"), threads=1))
    send(page, "Tell me a story")
    page.get_by_text("Once there was a lighthouse").wait_for()

    page.get_by_test_id("copilot-send-button").click()
    page.wait_for_selector("[data-copilot-running=false]")
    page.reload()

    page.get_by_text("Once there was a lighthouse").wait_for()
    page.wait_for_selector("[data-copilot-running=false]")
    assert page.get_by_text("Tell me a story").count() == page.get_by_text("Once there was").count() == 1


@pytest.fixture
def intelligent_app(built_dist):
    """The built apps, with a runtime that is in Intelligence mode and is its own realtime host."""
    reached = []

    class Runtime(AppHandler):
        def do_GET(self):
            reached.extend([self.path] if "Upgrade" in self.headers else [])
            super().do_GET()

        def do_POST(self):
            self.server.posts = reached
            super().do_POST()

        def send_json(self, status, value):
            realtime = {"mode": "intelligence", "intelligence": {"wsUrl": f"ws://{self.headers['Host']}/realtime"}}
            super().send_json(status, value | realtime if "agents" in value else value)

    with serving(partial(Runtime, directory=HERE / "dist")) as url:
        yield url, reached


def test_check_follows_the_apps_info_and_never_reaches_its_realtime_host(tmp_path, chromium_path, intelligent_app):
    url, reached = intelligent_app
    chosen = cases("tool-failure", "stop-then-send", "reload-with-pending-approval", "sse-crlf")

    outcome = check(tmp_path, f"{url}/expenses/", "--suite", "intelligence", *chosen)

    assert outcome.findings == {"sse-crlf": "does-not-apply"}
    assert (len(outcome.rows), reached) == (8, [])


def test_check_finds_an_app_that_is_silent_about_the_channels_faults(tmp_path, chromium_path, app_url):
    chosen = cases("socket-refused", "rejoin-repeats")

    outcome = check(tmp_path, app_url("expenses", bug="no-error"), "--transport", "intelligence", *chosen)

    assert outcome.verdicts == {"socket-refused": "fail", "rejoin-repeats": "fail"}
    assert outcome.findings["socket-refused"] == ("silent", "CONNECTION_BROKEN")


@pytest.mark.parametrize(("case", "shown"), [("socket-drops", "text=on weekdays"), ("join-refused", ".notice.error")])
def test_import_reads_the_har_that_the_browser_saved(browser, app_url, server, trial, tmp_path, imported, case, shown):
    har = tmp_path / "page.har"
    with browser.new_context(record_har_path=har, record_har_url_filter="**/{trials,channel}/**") as context:
        page = context.new_page()
        open_chat(page, app_url("expenses", runtimeUrl=runtime(server, trial, case)))
        send(page, "Hello")
        page.wait_for_selector(shown)
        page.wait_for_selector("[data-copilot-running=false]")

    made = imported(har.read_bytes())

    [turn] = made.data["turns"]
    assert [step["socket"] for step in turn["steps"] if "socket" in step] == [
        "drop" if "drop" in case else "refuse-join"
    ]
    assert ("error" in made.data["expect"]["ui"]["status"]) == (case == "join-refused")
    assert "cpki" not in json.dumps(made.data)
