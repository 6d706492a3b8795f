"""The changes that `POST /trials/<id>/fork` takes."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from agui_fixture.cases.base import Model, Name
from agui_fixture.cases.case import Case, Tool, ToolResponse
from agui_fixture.cases.forks import expectations
from agui_fixture.cases.forks.cutting import cut
from agui_fixture.cases.forks.families import described, listed, made
from agui_fixture.cases.forks.outline import CallResult
from agui_fixture.cases.forks.reading import read
from agui_fixture.cases.forks.variant import App
from agui_fixture.cases.responses import attempts_of, runs_tool, with_responses
from agui_fixture.cases.values import literal
from agui_fixture.errors import FixtureError, suggest
from agui_fixture.model.api import ForkSummary

_SAME = "change: the original has this value already. A fork changes exactly one condition."


class ChangedResponse(ToolResponse):
    attempt: Annotated[int, Field(ge=1, le=100)] = 1
    tool: str | None = Field(default=None, description="Needed where the attempt has results of several tools.")

    def as_text(self) -> ToolResponse:
        """A payload is data, so `${` in it stays text."""
        given = self.model_dump_json(include={"result" if self.error is None else "error"})
        return ToolResponse.model_validate_json(literal(given))


class EventPlace(Model):
    turn: PositiveInt = 1
    index: NonNegativeInt = Field(description="The last event that is sent. A turn's events count from 0.")


class Change(Model):
    input: str | None = None
    toolResponse: ChangedResponse | None = None
    at: EventPlace | None = None
    then: Literal["run-error", "drop", "close", "stop"] | None = None
    fork: Name | None = Field(default=None, description="A name from `GET /trials/<id>/cases/<case>/forks`.")

    @model_validator(mode="after")
    def _exactly_one(self) -> Self:
        if (self.at is None) != (self.then is None):
            raise ValueError("`at` and `then` go together")
        if sum(value is not None for value in (self.input, self.toolResponse, self.at, self.fork)) != 1:
            raise ValueError("give exactly one of `input`, `toolResponse`, `at` and `fork`")
        return self

    @property
    def condition(self) -> dict[str, Any]:
        """What changes, without its payload."""
        if self.toolResponse:
            return {"condition": "toolResponse", "attempt": self.toolResponse.attempt}
        if self.at:
            return {"condition": "at", **self.at.model_dump(), "then": self.then}
        return {"condition": "fork", "name": self.fork} if self.fork else {"condition": "input"}


def fork(case: Case, change: Change) -> Case:
    if change.at and change.then:
        broken = cut(case, change.at.turn, change.at.index, change.then.removeprefix("run-"))
        return expectations.for_observer(broken, case)
    if change.fork:
        return expectations.for_observer(_named(case, change.fork), case)
    if response := change.toolResponse:
        results = {} if runs_tool(case) and not response.tool else _results(case, response.attempt)
        own = case.tool and case.tool.responses and response.tool in (None, case.tool.name)
        if case.tool and own and (runs_tool(case) or not results):
            return _with_response(case, case.tool, response)
        return _with_result(case, response, results)
    if change.input == case.input:
        raise FixtureError(_SAME)
    return expectations.for_input(case.model_copy(update={"input": change.input}), case.input)


def summaries(case: Case) -> list[ForkSummary]:
    turns = read(case) if case.turns else []
    found: list[ForkSummary] = []
    for name, (family, variant) in listed(turns, App()).items() if turns else ():
        title, number = described(turns, variant)
        found.append({"name": name, "family": family, "title": title, "turn": number, "subject": variant.subject})
    return found


def _named(case: Case, name: str) -> Case:
    turns = read(case)
    variants = listed(turns, App())
    if name not in variants:
        raise FixtureError(f"change.fork: the case has no fork {name!r}. {suggest(name, variants, 3)}")
    return made(case, turns, None, *variants[name], name).case


def _with_response(case: Case, tool: Tool, response: ChangedResponse) -> Case:
    # The last response repeats, so it is spelt out for the attempts around the changed one.
    responses = tool.responses + tool.responses[-1:] * (response.attempt + 1 - len(tool.responses))
    old, responses[response.attempt - 1] = responses[response.attempt - 1], response.as_text()
    if (old.result, old.error) == (response.result, response.error):
        raise FixtureError(_SAME)
    forked = case.model_copy(update={"tool": tool.model_copy(update={"responses": responses})})
    return expectations.for_response(forked, response.attempt, old, response)


def _with_result(case: Case, response: ChangedResponse, results: dict[str, list[Any]]) -> Case:
    """Changes the results that a case spells out, as a recording does."""
    if not results:
        raise FixtureError(f"change.toolResponse: no tool has a result in attempt {response.attempt}. Try `at`.")
    name = response.tool or (next(iter(results)) if len(results) == 1 else None)
    if name is None or name not in results:
        raise FixtureError(f"change.toolResponse: give `tool`, as one of {', '.join(results):.300}.")
    new = response.as_text()
    if all(old == (new.result if new.error is None else {"error": new.error}) for old in results[name]):
        raise FixtureError(_SAME)
    named = _with_named_calls(case)
    after = with_responses(named, name, {response.attempt: new})
    if after is None:
        raise FixtureError(f"change.toolResponse: the result of {name!r:.100} cannot be changed here. Try `fork`.")
    for old, step in zip(_steps(named.to_document()), _steps(after), strict=True):
        if step != old and "trace" in step:
            step["trace"] = {**step["trace"], "kind": "tool_completed" if new.error is None else "tool_failed"}
    return expectations.for_result(Case.model_validate(after), results[name], new)


def _with_named_calls(case: Case) -> Case:
    """A result is found by the name in its call, which a call of the case's tool leaves out."""
    document = case.to_document()
    for call in (call for step in _steps(document) for call in step.get("call", ())):
        if case.tool and "name" not in call:
            call |= {"name": case.tool.name, "args": call.get("args", case.tool.args)}
    return Case.model_validate(document)


def _results(case: Case, attempt: int) -> dict[str, list[Any]]:
    turns, found = read(case), dict[str, list[Any]]()
    names = {call.label: call.name for turn in turns for call in turn.calls}
    for turn, own in zip(turns, attempts_of(case), strict=True):
        for item in turn.items if own == attempt else ():
            if isinstance(item, CallResult) and item.call in names:
                found.setdefault(names[item.call], []).append(item.content)
    return found


def _steps(document: dict[str, Any]) -> list[dict[str, Any]]:
    branches = [branch for turn in document["turns"] for branch in turn.get("branches") or [turn]]
    return [step for branch in branches for step in branch.get("steps", ())]
