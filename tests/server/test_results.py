"""Observations, results, known failures, eviction and forks, over a real socket."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from agui_fixture import limits
from tests.reporting import CORRECT, DONE, FAILURE, Frontend, event, events, ui

STUCK = [*events(FAILURE[:3]), ui("running"), DONE]
KNOWN = {"case": "tool-failure", "index": 3, "layer": "ui-update", "reason": "The spinner stays"}
SUCCEEDS = {"toolResponse": {"attempt": 1, "result": {"secret": "${payload}"}}}


def status(http, **query):
    return http.get("/results", params=query).json()["status"]


def test_the_status_passes_only_when_every_asked_case_does(start):
    http = start()
    for case in CORRECT:
        assert (status(http), http.get("/results?strict=true").status_code) == ("not-run", 409)
        Frontend(http, "good", case).play()
    assert (status(http), http.get("/results?strict=true").status_code) == ("pass", 200)

    Frontend(http, "bad").play(*STUCK)
    Frontend(http, "later").play()
    assert [status(http), status(http, trial="good"), status(http, case="approval-required")] == [
        "fail",
        "pass",
        "pass",
    ]
    assert http.delete("/results?trial=bad").json() == {"forgotten": 1}
    assert status(http, suite="core") == "pass"
    http.delete("/results")
    assert status(http) == "not-run"


@pytest.mark.parametrize("query", ["strct=true", "case=nope", "suite=nope", "wait=301", "format=pdf"])
def test_a_mistyped_query_is_refused(server, query):
    reply = server.http.get(f"/results?{query}")
    assert reply.status_code in (404, 422)
    assert set(reply.json()) == {"error", "message"}


def test_wait_returns_when_the_trial_closes_by_itself(server, trial):
    app = Frontend(server.http, trial)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(app.results, wait=limits.WAIT_SECONDS)
        app.play(*CORRECT["tool-failure"])
        assert waiting.result()["status"] == "pass"
    app.report(ui("running"), DONE)
    assert app.row()["verdict"] == "fail"


def test_a_list_is_taken_whole_or_refused_whole_and_unknown_fields_are_dropped(server, trial):
    app = Frontend(server.http, trial)
    app.run()
    reply = app.report(event("request_received"), event("no-such-kind"))
    assert (reply.status_code, reply.json()["message"][:6]) == (422, "1.kind")
    assert app.report(event("request_received"), {**DONE, "caseId": "nope"}).status_code == 404
    assert app.row()["observed"] == []

    app.report({**event("request_received", prompt="secret"), **ui("running", text="secret")})
    assert len(app.row()["observed"]) == 1
    assert "secret" not in json.dumps(app.results())


@pytest.mark.parametrize("flood", [[DONE] * limits.OBSERVATIONS_PER_CASE, [{**DONE, "pad": "x" * 5 * limits.MB}]])
def test_evidence_refused_over_a_limit_leaves_no_pass(server, trial, flood):
    app = Frontend(server.http, trial).play()
    assert app.row()["verdict"] == "pass"
    assert app.report(*flood).status_code == 413
    assert app.row()["verdict"] == "not-observed"


def test_evidence_refused_before_the_first_run_leaves_no_pass(server, trial):
    app = Frontend(server.http, trial)
    assert app.report({**ui("completed"), "pad": "x" * 5 * limits.MB}).status_code == 413
    assert app.play().row()["verdict"] == "not-observed"


def test_null_in_an_optional_ui_field_is_the_same_as_leaving_it_out(server, trial):
    app = Frontend(server.http, trial).play()
    assert app.report(ui("completed", retry=None, also=None)).status_code == 200
    assert app.row()["verdict"] == "fail"


def test_an_evicted_scripted_refusal_is_remembered(start):
    http = start(max_trials=1)
    http.put("/trials/bad/cases/own", json={"routes": {"threads": {"status": 404}}, "expect": {"page_errors": 0}})
    http.get("/trials/bad/agent-ui-debug-fixture/own/threads")
    Frontend(http, "good").play()
    assert http.get("/results").json()["evicted"] == {"own": 1}


def test_a_known_failure_passes_until_it_changes_or_is_fixed(start):
    http = start(known_failures=[KNOWN])
    known = Frontend(http, "known").play(*STUCK).results()
    assert (known["status"], known["results"][0]["verdict"], known["results"][0]["known"]) == ("pass", "fail", True)
    assert Frontend(http, "other").play(*events(FAILURE[:2]), DONE).results()["status"] == "fail"
    fixed = Frontend(http, "fixed").play().results()
    assert (fixed["status"], fixed["results"][0]["fixed"]) == ("fail", True)


def test_eviction_never_turns_a_failure_into_a_pass(start):
    http = start(max_trials=2)
    Frontend(http, "bad").play(*STUCK)
    for name in ("a", "b", "c"):
        Frontend(http, name).play()
    results = http.get("/results?case=tool-failure").json()
    assert [row["runId"] for row in results["results"]] == ["b", "c"]
    assert (results["status"], results["evicted"]) == ("not-observed", {"tool-failure": 1})
    assert Frontend(http, "c").results()["status"] == "pass"
    assert Frontend(http, "bad").play().results()["status"] == "not-observed"

    http.delete("/results?trial=bad")
    assert status(http, case="tool-failure") == "pass"


def test_a_fork_diverges_where_its_condition_changed_and_leaves_the_original(start):
    http = start()
    original = Frontend(http, "original").play()
    before = original.row()
    made = http.post("/trials/original/fork", json={"caseId": "tool-failure", "id": "fork", "change": SUCCEEDS})
    assert (made.status_code, original.row()) == (201, before)
    assert http.get("/trials/fork/comparison").status_code == 409

    http.post(made.json()["url"])
    comparison = http.get("/trials/fork/comparison").json()
    divergence = comparison["divergence"]
    assert (comparison["source"], comparison["changed"]) == ("emitted", {"condition": "toolResponse", "attempt": 1})
    assert (divergence["index"], divergence["expected"]["kind"], divergence["observed"]["kind"]) == (
        2,
        "tool_failed",
        "tool_completed",
    )

    Frontend(http, "fork").report(*events([*FAILURE[:2], "tool_completed"]), ui("completed"), DONE)
    comparison = http.get("/trials/fork/comparison").json()
    assert (comparison["source"], comparison["ui"]["fork"]) == ("observed", [{"status": "completed"}])
    assert original.row() == {**before, "replay": 2}
    assert status(http, case="tool-failure") == "pass"
    assert Frontend(http, "another").run()[-1]["type"] == "RUN_ERROR"


@pytest.mark.parametrize(
    ("more", "code"),
    [
        ({"change": {}}, 422),
        ({"change": {**SUCCEEDS, "input": "other"}}, 422),
        ({"change": {"toolResponse": {"attempt": 1, "result": {}, "error": "x"}}}, 422),
        ({"change": {"input": "Change my name to Ada Lovelace"}}, 422),
        ({"change": SUCCEEDS, "id": "original"}, 409),
        ({"change": SUCCEEDS, "caseId": "approval-required"}, 404),
    ],
)
def test_a_fork_that_is_not_one_change_is_refused(start, more, code):
    http = start()
    Frontend(http, "original").play()
    before = http.get("/results").json()
    assert http.post("/trials/original/fork", json={"caseId": "tool-failure", **more}).status_code == code
    assert http.get("/results").json() == before


def test_an_experiment_does_not_count_and_a_failed_trial_cannot_become_one(start):
    http = start()
    http.put("/trials/trying", json={"experiment": True})
    Frontend(http, "trying").play()
    assert status(http, case="tool-failure") == "not-run"
    Frontend(http, "bad").play(*STUCK)
    assert http.put("/trials/bad", json={"experiment": True}).status_code == 409
