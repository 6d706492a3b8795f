"""The pytest plugin's attachment, on a page that the test drives."""

from contextlib import closing, nullcontext

import pytest

from agui_fixture import pytest_plugin
from agui_fixture.cli.settings import Settings
from agui_fixture.client import Client
from agui_fixture.driver.attach import Attachment
from agui_fixture.errors import FixtureError
from agui_fixture.server.run import running
from tests.check.support import FORM_UI


def send(page, url):
    page.goto(url)
    page.fill("input", "Change my name")
    page.press("input", "Enter")


def test_a_correct_page_passes(page, site, agui_attach):
    attached = agui_attach(page, "retry-after-failure")
    send(page, site.url)
    page.click("button.retry")

    attached.assert_passes()
    assert site.runs == []


@pytest.mark.parametrize(
    ("app", "case", "words"),
    [("chat-first-word", "text-reply", 'only "The" shows'), ("expenses", "run-error-mid-call", "still shows")],
)
def test_a_bug_raises_with_its_finding(page, app_url, agui_attach, app, case, words):
    attached = agui_attach(page, case)
    page.goto(app_url(app, **({"bug": "spinner-stays"} if app == "expenses" else {})))
    page.get_by_test_id("copilot-chat-textarea").fill("Hello")
    page.keyboard.press("Enter")

    with pytest.raises(AssertionError, match=words):
        attached.assert_passes()


@pytest.mark.parametrize("via", ["worker", "beacon"])
def test_a_run_that_cannot_be_redirected_is_stopped(page, site, agui_attach, via):
    attached = agui_attach(page, "tool-failure", ui=FORM_UI)
    with page.context.expect_event("requestfailed") if via == "worker" else nullcontext():
        send(page, f"{site.url}/?via={via}")

    with pytest.raises(AssertionError, match=r"POST /run .*could not be sent to the fixture"):
        attached.assert_passes(wait=0)
    assert site.runs == []


def test_an_attached_page_that_is_never_asked_fails_its_test(request, page, site, agui_attach):
    agui_attach(page, "cut-mid-text")
    send(page, site.url)

    with pytest.raises(AssertionError, match="tells the user that the connection broke"):
        pytest_plugin.pytest_runtest_call(request.node)


@pytest.mark.parametrize("then", ["leaves", "retries"])
def test_only_another_run_undoes_a_pass(request, page, site, agui_attach, then):
    attached = agui_attach(page, "tool-failure")
    send(page, site.url)
    attached.assert_passes()

    if then == "leaves":
        page.goto(f"{site.url}/?popup")
    else:
        page.click("button.retry")
    with pytest.raises(AssertionError, match="after the script's end") if then == "retries" else nullcontext():
        pytest_plugin.pytest_runtest_call(request.node)


def test_a_held_stream_goes_one_event_at_a_time(page, site, agui_attach):
    attached = agui_attach(page, "tool-failure", held=True)
    send(page, site.url)

    assert attached.step() == {"turn": 1, "index": 0, "type": "RUN_STARTED"}
    assert attached.step("TOOL_CALL_END")["type"] == "TOOL_CALL_END"
    assert (page.locator(".spinner").count(), page.locator(".retry").count()) == (1, 0)
    attached.step("RUN_ERROR")
    assert (page.locator(".spinner").count(), page.locator(".retry").count()) == (0, 1)
    with pytest.raises(Exception, match=r"No further event came within 0\.1 s"):
        attached.step(wait=0.1)
    attached.assert_passes()


@pytest.mark.parametrize("count", [1, 2])
def test_an_inline_case_has_its_elements_read(page, site, agui_attach, count):
    case = {"extends": "tool-failure", "expect": {"elements": [{"target": "text=Retry", "count": count}]}}
    attached = agui_attach(page, case)
    send(page, site.url)

    with pytest.raises(AssertionError, match="`text=Retry` shows once") if count == 2 else nullcontext():
        attached.assert_passes()


def test_a_page_on_a_public_origin(browser, chromium_path, site, server):
    origin = site.url.replace("localhost", "app.example.test")
    public = [
        "--host-resolver-rules=MAP app.example.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        f"--ip-address-space-overrides={site.url.replace('http://localhost', '127.0.0.1')}=public",
        f"--unsafely-treat-insecure-origin-as-secure={origin}",  # Chromium grants the permission to HTTPS pages only.
    ]

    def play(url, trial, granted=True):
        attached = Attachment(chromium.new_page(), Client(url).trial(trial), "tool-failure")
        if not granted:
            attached.page.context.clear_permissions()
        send(attached.page, origin)
        attached.assert_passes(wait=1)

    chromium = browser.browser_type.launch(executable_path=chromium_path, args=public)
    with closing(chromium), running(Settings(allow_origins=[origin])) as url:
        play(url, "granted")
        with pytest.raises(AssertionError, match="not-run"):
            play(url, "not-granted", granted=False)
        with pytest.raises(FixtureError, match="set `allow_origins`"):
            play(server.url, "refused")
    assert site.runs == []
