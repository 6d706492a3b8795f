"""The HTML report, read in Chromium as a person would."""

import json
from base64 import b64encode
from pathlib import Path

import pytest
from playwright.sync_api import expect

from agui_fixture.cases.catalogue import Catalogue
from agui_fixture.report import render
from agui_fixture.report.shards import read
from agui_fixture.text import printable
from tests.check.support import cases, check
from tests.frontends.support import TIMEOUT_MS
from tests.report.support import HOSTILE, driven, finding
from tests.static.support import PHONE, button, has_focus, too_wide

expect.set_options(timeout=TIMEOUT_MS)
RELEASED = Path(__file__).parents[1] / "released"


@pytest.fixture
def show(page, tmp_path):
    """Opens the report of some results. It may log nothing, as a breach of its policy would, and load nothing."""
    problems, path = [], tmp_path / "results.html"
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: request.url.startswith(path.as_uri()) or problems.append(request.url))

    def show(results, rows=None):
        path.write_text(render({**results, "results": rows or results["results"]}, "html"))
        page.goto(path.as_uri())
        return path

    yield show
    assert problems == []


@pytest.fixture(scope="module")
def pictures(browser):
    """Four JPEGs, taken as the driver takes them, and about as large as those of the expenses app."""
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        page, taken = context.new_page(), []
        for word in ("before", "wrong", "last", "healthy"):
            page.set_content(f"<p>{f'The {word} screen. ' * 40}")
            taken.append(b64encode(page.screenshot(type="jpeg", quality=45)).decode())
        return taken


@pytest.fixture
def checked(samples, pictures):
    """Two findings in three cases, of which only `pictured` was replayed with pictures, and a pass."""
    [row], [good] = samples["fail"]["results"], samples["pass"]["results"]
    stuck, junk = finding(row, "stuck", '"Working…" still shows.'), finding(row, "junk", "`NaN` shows.")
    stuck["about"] = "Working…"
    same_bug = {**stuck, "message": '"Working…" still shows after the connection broke.'}
    rows = [driven(row, "minor", junk), driven(row, "plain", same_bug), driven(row, "pictured", stuck, pictures)]
    return {**samples["fail"], "results": [*rows, {**good, "screenshot": pictures[2]}]}


def shown(place):
    image = place.locator("img").first
    image.scroll_into_view_if_needed()
    expect(image).to_have_js_property("naturalWidth", 1280)
    return image.get_attribute("src").partition(",")[2]


def test_it_opens_on_each_finding_once_and_worst_first(page, show, checked):
    show({**checked, "coverage": ["No `approval` was tried."]})

    expect(page.locator("h1")).to_have_text("fail 2 findings in 3 of 4 cases")
    expect(page.locator(".index li")).to_have_text(
        [
            '"Working…" still shows. It goes wrong when the run fails. In 2 cases.',
            "NaN shows. It goes wrong when the run fails. In 1 case.",
        ]
    )
    first = page.locator(".finding").first
    for words in ("The tool fails, and the run ends", "nothing looks busy", "shows an error, offers a retry"):
        expect(first).to_contain_text(words)
    expect(first.locator(".command code")).to_have_text("agui-fixture check URL --case pictured --headed")
    expect(page.locator("main > header")).to_contain_text(f"on {checked['ranAt'][:10]} at ")
    expect(page.locator("main > header")).to_contain_text(f"with agui-fixture {checked['fixtureVersion']}.")
    expect(page.locator(".coverage")).to_have_text("No approval was tried.")
    assert not any(raw in page.text_content("main") for raw in ("`", "not-run"))


def test_the_film_opens_on_the_wrong_step_and_the_arrow_keys_step_through_it(page, show, checked, pictures):
    show(checked)
    film, healthy = page.locator("#finding-1 .film").all()
    screen, caption = film.locator(".screen"), film.locator(".caption")

    expect(caption).to_have_text("Step 7 of 8: The run fails Goes wrong here")
    assert (shown(screen), shown(healthy.locator(".screen"))) == (pictures[1], pictures[3])
    page.keyboard.press("ArrowLeft")
    expect(caption).to_have_text("Step 6 of 8: The state is replaced: the tool failed")
    assert shown(screen) == pictures[0]
    page.keyboard.press("ArrowUp")
    expect(screen).to_contain_text("No picture of this step")
    for key in ("End", "ArrowRight"):
        page.keyboard.press(key)
        expect(film.locator("[aria-current]")).to_be_focused()
    assert shown(screen) == pictures[2]
    film.get_by_role("button", name="The agent calls update_profile").click()
    expect(caption).to_contain_text("Step 2 of 8")
    expect(healthy.locator(".caption")).to_contain_text("Step 7 of 7")


def test_focus_survives_zooming_and_copying(page, show, checked, pictures):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    show(checked)
    (zoom := page.locator(".screen .zoom").first).click()
    assert shown(page.get_by_role("dialog")) == pictures[1]
    page.keyboard.press("Escape")
    expect(zoom).to_be_focused()
    button(page, "Copy").first.click()
    expect(button(page, "Copied")).to_be_focused()
    assert page.evaluate("navigator.clipboard.readText()") == checked["results"][2]["rerun"]
    zoom.focus()
    page.keyboard.press("ArrowLeft")
    assert has_focus(page)


def test_a_case_links_to_its_finding_and_a_pass_shows_its_last_screen(page, show, checked, pictures):
    show(checked)
    page.locator(".case", has_text="minor").get_by_role("link", name="NaN shows.").click()
    expect(page.locator(":target h3")).to_have_text("junk NaN shows.")
    page.locator(":target header").get_by_role("link", name="minor").click()
    expect(page.locator(":target h3")).to_have_text("fail minor")
    assert shown(page.locator(".case", has=page.locator(".badge.pass"))) == pictures[2]


def test_a_row_of_the_observer_has_its_steps_folded_lanes_and_a_way_to_replay_it(page, show, samples):
    show(samples["fail"])
    card = page.locator(".finding")

    expect(card.locator(".steps .wrong")).to_contain_text("The state is replaced: the tool failed")
    expect(card.locator(".command code")).to_have_text("agui-fixture check APP_URL --case tool-failure --headed")
    expect(card.locator(".lanes")).to_be_hidden()
    card.get_by_text("TraceEvents", exact=True).click()
    expect(card.locator(".diverges")).to_contain_text("1:tool_failed")
    expect(card.get_by_text("Expected comes from the case")).to_be_visible()


@pytest.mark.parametrize("name", ["checked", "hostile"])
def test_on_a_phone_the_first_wrong_event_is_in_view_and_nothing_scrolls_sideways(page, show, checked, samples, name):
    page.set_viewport_size(PHONE)
    show({**samples, "checked": checked}[name] | {"app": f"http://localhost/{'x' * 150}"})

    expect(page.get_by_text("It goes wrong when").first).to_be_in_viewport(ratio=1)
    page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
    assert too_wide(page) == []


def test_whatever_a_saved_file_holds_stays_text(page, show, samples):
    [row] = samples["hostile"]["results"]
    row.update(caseId=HOSTILE, notes=[HOSTILE], rerun=HOSTILE, about={"does": HOSTILE, "should": HOSTILE})
    row["findings"][0]["message"] = row["film"][0]["words"] = row["film"][0]["at"]["type"] = HOSTILE
    show({**samples["hostile"], "coverage": [HOSTILE], "app": HOSTILE, "ranAt": HOSTILE, "fixtureVersion": HOSTILE})

    assert printable(HOSTILE) in page.inner_text(".case h3")
    expect(page.locator("main img")).to_have_count(0)


def test_without_its_script_every_picture_still_shows(browser, checked, pictures):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.set_content(render(checked, "html"))
        assert [each.get_attribute("src").partition(",")[2] for each in page.locator("img:visible").all()] == pictures


def test_the_whole_catalogue_fits_in_10_mb_when_each_case_fails_in_its_own_way(page, show, samples, pictures):
    [row], rows = samples["fail"]["results"], []
    for number, case in enumerate(Catalogue().select(suites=["all"])):
        # A JPEG reader ignores what follows the picture, and the report cannot share these.
        own = [each.rstrip("=")[:-3] + f"{number:04}"[-3:] for each in pictures]
        rows.append(driven(row, case, finding(row, "stuck", f"Spinner {number} stays."), own))
    assert len(json.dumps(rows)) > 15_000_000

    assert show(samples["fail"], rows).stat().st_size < 10_000_000
    expect(page.locator(".screen.wrong img")).to_have_count(len(rows))
    expect(page.get_by_text("To keep this file under 10 MB")).to_be_visible()


def test_thousands_of_trials_that_ended_alike_are_one_entry(page, show, samples):
    rows = [{**samples[name]["results"][0], "runId": f"t{n}"} for name in ("pass", "fail") for n in range(2500)]

    assert show(samples["fail"], rows).stat().st_size < 100_000
    expect(page.locator(".case h3")).to_have_text(["fail tool-failure 2,500 trials", "pass tool-failure 2,500 trials"])
    expect(page.locator(".finding header")).to_contain_text("In 1 case (2,500 trials)")


def test_an_empty_report_says_how_to_play_a_case(page, show, samples):
    show(samples["not-run"])
    expect(page.locator("h1")).to_have_text("not-run Nothing was played")
    expect(page.locator(".finding .command")).to_contain_text("--case tool-failure")


def test_the_report_of_a_real_check_names_the_button_that_was_pressed(page, show, app_url, tmp_path):
    app = app_url("expenses", bug="reject-approves")
    outcome = check(tmp_path, app, *cases("approval-denied"), "--report", "out", jobs=1)
    show(json.loads(outcome.stdout))

    expect(page.locator(".began").first).to_contain_text('It goes wrong when the user presses "Reject"')
    expect(page.locator("main > header")).to_contain_text(f"Ran against {app} on ")
    assert shown(page.locator(".screen.wrong"))
    expect(page.locator(".screen.wrong")).to_contain_text("No picture of this step. This is the screen at step")


def test_results_of_the_first_release_open(page, show):
    show(results := read(RELEASED / "interrupted.json"))
    expect(page.locator("main > header")).to_contain_text("do not say when they ran")
    expect(page.locator(".case")).to_have_count(len(results["results"]))
    expect(page.locator(".finding h3").first).to_contain_text("unclassified")
