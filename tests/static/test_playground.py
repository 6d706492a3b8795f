import pytest
from playwright.sync_api import expect

from tests.frontends.support import TIMEOUT_MS

CHOICES = [
    ("tool-failure", "pass", None),
    ("retry-after-failure", "pass", None),
    ("approval-required", "pass", None),
    ("drops-failure", "fail", "adapter"),
    ("stays-running", "fail", "ui-update"),
    ("no-retry", "fail", "ui-update"),
    ("takes-late-event", "fail", "active-attempt"),
    ("runs-tool-early", "fail", "approval-gate"),
    ("resumes-early", "fail", "approval-gate"),
    ("success-early", "fail", "approval-gate"),
    ("reports-nothing", "not-observed", "not-observed"),
]


@pytest.fixture(scope="module")
def playground(browser, server):
    """One page for every choice, as a person uses it: a trial must not leak into the next."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{server.url}/playground")
        yield page


@pytest.mark.parametrize(("choice", "verdict", "layer"), CHOICES)
def test_each_choice_gets_its_verdict(playground, server, choice, verdict, layer):
    page = playground
    for switch in page.get_by_role("switch", checked=True).all():
        switch.uncheck()
    page.locator(f"input[value={choice}]").check()
    page.get_by_role("button", name="Save").click()
    if choice in ("retry-after-failure", "takes-late-event"):
        page.get_by_role("button", name="Try again").click()
    expect(page.locator("#status")).to_have_text(verdict, timeout=TIMEOUT_MS)
    if layer:
        expect(page.locator("#verdict .finding").first).to_contain_text(layer.replace("not-observed", "not-reported"))
    rows = server.http.get(f"/results{page.get_attribute('#open', 'href').removeprefix('./')}").json()["results"]
    assert [row["counts"] for row in rows if row["emitted"]] == [False]
