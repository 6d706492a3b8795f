"""Puts a tool's responses in place of the results that a case spells out, as a recording does."""

from collections.abc import Iterator, Mapping
from typing import Any

from agui_fixture.cases.case import Case, Override, Tool, ToolResponse
from agui_fixture.cases.overrides import Overrider
from agui_fixture.cases.steps import Step


def attempts_of(case: Case) -> list[int]:
    """The attempt of each turn on the main path."""
    attempts: list[int] = []
    for turn in case.turns:
        when = (turn.branches or [turn])[0].when
        goes_on = when is not None and when.implied_kind != "message"
        attempts.append(attempts[-1] + (not goes_on) if attempts else 1)
    return attempts


def steps_of(case: Case) -> Iterator[Step]:
    stack = [step for turn in case.turns for branch in turn.branches or [turn] for step in branch.steps]
    stack += [*case.on_stop, *(case.connect or ())]
    while stack:
        yield (step := stack.pop())
        stack += step.repeat.steps if step.repeat else ()


def runs_tool(case: Case) -> bool:
    return any(step.execute or step.late for step in steps_of(case))


def with_responses(case: Case, name: str, responses: Mapping[int, ToolResponse]) -> dict[str, Any] | None:
    """The case's document, or None if it spells out no such result. `responses` are by attempt."""
    document, current = case.to_document(), dict[str, Override]()
    overrider = Overrider(current)
    for at, attempt in enumerate(attempts_of(case)):
        current[name] = Override(result=_content(responses[attempt]) if attempt in responses else None)
        document["turns"][at] = overrider.rewrite(document["turns"][at])
    return document if overrider.has_set_result else None


def with_own_responses(case: Case, tool: Tool) -> dict[str, Any] | None:
    last = len(tool.responses)
    return with_responses(case, tool.name, {n: tool.responses[min(n, last) - 1] for n in attempts_of(case)})


def _content(response: ToolResponse) -> Any:
    if response.error is not None:
        return {"error": response.error}
    return "null" if response.result is None else response.result
