"""The pytest plugin's attachment, on a page that the test drives."""

import pytest

from tests.check.support import FORM_UI


def send(page, url):
    page.goto(url)
    page.fill("input", "Change my name")
    page.press("input", "Enter")


def test_a_correct_page_passes(page, site, agui_attach):
    attached = agui_attach(page, "retry-after-failure", ui=FORM_UI)
    send(page, site.url)
    page.click("button.retry")

    attached.assert_passes()
    assert site.runs == []


def test_a_missing_state_raises_with_the_divergence(page, site, agui_attach):
    attached = agui_attach(page, "tool-failure", ui={"status": {**FORM_UI["status"], "error": ".other"}})
    send(page, site.url)

    with pytest.raises(AssertionError, match="first divergence"):
        attached.assert_passes(wait=0.5)


@pytest.mark.parametrize("via", ["worker", "beacon"])
def test_a_run_that_cannot_be_redirected_is_stopped(page, site, agui_attach, via):
    attached = agui_attach(page, "tool-failure", ui=FORM_UI)
    with page.context.expect_event("requestfailed"):
        send(page, f"{site.url}/?via={via}")

    with pytest.raises(AssertionError, match="POST /run could not be sent to the fixture"):
        attached.assert_passes(wait=0)
    assert site.runs == []
