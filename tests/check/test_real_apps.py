"""CopilotKit and assistant-ui apps that know nothing of the fixture."""

import pytest

from tests.check.support import CHAT_UI, FORM_UI


def test_correct_form_passes_the_core_suite_under_strict_mode(check, app_url):
    outcome = check(app_url("form", strict=1, transport="single"), ui=FORM_UI)

    assert outcome.verdicts == {"approval-required": "pass", "retry-after-failure": "pass", "tool-failure": "pass"}
    assert {row["sensor"] for row in outcome.rows.values()} == {"wire"}
    assert outcome.code == 0
    assert "[3/3] pass" in outcome.stderr


@pytest.mark.parametrize(
    ("bug", "case", "index", "layer", "named"),
    [
        ("stays-running", "tool-failure", 3, "ui-update", "`ui.status.error` (`[role=alert]`)"),
        ("no-retry", "tool-failure", "none", "ui-update", "`ui.actions.retry` (`button.retry`)"),
        ("takes-late-event", "retry-after-failure", 8, "active-attempt", "late"),
        ("resumes-early", "approval-required", 2, "approval-gate", "approval"),
        ("success-early", "approval-required", 2, "approval-gate", "completed"),
    ],
)
def test_planted_bug_fails_in_its_layer(check, app_url, bug, case, index, layer, named):
    outcome = check(app_url("form", bug=bug), "--case", case, ui=FORM_UI, grace="1s")

    row = outcome.rows[case]
    assert (row["verdict"], row["diagnosis"]["layer"]) == ("fail", layer)
    assert named in row["diagnosis"]["message"]
    assert bug == "resumes-early" or row["firstDivergentIndex"] == index
    assert outcome.code == 1


@pytest.mark.parametrize("app", ["chat", "legacy"])
def test_stock_copilotkit_needs_no_settings(check, app_url, app):
    outcome = check(app_url(app), "--case", "tool-success", "--case", "stop-mid-stream", "--jobs", "1")

    assert outcome.verdicts == {"tool-success": "pass", "stop-mid-stream": "pass"}


def test_stock_assistant_ui_retries_and_approves(check, app_url):
    outcome = check(app_url("assistant"), "--case", "retry-after-failure", "--case", "approval-granted", ui=CHAT_UI)

    assert outcome.verdicts == {"retry-after-failure": "pass", "approval-granted": "pass"}
