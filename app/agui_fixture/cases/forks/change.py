"""A fork is a case with exactly one condition changed."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from agui_fixture.cases import fork_expect
from agui_fixture.cases.base import Model
from agui_fixture.cases.case import Case, ToolResponse
from agui_fixture.cases.values import literal
from agui_fixture.errors import FixtureError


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

    @property
    def condition(self) -> dict[str, Any]:
        """What changes, without its payload."""
        response = self.toolResponse
        return {"condition": "toolResponse", "attempt": response.attempt} if response else {"condition": "input"}


def fork(case: Case, change: Change) -> Case:
    response = change.toolResponse
    if response is None:
        forked = fork_expect.for_input(case.model_copy(update={"input": change.input}), case.input)
        same = change.input == case.input
    elif not (case.tool and case.tool.responses):
        raise FixtureError("change.toolResponse: the case runs no tool. Change `input` instead.")
    else:
        # The last response repeats, so it is spelt out for the attempts around the changed one.
        responses = case.tool.responses + case.tool.responses[-1:] * (response.attempt + 1 - len(case.tool.responses))
        # A payload is data, so `${` in it stays text.
        as_text = ToolResponse.model_validate_json(
            literal(response.model_dump_json(include={"result" if response.error is None else "error"}))
        )
        old, responses[response.attempt - 1] = responses[response.attempt - 1], as_text
        same = (old.result, old.error) == (response.result, response.error)
        forked = case.model_copy(update={"tool": case.tool.model_copy(update={"responses": responses})})
        forked = fork_expect.for_response(forked, response.attempt, old, response)
    if same:
        raise FixtureError("change: the original has this value already. A fork changes exactly one condition.")
    return forked
