"""Reads a user's answer to an approval. AG-UI leaves its payload to each app."""

import json
from collections.abc import Sequence
from typing import Any, Literal

from agui_fixture.protocol.request import RunInput, at, is_resume

Answer = Literal["approved", "rejected", "cancelled"]

_DECIDED = {"approved", "accepted", "confirmed"}
_YES = {"yes", "true", "ok", "approve", "accept", "confirm", "allow", "allowed", *_DECIDED}
_NO = {"no", "false", "reject", "rejected", "deny", "denied", "decline", "declined", "cancel", "cancelled", "canceled"}
# The values of these keys hold the answer. Any other key, such as `newsletter`, is the app's own data.
_HOLDERS = {"action", "answer", "approval", "choice", "decision", "decisions", "response", "result", "status", "type"}


def answer_of(body: RunInput, tool_result: str | None, yes: Sequence[Any] = ()) -> Answer | Literal["unclear"] | None:
    """None for a request that answers nothing. A payload that holds one of `yes` is a yes, whatever else it says."""
    if entries := body.get("resume"):
        if any(entry.get("status") == "cancelled" for entry in entries):
            return "cancelled"
        # To resolve an interrupt with no payload is how a client says "go on".
        payloads = [entry.get("payload", entry.get("status") == "resolved" or None) for entry in entries]
    elif is_resume(body):
        payloads = [at(body, "forwardedProps", "command", "resume")]
    elif tool_result is not None:
        payloads = [tool_result]
    else:
        return None
    answers = {
        any(_holds(payload, example) for example in yes) or _is_yes(payload) for payload in map(_parsed, payloads)
    }
    return "rejected" if False in answers else "unclear" if None in answers else "approved"


def is_decision(tool_result: str) -> bool:
    """Whether a result can only be a person's answer. Any tool may return `ok`."""
    payload = _parsed(tool_result)
    return any(isinstance(at(payload, key), bool) for key in _DECIDED)


def _parsed(payload: Any) -> Any:
    try:
        return json.loads(payload) if isinstance(payload, str) else payload
    except (ValueError, RecursionError):
        return payload


def _holds(payload: Any, example: Any) -> bool:
    if isinstance(example, dict) and isinstance(payload, dict) and example:
        return all(key in payload and _holds(payload[key], value) for key, value in example.items())
    return type(payload) is type(example) and bool(payload == example)


def _is_yes(value: Any, depth: int = 8) -> bool | None:
    """None for a value that is neither a yes nor a no. One no outweighs every yes beside it."""
    if isinstance(value, list) and depth:
        return _of_all({_is_yes(item, depth - 1) for item in value})
    if isinstance(value, dict) and depth:
        keyed = [(name.lower().removeprefix("is").strip("_"), item) for name, item in value.items()]
        if any(key in _NO and item is True for key, item in keyed):
            return False
        return _of_all({_is_yes(item, depth - 1) for key, item in keyed if key in _YES | _HOLDERS} - {None})
    word = str(value).strip(" .!").lower()
    return True if word in _YES else False if word in _NO else None


def _of_all(answers: set[bool | None]) -> bool | None:
    return False if False in answers else True if answers == {True} else None
