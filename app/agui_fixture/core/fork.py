"""A fork plays a trial's case again with exactly one condition changed."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator
from typing_extensions import TypedDict

from agui_fixture.core.document import DivergenceAt, Index, Row, TraceEvent, UiState
from agui_fixture.core.journal import Origin
from agui_fixture.core.trace import Fact, first_divergence, first_divergence_by_operation
from agui_fixture.core.verdict import trace_event
from agui_fixture.errors import FixtureError
from agui_fixture.language.case import ToolResponse
from agui_fixture.language.loader import LoadedCase
from agui_fixture.language.model import Model
from agui_fixture.language.template import literal


class ChangedResponse(ToolResponse):
    attempt: Annotated[int, Field(ge=1, le=100)] = 1


class Change(Model):
    input: str | None = None
    toolResponse: ChangedResponse | None = None

    @model_validator(mode="after")
    def _exactly_one(self) -> Self:
        if (self.input is None) == (self.toolResponse is None):
            raise ValueError("give exactly one of `input` and `toolResponse`")
        return self


class Sides(TypedDict):
    original: list[UiState]
    fork: list[UiState]


class Comparison(TypedDict):
    caseId: str
    original: str
    fork: str | None
    changed: dict[str, Any]
    source: Literal["observed", "emitted"]
    firstDivergentIndex: Index
    divergence: DivergenceAt | None  # The original is `expected`, and the fork is `observed`.
    ui: Sides


def fork_case(trial_id: str, loaded: LoadedCase, change: Change) -> tuple[LoadedCase, Origin]:
    case, response = loaded.case, change.toolResponse
    if response is None:
        changed: dict[str, Any] = {"condition": "input"}
        forked, same = case.model_copy(update={"input": change.input}), change.input == case.input
    elif not (case.tool and case.tool.responses):
        raise FixtureError(f"change.toolResponse: the case {loaded.id} runs no tool. Change `input` instead.")
    else:
        changed = {"condition": "toolResponse", "attempt": response.attempt}
        # The last response repeats, so it is spelt out for the attempts around the changed one.
        responses = case.tool.responses + case.tool.responses[-1:] * (response.attempt + 1 - len(case.tool.responses))
        # A payload is data, so `${` in it stays text.
        as_text = ToolResponse.model_validate_json(
            literal(response.model_dump_json(include={"result" if response.error is None else "error"}))
        )
        old, responses[response.attempt - 1] = responses[response.attempt - 1], as_text
        same = (old.result, old.error) == (response.result, response.error)
        forked = case.model_copy(update={"tool": case.tool.model_copy(update={"responses": responses})})
    if same:
        raise FixtureError("change: the original has this value already. A fork changes exactly one condition.")
    return loaded.changed(forked), Origin(trial_id, loaded.id, changed, change.input)


def compare(origin: Origin, original: Row, fork: Row) -> Comparison:
    source: Literal["observed", "emitted"] = "observed" if original["observed"] and fork["observed"] else "emitted"
    find = first_divergence_by_operation if original.get("byOperation") else first_divergence
    found = find(_facts(original[source]), _facts(fork[source]))
    divergence: DivergenceAt | None = found and {
        "index": found.position,
        "expected": found.expected and trace_event(original, found.expected),
        "observed": found.observed and trace_event(fork, found.observed),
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
