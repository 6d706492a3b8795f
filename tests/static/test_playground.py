import pytest
from playwright.sync_api import expect

from agui_fixture.client import Client
from agui_fixture.server import run
from agui_fixture.server.options import ServerOptions
from tests.static.support import PHONE, button, has_focus, too_wide

CHOICES = [
    ("tool-failure", "", "pass", None),
    ("tool-failure", "drops-failure", "fail", "adapter"),
    ("tool-failure", "stays-running", "fail", "ui-update"),
    ("tool-failure", "no-retry", "fail", "ui-update"),
    ("tool-failure", "reports-nothing", "not-observed", "not-reported"),
    ("retry-after-failure", "", "pass", None),
    ("retry-after-failure", "takes-late-event", "fail", "active-attempt"),
    ("approval-required", "", "pass", None),
    ("approval-required", "runs-tool-early", "fail", "approval-gate"),
    ("approval-required", "resumes-early", "fail", "approval-gate"),
    ("approval-required", "success-early", "fail", "approval-gate"),
]
RECORD_VERDICTS = """() => {
  const status = document.getElementById("status");
  window.verdicts = new Set();
  new MutationObserver(() => verdicts.add(status.textContent)).observe(status, { childList: true });
}"""


@pytest.fixture(scope="module")
def playground(browser):
    """One page for every choice, as a person uses it. The settings hold an override that the form does not know."""
    options = ServerOptions.model_validate(
        {"overrides": {"update_profile": {"state": {"completed": {"phase": "done"}}}}}
    )
    with run.running(options, pace=0) as url, browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{url}/playground")
        yield page


@pytest.mark.parametrize(("case", "bug", "verdict", "blamed"), CHOICES)
def test_each_choice_gets_its_verdict_and_no_other_on_the_way(playground, case, bug, verdict, blamed):
    page = playground
    page.locator(f"[name=case][value='{case}']").check()
    page.locator(f"[name=bug][value='{bug}']").check()
    offered = [radio.get_attribute("value") for radio in page.locator("[name=bug]:visible").all()]
    assert offered == [choice[1] for choice in CHOICES if choice[0] == case]
    page.evaluate(RECORD_VERDICTS)
    button(page, "Save").press("Enter")
    if case == "retry-after-failure":
        expect(page.locator("#hint")).to_contain_text("Now press Try again")
        button(page, "Try again").press("Enter")
    expect(page.locator("#status")).to_have_text(verdict)
    assert (page.evaluate("[...verdicts]"), has_focus(page)) == (["pending", verdict], True)
    if blamed:
        expect(page.locator("#verdict .finding").first).to_contain_text(blamed)


def test_it_explains_a_pass_and_keeps_its_state_through_reload_and_back(page, client):
    page.set_viewport_size(PHONE)
    page.goto(f"{client.url}/playground")
    expect(page.get_by_text("stands in for the agent")).to_be_visible()
    expect(page.locator("#command")).to_contain_text("agui-fixture check http://")
    button(page, "Save").click()
    expect(page.locator("#hint")).to_contain_text("red error in the form is the right outcome")
    page.get_by_label("stays-running").check()
    button(page, "Save").click()
    expect(page.get_by_text("◀ first divergence")).to_be_in_viewport(ratio=0.99)
    assert too_wide(page) == []

    page.reload()
    expect(page.locator("#status")).to_have_text("fail")
    page.get_by_role("link", name="Open in the dashboard").click()
    expect(page.locator(".summary .badge")).to_have_text("fail (not counted)")
    page.go_back()
    expect(page.get_by_label("stays-running")).to_be_checked()
    expect(page.locator("#status")).to_have_text("fail")
    page.go_back()
    expect(page.get_by_label("The form is correct")).to_be_checked()
    expect(page.locator("#status")).to_have_text("pass")


def test_an_open_tab_outlasts_a_restart_and_its_trials_never_count(page, monkeypatch):
    with run.running(pace=0) as url:
        page.goto(f"{url}/playground")
    button(page, "Save").click()
    expect(page.locator("#verdict")).to_contain_text("does not answer")
    expect(page.get_by_text("Saving…")).to_have_count(0)

    listen = run.listen
    monkeypatch.setattr(run, "listen", lambda host, _: listen(host, int(url.rpartition(":")[2])))
    with run.running(pace=0):
        client = Client(url)
        for _ in ("after the restart", "after DELETE /results"):
            with page.expect_response("**/views/evidence?*"):
                button(page, "Save").click()
            expect(page.locator("#status")).to_have_text("pass")
            results = client.results(cases=["tool-failure"])
            assert (results["status"], [row["counts"] for row in results["results"] if row["runId"]]) == (
                "not-run",
                [False],
            )
            client.forget()
