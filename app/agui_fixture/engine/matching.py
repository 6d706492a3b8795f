"""Whether a request is the one that a turn waits for."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from agui_fixture.cases.case import When
from agui_fixture.protocol.request import RunInput, at
from agui_fixture.protocol.sse import dumps


class Request(NamedTuple):
    """A run request, as the script sees it. It is dropped once its turn has started."""

    body: RunInput
    kind: str
    attempt: int
    text: str
    tool_result: str | None = None
    answer: str | None = None
    new_thread: bool = False
    new_run: bool = True


def mismatches(when: When, request: Request) -> Iterator[str]:
    """What `when` asks for and the request lacks. It quotes the case, never the request."""
    body, state = request.body, request.body.get("state")
    if when.kind and when.kind != request.kind:
        yield f"a {when.kind} request, not a {request.kind} request"
    if when.attempt and when.attempt != request.attempt:
        yield f"attempt {when.attempt}, not attempt {request.attempt}"
    if when.text and when.text.casefold() not in request.text.casefold():
        yield "a user message with the text that the case gives"
    if when.answer not in (None, request.answer) and (when.answer, request.answer) != ("rejected", "cancelled"):
        yield f"the answer {when.answer}, not {request.answer or 'a request with no answer'}"
    if when.answers and when.answers != (count := len(body.get("resume") or ())):
        yield f"answers to {when.answers} interrupts, not {count}"
    if when.tool_result is not None and (request.tool_result is None or when.tool_result not in request.tool_result):
        yield "a tool result with the text that the case gives"
    if when.new_thread not in (None, request.new_thread):
        yield "a new thread" if when.new_thread else "the same thread"
    if when.new_run not in (None, request.new_run):
        yield "a new run id" if when.new_run else "the id of an earlier run"
    for what, wanted, offered in (
        ("tool", when.tools, [tool.get("name") for tool in body.get("tools") or ()]),
        ("context entry", when.context, [entry.get("description") for entry in body.get("context") or ()]),
        ("forwarded prop", when.props, _keys(body.get("forwardedProps"))),
        ("state key", when.state_keys, _keys(state)),
    ):
        yield from (f"the {what} `{name}`" for name in wanted if name not in offered)
    for key, value in when.state.items():
        if at(state, key) != value:
            yield f"the state key `{key}` to be {'absent' if value is None else dumps(value)[:100]}"


def _keys(value: Any) -> list[Any]:
    return list(value) if isinstance(value, dict) else []
