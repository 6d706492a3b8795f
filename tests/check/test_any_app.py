"""A Vue app, read through selectors, in front of a backend that notes each run that reaches it."""

import json

import pytest

from tests.check.support import FORM_UI

ONE_CASE = ("--case", "tool-failure")


def test_popup_login_policy_and_slow_start_with_isolated_cases(check, site, tmp_path):
    site.needs_login, site.first_delay = True, 1.5
    cookie = {"name": "session", "value": "ada", "url": site.url}
    (tmp_path / "login.json").write_text(json.dumps({"cookies": [cookie], "origins": []}))
    ui = {**FORM_UI, "actions": {**FORM_UI["actions"], "open": ".launcher"}}

    outcome = check(
        f"{site.url}/?popup", *ONE_CASE, "--case", "approval-required", ui=ui, storage_state="login.json", jobs=1
    )

    assert set(outcome.verdicts.values()) == {"pass"}
    assert (site.runs, site.visits) == ([], ["first", "first"])


def test_xhr_and_a_slow_render_pass_with_isolated_cases(check, site):
    outcome = check(f"{site.url}/?via=xhr&lag=700", *ONE_CASE, "--case", "retry-after-failure", ui=FORM_UI, jobs=1)

    assert set(outcome.verdicts.values()) == {"pass"}
    assert (site.runs, site.visits) == ([], ["first", "first"])


def test_configured_url_on_a_running_server(check, site, server):
    outcome = check(f"{site.url}/?via=bare", *ONE_CASE, "--server", server.url, ui=FORM_UI, agent_urls="/own/agent")

    trial = outcome.rows["tool-failure"]["runId"]
    assert server.http.get("/results", params={"trial": trial, "case": "tool-failure"}).json()["results"][0]["emitted"]
    assert site.runs == []


@pytest.mark.parametrize(
    ("via", "cause"),
    [("worker", "POST /run came from a worker"), ("socket", "WebSocket"), ("other", "POST /chat, which is not AG-UI")],
)
def test_a_run_that_cannot_be_redirected_is_stopped(check, site, page, via, cause):
    outcome = check(f"{site.url}/?via={via}", *ONE_CASE, ui=FORM_UI, grace="500ms")

    assert outcome.verdicts == {"tool-failure": "not-run"}
    assert cause in outcome.rows["tool-failure"]["waitingFor"]
    assert site.runs == []

    # Without `check`, the same message does reach the backend.
    page.goto(f"{site.url}/?via={via}")
    page.fill("input", "Hello")
    page.press("input", "Enter")
    for _ in range(400):
        if not site.runs:
            page.wait_for_timeout(25)
    assert len(site.runs) == 1


def test_what_no_selector_covers_is_not_observed(check, site):
    outcome = check(site.url, ui={"status": {"running": ".spinner", "completed": ".saved"}}, grace="500ms")

    assert set(outcome.verdicts.values()) == {"not-observed"}
    assert "Set `ui.status.error`, `ui.actions.retry`" in outcome.rows["tool-failure"]["waitingFor"]
    assert "Set `ui.actions.retry`" in outcome.rows["retry-after-failure"]["waitingFor"]
    assert "Set `ui.status.awaiting_approval`" in outcome.rows["approval-required"]["waitingFor"]


def test_a_step_that_cannot_be_done_fails_with_a_full_report(check, site, tmp_path):
    ui = {**FORM_UI, "actions": {"retry": "button.again"}}

    outcome = check(f"{site.url}/?bug=throws", "--case", "retry-after-failure", ui=ui, grace="500ms")

    row = outcome.rows["retry-after-failure"]
    assert (row["verdict"], row["diagnosis"]["layer"]) == ("fail", "ui-update")
    assert "`ui.actions.retry` (`button.again`)" in row["diagnosis"]["message"]
    assert row["pageErrors"] == ["TypeError: Cannot show …: …"]
    assert row["rerun"].endswith("bug=throws' --case retry-after-failure --headed")
    assert (tmp_path / row["screenshotFile"]).read_bytes().startswith(b"\xff\xd8")
    for name in ("results.txt", "results.md", "results.html", "junit.xml"):
        report = (tmp_path / "report" / name).read_text()
        assert "--headed" in report and "TypeError" in report and "Lovelace" not in report
    assert row["screenshot"] in (tmp_path / "report/results.html").read_text()


def test_a_frozen_page_does_not_pass_and_the_next_case_runs(check, site):
    cases = (*ONE_CASE, "--case", "approval-required")

    outcome = check(f"{site.url}/?bug=freezes", *cases, ui=FORM_UI, jobs=1, timeout="5s")

    assert outcome.verdicts == {"tool-failure": "not-observed", "approval-required": "pass"}
    assert "froze" in outcome.rows["tool-failure"]["waitingFor"]
