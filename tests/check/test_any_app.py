"""A Vue form with no AG-UI library, in front of a backend that notes each run that reaches it."""

import json

import pytest

from tests.check.support import FORM_UI, cases

ONE_CASE = cases("tool-failure")


def test_a_popup_behind_a_login_a_policy_and_a_slow_start_with_isolated_cases(check, site, tmp_path):
    site.needs_login, site.first_delay = True, 1.5
    cookie = {"name": "session", "value": "ada", "url": site.url}
    (tmp_path / "login.json").write_text(json.dumps({"cookies": [cookie], "origins": []}))

    outcome = check(f"{site.url}/?popup", storage_state="login.json", jobs=2)

    assert set(outcome.verdicts.values()) == {"pass"}
    assert (site.runs, set(site.visits)) == ([], {"first"})


@pytest.mark.parametrize(("button", "verdict"), [("", "pass"), ("&shut", "not-run")])
def test_a_closed_chat_is_opened_though_the_page_has_a_search_box(check, site, button, verdict):
    outcome = check(f"{site.url}/?popup&search{button}", *ONE_CASE)

    assert outcome.verdicts == {"tool-failure": verdict}


def test_a_run_as_the_app_loads_is_no_turn_and_a_toast_in_a_shadow_root_is_read(check, site):
    outcome = check(f"{site.url}/?greets&toast", *ONE_CASE, *cases("approval-required"))

    assert (outcome.problems, site.runs) == ([], [])


def test_xhr_a_slow_render_and_a_likelier_text_box_pass(check, site):
    outcome = check(f"{site.url}/?via=xhr&lag=700&more", *ONE_CASE, *cases("retry-after-failure"), ui=FORM_UI)

    assert outcome.problems == []
    assert site.runs == []


@pytest.mark.parametrize(("via", "verdict"), [("bare", "pass"), ("worker", "not-run")])
def test_a_running_server_has_the_same_row(check, site, server, via, verdict):
    outcome = check(f"{site.url}/?via={via}", *ONE_CASE, "--server", server.url, agent_urls="/own/agent")

    row = outcome.rows["tool-failure"]
    assert server.http.get("/results", params={"trial": row["runId"], "case": "tool-failure"}).json()["results"] == [
        row
    ]
    assert (row["verdict"], site.runs) == (verdict, [])


@pytest.mark.parametrize(
    ("via", "cause"),
    [
        ("worker", "POST /run came from a worker"),
        ("socket", "WebSocket"),
        ("other", "POST /chat, which is not AG-UI"),
        ("graphql", "GraphQL"),
    ],
)
def test_a_run_that_cannot_be_redirected_is_stopped(check, site, page, via, cause):
    outcome = check(f"{site.url}/?via={via}", *ONE_CASE)

    assert outcome.findings == {"tool-failure": "unreachable"}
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


def test_a_page_that_shows_nothing_passes_no_case(check, site):
    outcome = check(f"{site.url}/?bug=shows-nothing", "--suite", "core", *cases("wrong-role", "text-reply"), ui=FORM_UI)

    assert set(outcome.verdicts.values()) == {"not-observed"}


def test_a_selector_that_never_matches_is_blindness(check, site):
    ui = {"status": {"error": ".other"}, "actions": {"retry": "button.again"}}

    outcome = check(site.url, *ONE_CASE, *cases("retry-after-failure"), ui=ui)

    assert set(outcome.verdicts.values()) == {"not-observed"}
    assert "`ui.status.error`" in outcome.rows["tool-failure"]["waitingFor"]
    assert "`ui.actions.retry` (`button.again`)" in outcome.rows["retry-after-failure"]["waitingFor"]


def test_buttons_with_unclear_names_are_listed(check, site):
    outcome = check(f"{site.url}/?answers=Left,Right", *cases("approval-required", "approval-granted"))

    assert outcome.verdicts == {"approval-required": "pass", "approval-granted": "not-observed"}
    assert '"Left", "Right". Set `ui.actions.approve`' in outcome.rows["approval-granted"]["waitingFor"]


def test_no_report_holds_a_secret_of_the_url_or_of_a_page_error(check, site, tmp_path):
    (tmp_path / "strict.yaml").write_text("extends: tool-failure\nexpect: {page_errors: 0}")
    url = f"{site.url}/?bug=throws&access_token=hunter2#id_token=hunter3"

    outcome = check(url, "--cases", ".", *cases("strict", "tool-failure"), "--report", "report")

    row = outcome.rows["strict"]
    assert outcome.findings == {"strict": ("page-error", "RUN_ERROR")}
    assert outcome.rows["tool-failure"]["notes"] == ["Page error: TypeError: Key … cannot show …: …"]
    assert row["rerun"].endswith("--case strict --headed")
    assert (tmp_path / row["screenshotFile"]).read_bytes().startswith(b"\xff\xd8")
    assert [shot["at"]["type"] for shot in row["film"] if "picture" in shot] == ["STATE_SNAPSHOT", "RUN_ERROR"]
    for name in ("results.txt", "results.md", "results.html", "junit.xml", "results.json"):
        report = (tmp_path / "report" / name).read_text()
        assert "--headed" in report
        assert not any(secret in report for secret in ("hunter", "sk-live", "Lovelace"))


def test_a_frozen_page_is_a_crash_and_the_next_case_runs(check, site):
    outcome = check(f"{site.url}/?bug=freezes", *ONE_CASE, *cases("approval-required"), timeout="4s")

    assert outcome.findings == {"tool-failure": ("crash", "RUN_ERROR")}


def test_a_failure_that_does_not_repeat_is_a_note(check, site):
    outcome = check(f"{site.url}/?bug=silent-once", *ONE_CASE)

    assert outcome.verdicts == {"tool-failure": "pass"}
    assert "not when replayed alone" in outcome.rows["tool-failure"]["notes"][0]


@pytest.mark.parametrize(("allowed", "posts"), [([], []), (["/delete"], ["/delete"])])
def test_the_write_of_a_click_stays_in_the_page_unless_it_is_allowed(check, site, tmp_path, allowed, posts):
    case = {"extends": "tool-failure", "user": ["send", {"click": 'role=button[name="Delete"]'}]}
    (tmp_path / "own").mkdir()
    (tmp_path / "own/delete.yaml").write_text(json.dumps(case))

    outcome = check(f"{site.url}/?delete", "--cases", "own", *cases("delete"), allow_writes=allowed)

    assert (outcome.verdicts, site.runs) == ({"delete": "pass"}, posts)


@pytest.mark.parametrize(("query", "posts"), [("Clear chat", []), ("New chat&ask", []), ("New chat", ["/wipe"])])
def test_a_button_that_clears_or_asks_first_deletes_no_real_data(check, site, tmp_path, query, posts):
    expect = {"calls": [{"method": "POST", "path": "/wipe", "count": 1}]}
    case = {"description": "d", "user": ["send", "new-thread"], "turns": [{"steps": [{"say": "Hi"}]}], "expect": expect}
    (tmp_path / "wipe.yaml").write_text(json.dumps(case))

    outcome = check(f"{site.url}/?wipe={query}", "--cases", ".", *cases("wipe"))

    assert (outcome.verdicts, site.runs) == ({"wipe": "pass"}, posts)


def test_a_crash_in_a_healthy_run_counts_though_it_never_comes_again(check, site):
    outcome = check(f"{site.url}/?bug=crashes-once&emoji", *ONE_CASE)

    assert outcome.findings["healthy-update_profile"] == ("crash", "TOOL_CALL_RESULT")
    assert (outcome.verdicts["tool-failure"], outcome.code) == ("pass", 1)


def test_a_healthy_run_is_reported_for_the_one_of_its_bugs_that_no_case_shows(check, site):
    outcome = check(f"{site.url}/?bug=junk-and-saves-twice", *cases("tool-failure"))

    codes = {case: {finding["code"] for finding in row["findings"]} for case, row in outcome.rows.items()}
    assert codes == {"tool-failure": {"junk"}, "healthy-update_profile": {"repeated", "junk"}}


def test_a_dev_servers_and_a_monitors_writes_need_no_approval(check, site):
    posts = "posts=/__nextjs_original-stack-frames&posts=/api/1/envelope/?sentry_key=1&posts=/api/save"

    outcome = check(f"{site.url}/?{posts}", *cases("approval-required"))

    assert (
        outcome.rows["approval-required"]["diagnosis"]["message"] == "POST /api/save was sent before anyone approved."
    )


def test_an_app_on_plain_http_under_another_name_and_with_ids_in_snake_case_passes(check, site):
    url = site.url.replace("localhost", "frontend") + "/?via=snake"

    outcome = check(url, *cases("tool-failure"), browser_args=["--host-resolver-rules=MAP * 127.0.0.1"])

    assert outcome.verdicts == {"tool-failure": "pass"}


def test_a_prompt_that_offers_a_choice_is_explored_and_its_buttons_are_listed(check, site):
    forks = ("--fork", "t2-no-answer", "--fork", "t2-double-click-friday")

    explored = check(f"{site.url}/?times", *forks, command="explore")
    checked = check(f"{site.url}/?times", *cases("human-tool-approved"))

    assert list(explored.findings.values()) == [("repeated", "USER_CLICK")]
    assert '"Monday", "Friday"' in checked.rows["human-tool-approved"]["waitingFor"]
