"""Plays a case and judges it in this process, with no socket, clock or browser."""

from functools import cache

from pydantic import ConfigDict, TypeAdapter

from agui_fixture.cases.catalogue import Catalogue
from agui_fixture.cases.loader import load_case
from agui_fixture.cases.yamlfile import Document
from agui_fixture.engine import intake, player
from agui_fixture.engine.journal import Ended, Observed, TrialJournal
from agui_fixture.engine.judge import judge
from agui_fixture.model.observation import Observation
from agui_fixture.model.results import Row
from tests.reporting import TURNS

CATALOGUE = Catalogue()
FAILED, RETRY, APPROVAL = "tool-failure", "retry-after-failure", "approval-required"
_ROWS = TypeAdapter(list[Row], config=ConfigDict(extra="forbid", strict=True))


@cache
def loaded(case):
    """`case` is the id of a built-in case, or the YAML of another."""
    if case in CATALOGUE:
        return CATALOGUE.get(case)
    return load_case("own", Document("own.yaml", case.encode()), CATALOGUE.get)


def begun(case, trial="t"):
    return TrialJournal(trial).play(loaded(case))


def send(play, body=None, ends="closed", time=0):
    """Plays the next turn. With `ends=None` its stream stays open."""
    run = intake.begin(play, play.loaded.script(), body or {})
    list(player.plan(play, run))
    if ends:
        play.add(Ended(run.turn, ends, time))
    return play


def played(case, turns=None, body=None):
    play = begun(case)
    for _ in range(TURNS.get(case, len(play.loaded.case.turns)) if turns is None else turns):
        send(play, body)
    return play


def report(play, *reports, time=0):
    for each in reports:
        play.add(Observed(Observation.model_validate({"runId": "t", "caseId": play.loaded.id, **each}), time))
    return play


def numbered(reports, **more):
    return [{**each, "page": "p", "seq": seq, **more} for seq, each in enumerate(reports)]


def judged(play, now=0.0):
    """The row, which is first held to what the docs promise of every row."""
    row = judge(play, now)[0]
    _ROWS.validate_python([row])
    first = row["findings"][0] if row["findings"] else None
    assert (row["verdict"] == "pass") == (first is None)
    if row["verdict"] == "fail":
        assert (row["diagnosis"], row["waitingFor"]) == (first, None)
        assert {"layer", "at"} <= set(first)
    else:
        assert (row["diagnosis"], row["waitingFor"]) == (None, first and first["message"])
    assert all(finding["message"] not in ("", "None") for finding in row["findings"])
    return row


def row_of(case, reports, turns=None, now=0.0, body=None):
    return judged(report(played(case, turns, body), *reports), now)


def brief(row):
    """A row as one line, such as `fail: stuck ui-update 1.6`. The numbers are the turn and the event's index."""
    findings = ["{code} {layer} {at[turn]}.{at[index]}".format(**each) for each in row["findings"] if "at" in each]
    findings += dict.fromkeys(each["code"] for each in row["findings"] if "at" not in each)
    return f"{row['verdict']}: {', '.join(findings)}" if findings else row["verdict"]
