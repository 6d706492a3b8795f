"""A fork's verdict follows what the fork sent."""

import pytest

from agui_fixture.cases import forks
from agui_fixture.cases.case import Case
from agui_fixture.cases.catalogue import Catalogue
from tests.reporting import DONE, Frontend, ui

SUCCEEDS, FAILS = {"toolResponse": {"result": {"saved": "yes"}}}, {"toolResponse": {"error": "Timed out"}}
ECHO = {
    "extends": "text-reply",
    "input": "Ada",
    "turns": [{"when": {"text": "Ada"}, "steps": [{"say": "Hi ${input}"}]}],
}
ECHO["expect"] = {"text": {"once": "Hi Ada"}}


def verdict_of_fork(http, case, change, status, phrases=None):
    """A frontend that relays every event of one turn, and ends on this status with none of the case's phrases."""
    Frontend(http, "original", case).run()
    made = http.post("/trials/original/fork", json={"caseId": case, "change": change})
    fork = Frontend(http, made.json()["id"], case)
    traced = [event["metadata"]["fixture"] for event in fork.run() if "fixture" in event.get("metadata", {})]
    rendered = {**traced[-1], "kind": "ui_rendered"}
    screen = {"screen": {"errors": 0, "counts": phrases}}
    fork.report(*traced, ui(status, retry=status == "error"), rendered, screen, DONE)
    return fork.row()["verdict"]


@pytest.mark.parametrize(
    ("case", "change", "right", "wrong"),
    [
        ("tool-failure", SUCCEEDS, "completed", "error"),
        ("tool-failure", FAILS, "error", "completed"),
        ("tool-failure", {"toolResponse": {"attempt": 2, "result": 1}}, "error", "completed"),
        ("retry-after-failure", SUCCEEDS, "completed", "running"),
        ("tool-success", FAILS, "error", "completed"),
    ],
)
def test_a_fork_passes_when_it_is_handled_rightly_and_only_then(start, case, change, right, wrong):
    assert [verdict_of_fork(start(), case, change, status) for status in (right, wrong)] == ["pass", "fail"]


def test_a_fork_drops_phrases_that_quote_the_old_input_and_keeps_the_scripts_own(start):
    http = start()
    http.put("/trials/original/cases/echo", json=ECHO).raise_for_status()
    assert verdict_of_fork(http, "echo", {"input": "Grace"}, "idle", [0]) == "pass"
    assert verdict_of_fork(http, "tool-success", {"input": "Let me"}, "idle", [0, 0]) == "fail"


def test_a_fork_drops_an_element_that_quotes_the_old_result():
    data = {**Catalogue().get("tool-success").data, "expect": {"elements": {"target": ".card", "text": "Sky: wet"}}}
    case = Case.model_validate(data)
    changes = (SUCCEEDS, {"input": "Another"})
    assert [forks.fork(case, forks.Change(**change)).expect.targets for change in changes] == [[], [".card"]]


def test_every_built_in_case_can_be_forked():
    catalogue = Catalogue()
    for loaded in map(catalogue.get, catalogue.ids):
        for change in (SUCCEEDS, FAILS) if loaded.case.tool and loaded.case.tool.responses else ():
            assert loaded.changed(forks.fork(loaded.case, forks.Change(**change))).script().turns
