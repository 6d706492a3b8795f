"""The fields of a run request, and what kind of request it is."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field
from pydantic.alias_generators import to_camel
from typing_extensions import TypedDict

from agui_fixture import limits

Id = Annotated[str, Field(max_length=limits.ID_LENGTH)]
Message = dict[str, Any]
# Without `fail_fast`, a long list of wrong items makes an error for each.
Objects = Annotated[list[dict[str, Any]], Field(fail_fast=True)]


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


def in_camel_case(body: Any) -> Any:
    """The Python SDK takes snake case too, so frontends that are written for it send that. The app's data is kept."""
    if not (isinstance(body, dict) and "run_id" in body):
        return body
    renamed = _renamed(body)
    lists = {name: items for name in ("messages", "resume") if isinstance(items := renamed.get(name), list)}
    return {**renamed, **{name: list(map(_renamed, items)) for name, items in lists.items()}}


def _renamed(item: Any) -> Any:
    return {to_camel(key): value for key, value in item.items()} if isinstance(item, dict) else item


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


def proxied_mcp(body: RunInput) -> Any:
    """What an MCP App asks of its server, by way of a run."""
    return at(body, "forwardedProps", "__proxiedMCPRequest")


def is_side_run(body: RunInput) -> bool:
    """The page makes these runs by itself, for suggestions or for an MCP App, so they are not attempts."""
    props = body.get("forwardedProps")
    return bool(props and (proxied_mcp(body) or at(props, "toolChoice", "function", "name") == "copilotkitSuggest"))


def is_resume(body: RunInput) -> bool:
    props = body.get("forwardedProps")
    return bool(body.get("resume") or (props and at(props, "command")))
