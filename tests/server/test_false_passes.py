"""Ways in which a gate could turn green without a frontend that is right."""

import json
import time
from textwrap import dedent

import pytest

from agui_fixture import limits
from agui_fixture.cli.main import main
from tests.reporting import CORRECT, DONE, FAILURE, LATE, SUCCESS, Frontend, events, ui

STUCK = [*events(FAILURE[:3]), ui("running"), DONE]
NO_RETRY = [*events(FAILURE), ui("error", retry=False), DONE]
OWN = "suites: {}\nturns: [{{steps: [say: hi]}}]\nexpect: {{ui: {{status: idle}}}}\n"


def results(http, **query):
    return http.get("/results", params=query).json()


def play_core(http, trial="good"):
    for case in CORRECT:
        Frontend(http, trial, case).play()


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline


@pytest.mark.parametrize("more", ["", "suites: mine"])
def test_a_case_that_replaces_a_built_in_one_stays_in_its_suites(start, tmp_path, more):
    (tmp_path / "tool-failure.yaml").write_text(f"extends: tool-failure\n{more}")
    http = start(cases=[tmp_path])
    for case in ("retry-after-failure", "approval-required"):
        Frontend(http, "t", case).play()
    assert results(http, suite="core")["status"] == "not-run"
    Frontend(http, "t").play(*STUCK)
    assert results(http, suite="core")["status"] == "fail"


def test_a_suite_is_the_same_in_any_letter_case(start, tmp_path):
    (tmp_path / "mine.yaml").write_text(OWN.format("Core"))
    http = start(cases=[tmp_path])
    play_core(http)
    assert [results(http, suite=name)["status"] for name in ("core", "CORE")] == ["not-run"] * 2


@pytest.mark.parametrize(
    ("change", "case", "cause"),
    [
        (lambda folder: (folder / "mine.yaml").unlink(), "mine", "removed"),
        (lambda folder: (folder / "mine.yaml").write_text("turns: ["), "mine", "not valid YAML"),
        (lambda folder: (folder / "new.yaml").write_text("suites: core\ntrns: []"), "new", "unknown key"),
    ],
)
def test_a_required_case_whose_file_is_gone_or_broken_is_no_pass(start, tmp_path, change, case, cause):
    (tmp_path / "mine.yaml").write_text(OWN.format("core"))
    http = start(cases=[tmp_path])
    play_core(http)
    mine = Frontend(http, "good", "mine")
    mine.report(mine.run()[0]["metadata"]["fixture"], ui("idle"), DONE)
    assert results(http)["status"] == "pass"

    change(tmp_path)

    eventually(lambda: results(http)["status"] == "not-run")
    [row] = [row for row in results(http, suite="core")["results"] if row["verdict"] != "pass"]
    assert (row["caseId"], row["findings"][0]["code"]) == (case, "missing-case")
    assert cause in row["waitingFor"]
    assert results(http, case="tool-failure")["status"] == "pass"


BY_FINDINGS = {"findings": [{"code": "wrong-retry", "turn": 1, "index": 6}]}
BY_INDEX = {"index": "none", "layer": "ui-update"}


@pytest.mark.parametrize("entry", [BY_FINDINGS, BY_INDEX])
@pytest.mark.parametrize(
    "worse",
    [
        [*events(FAILURE), ui("completed"), ui("error", retry=True)],
        [*events(FAILURE), ui("completed"), ui("error", retry=False)],
        [*events(FAILURE), ui("error", retry=False), {"screen": {"errors": 1, "blank": True}}],
        [*events(FAILURE), ui("error", retry=False, editable=False)],
    ],
)
def test_a_known_failure_covers_its_own_finding_and_no_other(start, entry, worse):
    http = start(known_failures=[{"case": "tool-failure", "reason": "No retry yet", **entry}])
    assert Frontend(http, "known").play(*NO_RETRY).results()["status"] == "pass"
    assert Frontend(http, "worse").play(*worse, DONE).results()["status"] == "fail"


def test_an_entry_by_index_prints_its_new_form(start):
    http = start(known_failures=[{"case": "tool-failure", "reason": "No retry yet", **BY_INDEX}])
    [note] = Frontend(http, "t").play(*NO_RETRY).row()["notes"]
    assert "findings: [{code: wrong-retry, turn: 1, index: 6}]" in note


def test_a_known_failure_is_no_pass_while_more_findings_may_come(start):
    entry = {"case": "tool-failure", "reason": "r", "findings": {"code": "false-success", "turn": 1, "index": 0}}
    app = Frontend(start(known_failures=[entry]), "t").play(*events(FAILURE[:1]), ui("completed"))
    assert (app.row()["known"], app.results()["status"]) == (True, "pending")


@pytest.mark.parametrize(("query", "code"), [("", 409), ("&strict=false", 422), ("&trial=", 422)])
def test_a_slash_or_a_second_value_does_not_undo_strict(server, trial, query, code):
    assert server.http.get(f"/results/?trial={trial}&strict=true{query}").status_code == code


def test_every_named_trial_counts(start, capsys):
    http = start()
    Frontend(http, "bad").play(*STUCK)
    Frontend(http, "ok").play()
    asked = ["results", "--url", str(http.base_url), "--case", "tool-failure"]
    codes = [main([*asked, "--trial", first, "--trial", "ok"]) for first in ("bad", "misspelt", "ok")]
    assert codes == [1, 1, 0]


@pytest.mark.parametrize(
    "refused",
    [
        lambda app: app.report(ui("finished")),
        lambda app: app.report({**DONE, "caseId": "nope"}),
        lambda app: app.http.post("/observations", content=f'[{{"runId": "{app.trial}", '),
        lambda app: app.http.post(app.path, content='{"messages": 5}'),
        lambda app: app.http.post(app.path, content=b" " * (limits.RUN_BODY_BYTES + 1)),
        lambda app: app.http.post(f"{app.path}/agent/nobody/run"),
        lambda app: app.http.post(
            "/agent-ui-debug-fixture/approval-required", content=f'{{"threadId": "{app.trial}", "resume": 1}}'
        ),
    ],
)
def test_refused_input_that_names_a_trial_leaves_it_unable_to_pass(server, trial, refused):
    app = Frontend(server.http, trial, "approval-required").play()
    assert app.row()["verdict"] == "pass"
    assert refused(app).is_client_error
    assert (app.row()["verdict"], app.row()["findings"][0]["code"]) == ("not-observed", "refused")


def test_another_website_cannot_spoil_a_trial(server, trial):
    app = Frontend(server.http, trial).play()
    assert server.http.post(app.path, content="{", headers={"Origin": "https://example.com"}).status_code == 403
    assert app.row()["verdict"] == "pass"


@pytest.mark.parametrize(
    ("payload", "outcome"),
    [
        ({"approved": True, "newsletter": "no"}, "ran"),
        ({"decisions": [{"type": "approve"}]}, "ran"),
        ({"isApproved": True, "type": "report"}, "ran"),
        ("Yes!", "ran"),
        ({"verdict": "ship it", "note": "x"}, "ran"),
        ({"decisions": [{"type": "reject"}]}, "declined"),
        ({"decisions": [{"type": "approve"}, {"type": "reject"}]}, "declined"),
        ({"cancelled": True}, "declined"),
        ('{"accepted": false}', "declined"),
        ({"decisions": [{"type": "approve"}, {"type": "edit"}]}, "refused"),
        ("I would rather you did not", "refused"),
        ({"cancelled": False}, "refused"),
        ({}, "refused"),
        (None, "refused"),
    ],
)
def test_only_a_clear_yes_runs_the_tool(start, payload, outcome):
    app = Frontend(start(yes_answers=[{"verdict": "ship it"}]), "t", "approval-denied")
    app.run()
    reply = app.http.post(app.path, json={"resume": [{"interruptId": "i", "status": "resolved", "payload": payload}]})
    app.report(DONE)
    assert (reply.status_code, app.row()["toolExecutions"]) == (409 if outcome == "refused" else 200, outcome == "ran")
    if outcome == "refused":
        assert "`yes_answers`" in reply.json()["message"]
        assert (app.row()["verdict"], app.row()["waitingFor"]) == ("not-observed", reply.json()["message"])


@pytest.mark.parametrize(
    "ending",
    [
        [ui("completed", also=["error"]), LATE],
        [ui("completed"), ui("completed", also=["error"]), LATE],
        [ui("completed"), ui("error"), LATE, ui("completed")],
    ],
)
def test_an_old_error_that_stays_or_comes_back_fails(server, trial, ending):
    app = Frontend(server.http, trial, "retry-after-failure")
    row = app.play(*events(FAILURE), ui("error"), *events(SUCCESS, 2), *ending, DONE).row()
    assert (row["verdict"], [finding["code"] for finding in row["findings"]]) == ("fail", ["stale"])


@pytest.mark.parametrize(
    ("text", "words"), [("{order: [X, X]}", "twice"), ('{hides: "You said ${input}"}', "cannot use ${input}")]
)
def test_an_expectation_that_cannot_be_judged_is_refused(server, trial, text, words):
    source = f"turns: [{{steps: [say: X]}}]\nexpect: {{text: {text}}}"
    assert words in server.http.put(f"/trials/{trial}/cases/mine", content=source).json()["message"]


def own(server, trial, source):
    assert server.http.put(f"/trials/{trial}/cases/mine", content=dedent(source)).status_code == 201
    return Frontend(server.http, trial, "mine")


def test_a_late_event_keeps_its_operation(server, trial):
    app = own(
        server,
        trial,
        """
        plays_only: true
        tool: {name: f, responses: {error: no}, state: null}
        turns: [{steps: [call: {as: a}, execute: {operation: saving}]}, {steps: [late: {for: a, after: 0s}]}]
        """,
    )
    assert "STATE_SNAPSHOT" not in json.dumps([app.run(), app.run()])
    assert app.row()["emitted"][-1].items() >= {"correlationId": "saving", "late": True}.items()


def test_a_malformed_snapshot_and_a_gate_named_auto_can_be_played(server, trial):
    steps = "[unchecked: {type: MESSAGES_SNAPSHOT, messages: 5}, gate: auto]"
    app = own(server, trial, f"plays_only: true\nturns: [{{steps: {steps}}}, {{}}]")
    assert server.http.post(f"/trials/{trial}/gates/auto").is_success
    app.run()
    assert app.run(messages=[{"role": "tool", "toolCallId": "x"}])[-1]["type"] == "RUN_FINISHED"
