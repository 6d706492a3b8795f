"""Sound apps that know nothing of the fixture, with no settings."""

import pytest

from tests.check.support import cases

SAMPLE = cases(
    "tool-failure", "retry-after-failure", "approval-denied", "cut-mid-arguments", "stop-then-send", "tool-success"
)


def test_the_catalogue_finds_nothing_in_a_sound_app_full_of_lookalikes(check, backend):
    outcome = check(backend.url("expenses", decoy=1), "--suite", "all", jobs=2)

    assert outcome.problems == []
    assert list(outcome.verdicts.values()).count("pass") > 90
    assert outcome.rows["frontend-tool"]["notes"] == ["The case borrowed the app's tool add_expense."]
    assert {post.path for post in backend.posts} <= {"/api/analytics"}


@pytest.mark.parametrize("app", ["expenses-1.61", "expenses-1.68", "expenses-next"])
def test_other_builds_of_it_pass(check, backend, app):
    outcome = check(backend.url(app), *SAMPLE, *cases("human-tool-approved", "state-sync"))

    assert set(outcome.verdicts.values()) == {"pass"}, outcome.problems
    assert (outcome.code, backend.posts) == (0, [])


@pytest.mark.parametrize("app", ["vue", "angular"])
def test_a_page_on_the_plain_client_passes_what_applies(check, app_url, app):
    outcome = check(app_url(app), *SAMPLE, *cases("frontend-tool", "state-sync", "reconnect-replays"))

    assert outcome.findings == dict.fromkeys(["frontend-tool", "state-sync", "reconnect-replays"], "does-not-apply")


def test_a_form_passes_the_core_suite_under_strict_mode_and_shows_no_replies(check, app_url):
    outcome = check(app_url("form", strict=1, transport="single"), "--suite", "core", *cases("text-reply"))

    assert outcome.findings == {"text-reply": "does-not-apply"}
    assert "[4/4]" in outcome.stderr


def test_stock_copilotkit_fails_only_where_production_shows_no_error(check, app_url):
    outcome = check(app_url("chat", threads=1), *cases("stop-mid-stream", "threads-401", "run-error"))

    assert outcome.findings == {"run-error": ("silent", "RUN_ERROR")}


def test_the_banner_that_copilotkit_shows_on_localhost_does_not_count(check, app_url):
    outcome = check(app_url("legacy"), *cases("tool-success", "http-500"))

    assert outcome.findings == {"http-500": ("silent", "HTTP_ERROR")}


def test_stock_assistant_ui_retries_and_approves(check, app_url):
    outcome = check(app_url("assistant"), *cases("run-error-then-send", "approval-granted"))

    assert set(outcome.verdicts.values()) == {"pass"}, outcome.problems
