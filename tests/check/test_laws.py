"""Each law, broken by a bug that is planted in a real app. test_real_apps.py has the lookalikes."""

import pytest

from tests.check.support import cases


@pytest.mark.parametrize(
    ("app", "bug", "case", "code", "event", "words"),
    [
        ("expenses", "crash-partial-args", "frontend-tool", "crash", "TOOL_CALL_START", "TypeError"),
        ("expenses", "junk", "frontend-tool", "junk", "TOOL_CALL_START", "undefined"),
        ("expenses", "spinner-stays", "run-error-mid-call", "stuck", "RUN_ERROR", "Working…"),
        ("expenses", "collapsed-spinner", "run-error-mid-call", "stuck", "RUN_ERROR", "collapsed"),
        ("expenses", "locked-input", "run-error", "stuck", "RUN_ERROR", "locked"),
        ("expenses", "no-error", "cut-mid-text", "silent", "CONNECTION_BROKEN", "connection broke"),
        ("expenses", "error-as-success", "tool-error-result", "false-success", "TOOL_CALL_RESULT", "Done"),
        ("expenses", "error-stays", "retry-after-failure", "stale", "RUN_FINISHED", "went wrong"),
        ("form", "takes-late-event", "retry-after-failure", "stale", "STATE_SNAPSHOT", "late"),
        ("expenses", "doubled-card", "snapshot-renames-ids", "differs", "MESSAGES_SNAPSHOT", "twice"),
        ("expenses", "double-submit", "approve-double-clicked", "repeated", "USER_APPROVE", "POST /api/reports"),
        ("expenses", "auto-approve", "approval-required", "ungated", "RUN_FINISHED", "nobody had"),
        ("expenses", "reject-approves", "approval-denied", "ungated", "USER_REJECT", "a yes"),
        ("form", "resumes-early", "approval-required", "ungated", "RUN_FINISHED", "nobody had"),
        ("form", "success-early", "approval-required", "ungated", "RUN_FINISHED", "Saved."),
        ("expenses", "note-lost", "draft-survives-failure", "lost-input", "RUN_ERROR", "Note"),
        ("expenses", "drops-results", "unanswered-tool-call", "bad-history", "TOOL_CALL_RESULT", "get_weather"),
    ],
)
def test_a_planted_bug_breaks_its_law_at_its_event(check, app_url, app, bug, case, code, event, words):
    # One of the lookalikes is a toast that tells of an error.
    decoys = {} if bug == "no-error" else {"decoy": 1}

    outcome = check(app_url(app, bug=bug, **decoys), *cases(case))

    assert (outcome.findings[case], outcome.code) == ((code, event), 1)
    assert words in outcome.rows[case]["diagnosis"]["message"]


def test_the_first_word_bug_is_one_finding_and_fails_even_a_run_with_no_text(check, app_url):
    texts = check(app_url("chat-first-word"), *cases("text-reply", "tool-success"))
    core = check(app_url("chat-first-word"), *cases("approval-required"))

    assert texts.findings == dict.fromkeys(["text-reply", "tool-success"], ("differs", "TEXT_MESSAGE_CONTENT"))
    assert {finding["about"] for _, finding in texts.problems + core.problems} == {"lost text"}
    message = core.problems[0][1]["message"]
    assert 'only "Marigolds" shows' in message
    assert core.verdicts == {"approval-required": "pass", "healthy-reply": "fail"}
