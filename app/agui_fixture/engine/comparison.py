"""Where a fork left its original."""

from typing import Literal

from agui_fixture.engine.journal import Origin
from agui_fixture.engine.judge import trace_event
from agui_fixture.model.api import Comparison
from agui_fixture.model.results import DivergenceAt, Row, TraceEvent, UiState
from agui_fixture.model.trace import Fact, first_divergence, first_divergence_by_operation


def compare(origin: Origin, original: Row, fork: Row) -> Comparison:
    source: Literal["observed", "emitted"] = "observed" if original["observed"] and fork["observed"] else "emitted"
    find = first_divergence_by_operation if original.get("byOperation") else first_divergence
    before = _facts(original[source])
    # The row of a fork that expects no trace of its own leaves out when the page drew, so that is no difference.
    draws = any(event["kind"] == "ui_rendered" for event in (*fork["expected"], *fork[source]))
    found = find([fact for fact in before if draws or fact.kind != "ui_rendered"], _facts(fork[source]))
    if found and not draws and not original.get("byOperation"):
        places = [*(at for at, fact in enumerate(before) if fact.kind != "ui_rendered"), len(before)]
        found = found._replace(position=places[found.position])
    divergence: DivergenceAt | None = found and {
        "index": found.position,
        "expected": found.expected and trace_event(original["runId"], origin.case_id, found.expected),
        "observed": found.observed and trace_event(fork["runId"], origin.case_id, found.observed),
    }
    start = found.position if found and source == "observed" else 0
    return {
        "caseId": origin.case_id,
        "original": origin.trial_id,
        "fork": fork["runId"],
        "changed": origin.changed,
        "source": source,
        "firstDivergentIndex": found.position if found else "none",
        "divergence": divergence,
        "ui": {"original": _states_from(original, start), "fork": _states_from(fork, start)},
    }


def _facts(events: list[TraceEvent]) -> list[Fact]:
    return [Fact(event["attempt"], event["correlationId"], event["kind"]) for event in events]


def _states_from(row: Row, index: int) -> list[UiState]:
    states = row["ui"]["states"]
    return [state["ui"] for state in [state for state in states if state["after"] >= index] or states[-1:]]
