from playwright.sync_api import expect

from tests.report.support import CASE
from tests.static.conftest import client  # noqa: F401
from tests.static.support import PHONE, button, too_wide
from tests.stepping.support import Frontend, own_case, until

HOSTILE = "<img src=x>/?#" + "long" * 30


def test_a_trial_is_held_before_its_first_request_and_stepped_by_keyboard(page, client):  # noqa: F811
    page.set_viewport_size(PHONE)
    page.goto(client.url)
    page.get_by_text("Step through a trial").click()
    page.get_by_label("Trial to hold").fill(HOSTILE)
    page.keyboard.press("Enter")
    card = page.locator(".step")
    expect(card).to_contain_text("Nothing is held")
    expect(button(page, "Fail here")).to_be_disabled()

    frontend = Frontend(client.trial(HOSTILE).url(CASE))
    expect(card).to_contain_text("held before RUN_STARTED (turn 1, event 0)")
    for _ in range(2):
        page.keyboard.press("Enter")
    expect(card.locator("pre")).to_contain_text('"type":"TOOL_CALL_ARGS"')
    expect(button(page, "Next")).to_be_focused()
    assert (too_wide(page), page.locator("img").count()) == ([], 0)

    button(page, "Fail here").press("Enter")
    assert frontend.finish().types == ["RUN_STARTED", "TOOL_CALL_START", "RUN_ERROR"]
    expect(page.get_by_text("A person failed the run before TOOL_CALL_ARGS")).to_be_visible()
    expect(button(page, "Fail here")).to_be_focused()

    button(page, "Run on").press("Enter")
    expect(card).to_have_count(0)
    expect(page.get_by_text("Step through a trial")).to_be_focused()


def test_a_row_puts_its_running_trial_in_step_mode(page, client):  # noqa: F811
    trial = client.trial("t")
    frontend = Frontend(own_case(trial, [{"gate": "g"}]))
    until(lambda: frontend.types)
    page.goto(f"{client.url}/?trial=t")

    button(page, "Step through this trial").click()
    expect(button(page, "Next")).to_be_focused()
    button(page, "Release g").click()
    expect(page.locator(".step")).to_contain_text("held before RUN_FINISHED")
    assert frontend.types == ["RUN_STARTED"]
    button(page, "Run on").click()

    assert frontend.finish().types == ["RUN_STARTED", "RUN_FINISHED"]
