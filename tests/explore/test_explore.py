"""One conversation and no settings, on an app with cards, shared state, a free field and an approval."""

import json

import pytest

from agui_fixture.cli.main import main
from tests.check import support
from tests.explore.support import MARCH


def only(*forks):
    return [word for fork in forks for word in ("--fork", f"march.{fork}")]


def test_the_sound_app_has_no_finding_and_its_backend_gets_no_write(explore, backend):
    outcome = explore(backend.url("expenses", decoy=1), MARCH, jobs=2)

    assert (outcome.problems, outcome.code) == ([], 0)
    assert len(outcome.rows) > 60
    coverage = " ".join(json.loads(outcome.stdout)["coverage"])
    assert all(word in coverage for word in ("search_receipts", "add_expense", "submit_report", "State keys: expenses"))
    assert {post.path for post in backend.posts} <= {"/api/analytics"}


@pytest.mark.parametrize(
    ("bug", "fork", "row", "code", "event"),
    [
        ("spinner-stays", "t1-error-after-search_receipts-args", None, "stuck", "RUN_ERROR"),
        ("no-error", "t1-drop-mid-text", None, "silent", "CONNECTION_BROKEN"),
        ("error-stays", "t1-error-then-retry", None, "stale", "RUN_FINISHED"),
        ("crash-partial-args", "healthy", None, "crash", "TOOL_CALL_START"),
        ("crash-empty-result", "t1-search_receipts-result-no-items", None, "crash", "TOOL_CALL_RESULT"),
        ("error-as-success", "t1-search_receipts-result-error", None, "false-success", "TOOL_CALL_RESULT"),
        ("optimistic-row", "t2-error-after-add_expense-args", None, "false-success", "RUN_ERROR"),
        ("ignores-delta", "all-state-as-snapshots", None, "differs", "STATE_SNAPSHOT"),
        ("double-submit", "t4-double-click-approve", None, "repeated", "USER_APPROVE"),
        ("handler-twice", "t1-error-at-start", "healthy", "repeated", "RUN_FINISHED"),
        ("reject-approves", "t4-click-reject", None, "ungated", "USER_REJECT"),
        ("note-lost", "t1-draft-then-error", None, "lost-input", "RUN_ERROR"),
    ],
)
def test_a_planted_bug_is_found_with_its_code_and_event(explore, app_url, bug, fork, row, code, event):
    outcome = explore(app_url("expenses", bug=bug), MARCH, *only(fork))

    assert (outcome.findings.get(f"march.{row or fork}"), outcome.code) == ((code, event), 1)


def test_out_writes_a_smaller_case_that_fails_until_the_bug_is_fixed(explore, app_url, tmp_path):
    found = explore(app_url("expenses", bug="reject-approves"), MARCH, *only("t4-click-reject"), "--out", "found")

    [path] = (tmp_path / "found").iterdir()
    assert "submit_report" in path.read_text() and "search_receipts" not in path.read_text()
    assert found.rows["march.t4-click-reject"]["rerun"].endswith("--fork march.t4-click-reject --headed")
    runs = [
        support.check(tmp_path, url, "--cases", "found", "--case", path.stem, jobs=1)
        for url in (app_url("expenses", bug="reject-approves"), app_url("expenses"))
    ]
    assert [run.findings for run in runs] == [{path.stem: ("ungated", "USER_REJECT")}, {}]


def test_without_a_conversation_the_declared_tools_are_explored_and_a_spent_budget_is_no_pass(explore, backend):
    outcome = explore(backend.url("expenses"), "--budget", "0s", "--shard", "2/4")

    saved = json.loads(outcome.stdout)
    assert (set(outcome.findings.values()), outcome.code, saved["shard"]) == ({"interrupted"}, 1, [2, 4])
    assert all(tool in " ".join(saved["coverage"]) for tool in ("add_expense", "submit_report", "budget left", "--say"))
    assert backend.posts == []


def test_a_capture_is_a_conversation_and_what_never_shows_is_named(explore, app_url, server, tmp_path):
    (tmp_path / "run.sse").write_text(server.http.get("/agent-ui-debug-fixture/tool-success").text)

    outcome = explore(app_url("vue"), "run.sse", "--fork", "run.t1-get_weather-result-error")

    assert outcome.verdicts == {"run.t1-get_weather-result-error": "pass"}
    assert "Changing the state key status had no visible effect." in json.loads(outcome.stdout)["coverage"]


@pytest.mark.parametrize(
    ("option", "words"), [("--budget=soon", "such as 90s"), ("--shard=3/2", "K/N"), ("missing.yaml", "cannot be read")]
)
def test_a_bad_option_is_refused_before_the_browser_starts(capsys, option, words):
    assert main(["explore", "http://localhost:1", option]) == 2
    assert words in capsys.readouterr().err
