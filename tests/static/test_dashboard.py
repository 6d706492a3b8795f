import httpx
from playwright.sync_api import expect

from agui_fixture.cli.settings import Settings
from agui_fixture.report import wording
from agui_fixture.server.run import running
from tests.report.support import CASE, DROPS_FAILURE, HOSTILE, play
from tests.static.support import PHONE, button, has_focus, too_wide


def add_trials(client, ids):
    """Each is `not-run` with a row of its own, at the cost of one request for all."""
    client.observe(*({"runId": id, "caseId": CASE, "done": True} for id in ids))


def test_a_row_arrives_opens_by_keyboard_and_is_worded_as_in_the_reports(page, client):
    page.goto(client.url)
    expect(page.locator("#welcome")).to_be_visible()
    [row] = play(client.trial(HOSTILE), DROPS_FAILURE).results(CASE)["results"]
    expect(page.locator("#status")).to_have_text("fail")
    expect(page.locator(".summary").first.locator("td")).to_have_text(wording.cells(row))
    opener = page.locator(".opener").first
    opener.press("Enter")
    cells = ["2", "1:tool_failed", "1:tool_failed", "1:ui_rendered ◀ first divergence"]
    expect(page.locator(".diverges td")).to_have_text(cells)
    [finding] = row["findings"]
    for text in (finding["message"].replace("`", ""), finding["code"], finding["layer"], finding["at"]["type"]):
        expect(page.locator(".finding")).to_contain_text(text)
    expect(page.locator(".states li")).to_contain_text("error, retry offered")
    assert page.locator("img").count() == 0

    client.observe({"runId": HOSTILE, "caseId": CASE, "screen": {"errors": 2}})
    play(client.trial("later"))
    expect(button(page, "pass 1")).to_be_visible()
    expect(page.locator(".note")).to_contain_text("2 uncaught error")
    expect(opener).to_be_focused()


def test_the_address_follows_the_filter_and_the_open_row(page, client):
    play(client.trial("t1"))
    play(client.trial("t10"), DROPS_FAILURE)
    page.goto(f"{client.url}/?trial=t1")
    expect(page.locator(".summary .trial")).to_have_text(["t1"])
    expect(page.locator(".detail")).to_be_visible()

    button(page, "Show all trials").click()
    page.get_by_label("Filter by case or trial").fill("T1")
    button(page, "fail 1").click()
    expect(page.locator(".summary .trial")).to_have_text(["t10"])
    expect(button(page, "fail 1")).to_be_focused()
    page.locator(".opener").click()
    page.set_viewport_size(PHONE)
    page.goto(page.url)
    expect(page.get_by_label("Filter by case or trial")).to_have_value("T1")
    expect(page.locator(".summary .trial")).to_have_text(["t10"])
    expect(page.get_by_text("◀ first divergence")).to_be_in_viewport(ratio=0.99)
    assert too_wide(page) == []
    page.go_back()
    expect(page.locator(".summary .trial")).to_have_text(["t10", "t1"])


def test_trials_are_cleared_one_or_all(page, client):
    for id in (HOSTILE, "b", "c"):
        play(client.trial(id), DROPS_FAILURE if id == HOSTILE else ("request_received",))
    page.goto(f"{client.url}/?q=onerror")
    page.locator(".opener").click()
    button(page, "Clear this trial").press("Enter")
    expect(page.locator("#range")).to_have_text("No row matches.")
    assert has_focus(page)
    button(page, "Clear all trials").click()  # Playwright dismisses the question.
    assert {row["runId"] for row in client.results()["results"]} == {"b", "c", None}
    page.on("dialog", lambda dialog: dialog.accept())
    button(page, "Clear all trials").click()
    expect(page.locator("#welcome")).to_be_visible()


def test_an_unplayed_row_says_how_to_play_it_and_borrows_no_evidence(page, client):
    httpx.put(f"{client.url}/trials/trying", json={"experiment": True}, trust_env=False)
    play(client.trial("trying"), DROPS_FAILURE)
    page.goto(f"{client.url}/?verdict=not-run")
    button(page, CASE).click()
    expect(page.locator(".detail")).to_contain_text(f"--case {CASE}")
    expect(page.locator(".finding")).to_contain_text("not-played")
    expect(page.locator(".diverges")).to_have_count(0)


def test_5000_rows_are_paged_and_an_open_row_outlasts_them(page, client):
    play(client.trial("mine"))
    play(client.trial("bad"), DROPS_FAILURE)
    page.goto(f"{client.url}/?open={CASE}/mine")
    page.get_by_text("Fork this trial").click()
    page.get_by_label("New value").fill("half typed")
    add_trials(client, (f"run-{number}" for number in range(4996)))
    expect(page.locator("#range")).to_have_text("1–50 of 5,000")
    expect(page.locator(".summary").first).to_contain_text("bad")
    expect(page.get_by_label("New value")).to_have_value("half typed")
    expect(page.get_by_label("New value")).to_be_focused()

    page.goto(f"{client.url}/?page=99")
    expect(page.locator("#range")).to_have_text("4,901–4,950 of 5,000")
    button(page, "Next").press("Enter")
    expect(page.locator("#range")).to_have_text("4,951–5,000 of 5,000")
    expect(button(page, "Next")).to_be_focused()
    page.get_by_label("Filter by case or trial").fill("run-4242")
    expect(page.locator(".summary")).to_have_count(1)


def test_a_held_gate_is_released(page, client):
    url = client.trial("held").put_case(
        "own", "version: 1\nplays_only: true\nturns: [{steps: [{gate: go}, {say: Hello}]}]"
    )
    with httpx.stream("POST", url, trust_env=False, timeout=30) as reply:
        page.goto(f"{client.url}/?trial=held")
        button(page, "Release go").click()
        assert b"RUN_FINISHED" in reply.read()
    expect(button(page, "Release go")).to_have_count(0)
    assert has_focus(page)


def test_cases_are_found_by_the_words_for_a_bug(page, client):
    page.goto(client.url)
    for words, id in (("dropped connection", "cut-mid-text"), ("failing tools", CASE), ("Tool failure", CASE)):
        page.get_by_label("Find a case or symptom").fill(words)
        expect(page.get_by_role("heading", name=id, exact=True)).to_be_visible()
        expect(page.get_by_role("heading", name="text-reply", exact=True)).to_have_count(0)
    expect(page.locator("#cases .url").first).to_have_text(f"POST {client.trial('dev-1').url(CASE)}")


def test_a_broken_case_file_and_a_stopped_server_show(page, tmp_path):
    (path := tmp_path / "mine.yaml").write_text(f"version: 1\nextends: {CASE}\n")
    with running(Settings(cases=[tmp_path])) as url:
        page.goto(url)
        expect(page.get_by_role("heading", name="mine", exact=True)).to_be_visible()
        path.write_text("version: 1\nturns: [")
        expect(page.locator("#problems")).to_contain_text("mine.yaml")
    expect(page.locator("#offline")).to_contain_text("out of date")
