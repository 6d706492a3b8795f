"""Cases that touch an app's own UI pass the sound order desk, and fail each bug that is planted in its code."""

from pathlib import Path

import pytest

from tests.check.support import cases

OWN = Path(__file__).with_name("own_ui")
# Each row has a case, its bugs, and its first finding's code, event and words.
# The bugs of one run are switched on together, so none of them may fail another's case.
RUNS = {
    "own": [
        ("edited-approval", "edit-ignored", "wrong-call", "USER_APPROVE", "was sent without that text"),
        ("row-highlighted", "no-highlight", "wrong-element", "RUN_FINISHED", "`li.marked` shows 0 times"),
        ("one-card", "card-twice", "wrong-element", "TOOL_CALL_END", "shows 2 times, and should show once"),
        ("deletion-is-kept", "delete-local", "wrong-request", "RUN_FINISHED", '`orders` to be ["8"]'),
        ("view-stays", "view-jumps", "wrong-element", "RUN_FINISHED", "`.user` is outside the viewport"),
        ("draft-beats-suggestion", "suggestion-overwrites", "wrong-element", "CUSTOM", 'order", not "Call me"'),
        ("quiet-console", "update-depth", "console-error", "STATE_DELTA", "React error #185"),
        ("card-is-readable", "summary-lost", "wrong-text", "TOOL_CALL_ARGS", '"2077" does not show'),
        ("escape-stops", "no-escape", "wrong-element", "USER_PRESS", "None of `any_of` holds"),
        ("follow-up-run-id", "reuses-run-id", "wrong-request", "RUN_FINISHED", "a new run id"),
        ("approval-spent-by-failed-run", "resume-sticks", "wrong-request", "RUN_ERROR", "not a resume"),
        ("send-during-run", "send-lost", "wrong-text", "RUN_FINISHED", 'not "Make it short"'),
    ],
    "built-in": [
        ("card-is-readable", "badge-invisible", "wrong-element", "RUN_FINISHED", "`.badge` shows 0 times"),
        ("cards-share-parent", "first-call-only", "differs", "TOOL_CALL_START", "does not show here"),
        ("resume-repeats-call", "resume-adds-card", "differs", "TOOL_CALL_START", '"update_profile" shows here'),
        ("snapshot-merges-call-and-text", "merges-snapshots", "differs", "MESSAGES_SNAPSHOT", "twice"),
        ("snapshot-mid-text", "snapshot-closes-text", "differs", "TEXT_MESSAGE_CONTENT", 'only "The doors open"'),
        ("result-in-next-request", "drops-results", "bad-history", "TOOL_CALL_RESULT", "get_weather"),
        ("activity-patched-later", "activity-own-run", "wrong-text", "ACTIVITY_DELTA", "Chapter six"),
        ("frontend-tool-approved", "approved-tool-skipped", "wrong-text", "RUN_FINISHED", "its new look"),
        ("draft-during-run", "draft-cleared", "lost-input", "RUN_FINISHED", '"Message"'),
        ("draft-survives-failure", "note-lost", "lost-input", "RUN_ERROR", '"Note"'),
        ("arguments-after-end", "busy-after-refusal", "stuck", "RUN_FINISHED", "spinner"),
        ("regenerate", "regenerate-keeps", "wrong-text", "TEXT_MESSAGE_CONTENT", "shows, and must not"),
        ("approve-double-clicked", "double-submit", "repeated", "USER_APPROVE", "POST /api/reports"),
    ],
}
PROVED = sorted({case for rows in RUNS.values() for case, *_ in rows})


def test_the_sound_page_passes_every_case_and_its_writes_stay_in_the_page(check, backend):
    ids = [*PROVED, "approve-by-keyboard"]

    outcome = check(backend.url("desk"), "--cases", OWN, *cases(*ids))

    assert outcome.verdicts == dict.fromkeys(ids, "pass"), outcome.problems
    assert backend.posts == []


@pytest.mark.parametrize("run", RUNS)
def test_each_planted_bug_fails_its_case_at_its_event(check, app_url, run):
    ids, bugs, *_ = zip(*RUNS[run], strict=True)

    outcome = check(app_url("desk", bug=",".join(bugs)), "--cases", OWN, *cases(*ids))

    assert outcome.findings == {case: (code, event) for case, _, code, event, _ in RUNS[run]}
    for case, *_, words in RUNS[run]:
        assert words in outcome.rows[case]["diagnosis"]["message"]


def test_a_target_that_finds_nothing_is_blamed_on_the_right_side(check, app_url, tmp_path):
    sources = {
        "absent": "user: [send, click: .nowhere]\nexpect: {laws: true}",
        "optional": "needs: target\nuser: [send, click: .nowhere]\nexpect: {laws: true}",
        "malformed": "expect: {elements: {target: 'p:no-such-state', count: 0}}",
        "unproved": "expect: {elements: {target: .nowhere, count: 0}}",
        "undrawn": "needs: activity\nexpect: {laws: true}",
    }
    for id, source in sources.items():
        (tmp_path / f"{id}.yaml").write_text(f"{source}\nturns: [steps: [say: Here I am.]]")

    outcome = check(app_url("desk"), "--cases", ".", *cases(*sources))

    assert outcome.findings == {
        "absent": ("no-control", "RUN_FINISHED"),
        "optional": "does-not-apply",
        "malformed": "not-driven",
        "undrawn": "does-not-apply",
    }
    assert "`p:no-such-state` is not a target" in outcome.rows["malformed"]["waitingFor"]
    assert outcome.rows["unproved"]["notes"] == ["`.nowhere` never matched, so a mistake in it would go unnoticed."]


def test_collapsed_text_neither_shows_nor_offends_even_when_it_is_there_twice(check, app_url, tmp_path):
    turns = "turns: [steps: [repeat: {times: 2, steps: [call: {name: look, args: folded words}, result: ok]}]]"
    sources = {"hides": "text: {hides: folded words}", "shows": "any_of: [text: {shows: folded words}]"}
    for id, source in sources.items():
        (tmp_path / f"{id}.yaml").write_text(f"{turns}\nexpect: {{{source}}}")

    outcome = check(app_url("desk"), "--cases", ".", *cases(*sources))

    assert outcome.findings == {"shows": ("wrong-text", "TOOL_CALL_ARGS")}
