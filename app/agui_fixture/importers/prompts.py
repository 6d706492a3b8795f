"""Recognises what a user or an app told the agent, in the forms that frameworks keep in state."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from agui_fixture.importers.capture import Exchange, items
from agui_fixture.importers.private import Span
from agui_fixture.protocol.events import type_of
from agui_fixture.protocol.request import at

SPEAKERS = ("user", "human", "system", "developer")
# A prompt's words are under these keys. LangChain serialises them under `kwargs` or `data`.
WORDS = ("content", "parts", "text", "kwargs", "data", "additional_kwargs")

_SPEAKER_KEYS = frozenset(("role", "type", "author", "sender", "part_kind", "lc"))
_CHAT = re.compile("message|history|conversation|chat|prompt", re.IGNORECASE)
_REPR = re.compile(
    r"""(?:(?:Human|System)Message\(content=|'(?:user|human|system)', 'content': )(['"])((?:\\.|(?!\1)[^\\])*+)"""
)


def is_prompt(message: Any, in_chat: bool = False) -> bool:
    if not isinstance(message, dict) or _SPEAKER_KEYS.isdisjoint(message):
        return False
    if "lc" in message:
        return str(at(message, "id", "-1")).startswith(("HumanMessage", "SystemMessage"))
    for key in _SPEAKER_KEYS.intersection(message):
        speaker = message[key].lower().removesuffix("-prompt") if isinstance(message[key], str) else ""
        # Outside a chat, these are a job title and a line of a log.
        is_unclear = speaker == "developer" or (speaker == "system" and key not in ("role", "part_kind"))
        if speaker in SPEAKERS and (in_chat or not is_unclear or "additional_kwargs" in message):
            return True
    return False


def is_chat(name: str, messages: list[Any]) -> bool:
    return bool(_CHAT.search(name)) or any(map(is_prompt, messages))


def prompts_in(text: str) -> list[Span]:
    """The words of prompts that Python printed."""
    return [match.span(2) for match in _REPR.finditer(text)] if "content" in text else []


def patched_prompts(exchanges: list[Exchange]) -> Iterator[Any]:
    """The operations that write into a prompt. A path does not say whose a message is, so the state is followed."""
    state, is_copy = None, False
    for exchange in exchanges:
        if at(exchange.request, "state"):
            state, is_copy = at(exchange.request, "state"), False
        for event in (frame.value for frame in exchange.frames if not frame.part):
            if type_of(event) == "STATE_SNAPSHOT":
                state, is_copy = event.get("snapshot"), False
            elif type_of(event) == "STATE_DELTA":
                state, is_copy = state if is_copy else deepcopy(state), True
                for operation in items(event.get("delta")):
                    path = str(at(operation, "path")).split("/")[1:]
                    if _leads_into_prompt(state, path):
                        yield operation
                    state = _patched(state, path, operation)


def _leads_into_prompt(node: Any, path: list[str]) -> bool:
    in_chat = False
    for key in path:
        is_unknown = not isinstance(node, dict) or _SPEAKER_KEYS.isdisjoint(node)
        if key in WORDS and (is_prompt(node, in_chat) or (in_chat and is_unknown)):
            return True
        node, in_chat = at(node, key), in_chat or bool(_CHAT.search(key))
    return False


def _patched(state: Any, path: list[str], operation: Any) -> Any:
    op, value = at(operation, "op"), deepcopy(at(operation, "value"))
    if op == "test" or not path:
        return state if op == "test" else value
    parent, key = at(state, *path[:-1]), path[-1]
    if op == "move":
        state = _patched(state, str(at(operation, "from")).split("/")[1:], {"op": "remove"})
    if isinstance(parent, dict):
        parent[key] = value
    elif isinstance(parent, list):
        index = int(key) if key.isdecimal() and len(key) < 10 else len(parent)
        parent[index : index + (op in ("replace", "remove"))] = [] if op == "remove" else [value]
    return state
