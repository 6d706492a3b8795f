"""The pytest plugin's attachment, on a page that the test drives."""

from contextlib import nullcontext

import pytest

from agui_fixture import pytest_plugin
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
