"""The fields of a run request that the player reads, and what kind of request it is."""

import json
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field
from typing_extensions import TypedDict

from agui_fixture import limits
from agui_fixture.language.case import Answer, When

Id = Annotated[str, Field(max_length=limits.ID_LENGTH)]
Message = dict[str, Any]
# Without `fail_fast`, a long list of wrong items makes an error for each.
Objects = Annotated[list[dict[str, Any]], Field(fail_fast=True)]

_NO = {"no", "false", "reject", "rejected", "deny", "denied", "decline", "declined", "cancel", "cancelled", "canceled"}
_CONSENT_KEYS = {"approved", "approve", "accepted", "accept", "confirmed", "confirm", "allow", "allowed", "ok"}


class RunInput(TypedDict, total=False):
    """AG-UI's RunAgentInput, read leniently: the SDK's model refuses a request over one unknown role."""

    threadId: Id | None
    runId: Id | None
    messages: Objects | None
    tools: Objects | None
    context: Objects | None
    resume: Objects | None
    state: Any
    forwardedProps: Any


def at(value: Any, *path: str) -> Any:
    """The value at a path of keys and list positions, or None."""
    for key in path:
        if isinstance(value, dict):
            value = value.get(key)
        elif isinstance(value, list) and key.removeprefix("-").isdecimal() and -len(value) <= int(key) < len(value):
            value = value[int(key)]
        else:
            return None
    return value


def text_of(message: Message | None) -> str:
    content = message.get("content") if message else None
    if isinstance(content, list):
        return "".join(str(at(part, "text") or "") for part in content)
    return content if isinstance(content, str) else ""


def user_messages(body: RunInput) -> Iterator[Message]:
    """The latest comes first."""
    return (message for message in reversed(body.get("messages") or ()) if message.get("role") == "user")


def trailing_results(body: RunInput) -> list[Message]:
    """The tool messages since the user last spoke. A client may put a result before the run's closing text."""
    results = []
    for message in reversed(body.get("messages") or ()):
        if message.get("role") == "user":
            break
        if message.get("role") == "tool":
            results.append(message)
    return results


def is_suggestion(body: RunInput) -> bool:
    props = body.get("forwardedProps")
    return bool(props) and at(props, "toolChoice", "function", "name") == "copilotkitSuggest"


def is_resume(body: RunInput) -> bool:
    props = body.get("forwardedProps")
    return bool(body.get("resume") or (props and at(props, "command")))


def answer_of(body: RunInput, tool_result: str | None) -> Answer | None:
    """Apps choose their own payloads, so anything that does not read as a no is a yes."""
    if entries := body.get("resume"):
        if any(entry.get("status") == "cancelled" for entry in entries):
            return "cancelled"
        payloads = [entry.get("payload") for entry in entries]
    elif is_resume(body):
        payloads = [at(body, "forwardedProps", "command", "resume")]
    elif tool_result is not None:
        payloads = [tool_result]
    else:
        return None
    return "rejected" if any(map(_says_no, payloads)) else "approved"


def _says_no(payload: Any) -> bool:
    if isinstance(payload, str):
        try:
            payload = json.loads(payload)
        except (ValueError, RecursionError):
            return payload.strip().lower() in _NO
    if isinstance(payload, dict):
        return any(
            key.lower() in _CONSENT_KEYS if value is False else isinstance(value, str) and value.lower() in _NO
            for key, value in payload.items()
        )
    return payload is False or (isinstance(payload, str) and payload.lower() in _NO)


class Request:
    """A run request, as the script sees it. It is dropped once its turn has started."""

    __slots__ = ("attempt", "body", "kind", "new_thread", "text", "tool_result")

    def __init__(
        self, body: RunInput, kind: str, attempt: int, text: str, tool_result: str | None, new_thread: bool
    ) -> None:
        self.body = body
        self.kind = kind
        self.attempt = attempt
        self.text = text
        self.tool_result = tool_result
        self.new_thread = new_thread

    def mismatches(self, when: When) -> Iterator[str]:
        """What `when` asks for and this request lacks. It quotes the case, never the request."""
        if when.kind and when.kind != self.kind:
            yield f"a {when.kind} request, not a {self.kind} request"
        if when.attempt and when.attempt != self.attempt:
            yield f"attempt {when.attempt}, not attempt {self.attempt}"
        if when.text and when.text.casefold() not in self.text.casefold():
            yield "a user message with the text that the case gives"
        answer = answer_of(self.body, self.tool_result) if when.answer else None
        if when.answer != answer and (when.answer, answer) != ("rejected", "cancelled"):
            yield f"the answer {when.answer}, not {answer or 'a request with no answer'}"
        if when.answers and when.answers != (count := len(self.body.get("resume") or ())):
            yield f"answers to {when.answers} interrupts, not {count}"
        if when.tool_result is not None and (self.tool_result is None or when.tool_result not in self.tool_result):
            yield "a tool result with the text that the case gives"
        if when.new_thread is not None and when.new_thread != self.new_thread:
            yield "a new thread" if when.new_thread else "the same thread"
        state = self.body.get("state")
        for what, wanted, offered in (
            ("tool", when.tools, [tool.get("name") for tool in self.body.get("tools") or ()]),
            ("context entry", when.context, [entry.get("description") for entry in self.body.get("context") or ()]),
            ("forwarded prop", when.props, _keys(self.body.get("forwardedProps"))),
            ("state key", when.state_keys, _keys(state)),
        ):
            yield from (f"the {what} `{name}`" for name in wanted if name not in offered)
        yield from (
            f"the case's value of the state key `{key}`" for key in when.state if at(state, key) != when.state[key]
        )


def _keys(value: Any) -> list[Any]:
    return list(value) if isinstance(value, dict) else []
