"""Results as the dashboard and the playground draw them: ordered and worded as in the reports."""

from typing_extensions import TypedDict

from agui_fixture.model.api import Comparison
from agui_fixture.model.findings import Finding
from agui_fixture.model.results import Row, TraceEvent, UiState, Verdict
from agui_fixture.report import meanings, wording
from agui_fixture.text import printable


class FindingView(TypedDict):
    message: str
    code: str
    layer: str
    at: str


class StepView(TypedDict):
    cells: list[str]
    diverges: bool


class StateView(TypedDict):
    text: str
    after: str


class EvidenceView(TypedDict):
    verdict: Verdict
    findings: list[FindingView]
    notes: list[str]
    lanes: list[str]
    lanesKey: str
    steps: list[StepView]
    states: list[StateView]
    toolExecutions: int


class ComparisonView(TypedDict):
    outcome: str
    detail: str
    columns: list[str]
    sides: list[list[str]]


class ForkView(TypedDict):
    id: str
    comparison: ComparisonView | None  # None until the fork is played.


class DetailView(TypedDict):
    about: str
    evidence: EvidenceView
    gates: list[str]
    played: bool
    runsTool: bool
    comparison: ComparisonView | None  # With the original, when this trial is a fork.
    latestFork: ForkView | None


class LineView(TypedDict):
    key: str
    caseId: str
    trial: str | None
    label: str
    tone: str
    tags: list[str]
    cells: dict[str, str]  # By column.
    reason: str
    detail: DetailView | None  # Only an open row has one.


class TableView(TypedDict):
    status: Verdict
    notes: list[str]
    trials: int
    counts: dict[str, int]  # The rows that the search finds, by label.
    total: int  # The rows that have the chosen label too.
    page: int
    pageSize: int
    columns: list[str]
    lines: list[LineView]


def key_of(row: Row) -> str:
    """Names a row in the dashboard's address. A case id has no slash."""
    return f"{row['caseId']}/{row['runId'] or ''}"


def line(row: Row, detail: DetailView | None) -> LineView:
    return {
        "key": key_of(row),
        "caseId": row["caseId"],
        "trial": row["runId"],
        "label": wording.label(row),
        "tone": wording.tone(row),
        "tags": [tag for tag, holds in (("fork", "forkOf" in row), ("held", "gates" in row)) if holds],
        "cells": dict(zip(wording.COLUMNS, wording.cells(row), strict=True)),
        "reason": wording.explanation(row),
        "detail": detail,
    }


def evidence(row: Row) -> EvidenceView:
    listed = [wording.explanation({**row, "findings": []})]
    observed = f"{wording.LANES[-1]} ({row['sensor']})" if row["sensor"] else wording.LANES[-1]
    return {
        "verdict": row["verdict"],
        "findings": [_finding(finding) for finding in row["findings"]],
        "notes": [printable(note) for note in (*listed, *row["notes"]) if note],
        "lanes": [*wording.LANES[:-1], observed],
        "lanesKey": meanings.LANES_KEY,
        "steps": [
            {"cells": [step.position, step.expected, step.emitted, step.observed], "diverges": step.diverges}
            for step in wording.lane_lines(row)
        ],
        "states": [
            {"text": wording.ui_text(state["ui"]), "after": f"after #{state['after'] - 1}" if state["after"] else ""}
            for state in row["ui"]["states"]
        ],
        "toolExecutions": row["toolExecutions"],
    }


def _finding(finding: Finding) -> FindingView:
    at = finding.get("at")
    return {
        "message": printable(finding["message"]),
        "code": finding["code"],
        "layer": finding.get("layer", ""),
        "at": printable(f"{at['type']} (turn {at['turn']}, event {at['index']})") if at else "",
    }


_CHANGED = {
    "input": "the input",
    "toolResponse": "the tool's response to attempt {attempt}",
    "at": "{then} after event {index} of turn {turn}",
    "fork": "{name}",
}


def comparison(compared: Comparison | None) -> ComparisonView | None:
    if compared is None:
        return None

    def side(name: str, event: TraceEvent | None, states: list[UiState]) -> list[str]:
        return [name, wording.event_text(event), " → ".join(map(wording.ui_text, states)) or wording.NOTHING]

    divergence = compared["divergence"]
    changed = _CHANGED[compared["changed"]["condition"]].format(**compared["changed"])
    return {
        "outcome": f"Diverges at index {divergence['index']}" if divergence else "No divergence",
        "detail": printable(f"from {compared['original']}, by what was {compared['source']}. Changed: {changed}."),
        "columns": ["Trial", "Event", "UI from there on"],
        "sides": [
            side("original", divergence and divergence["expected"], compared["ui"]["original"]),
            side("fork", divergence and divergence["observed"], compared["ui"]["fork"]),
        ],
    }
