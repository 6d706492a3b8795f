"""What CopilotKit's runtime tells of a thread: its messages and its state, as they follow from its events."""

from collections.abc import Iterable
from typing import Any

from agui_fixture.protocol.events import Event, fields_of
from agui_fixture.protocol.patch import patched
from agui_fixture.protocol.request import Message


class _Deltas(list[str]):
    """Text that is joined at the end, since adding to a string each time would be quadratic."""


def messages_of(events: Iterable[Event]) -> list[Message]:
    """The events must be ones that a client has read, so that chunks are expanded and every field is sound."""
    messages: dict[str, Message] = {}
    calls: dict[str, dict[str, Any]] = {}

    def add(message: Message) -> None:
        kept = messages[message["id"]] = fields_of(message, "id", "role", "content", "toolCallId")
        for call in message.get("toolCalls", ()):
            add_call(kept, call["id"], call["function"]["name"], call["function"]["arguments"])

    def add_call(message: Message, id: str, name: str, args: str = "") -> None:
        calls[id] = {"id": id, "name": name, "args": _Deltas([args])}
        message.setdefault("toolCalls", []).append(calls[id])

    for event in events:
        id = event.get("messageId", "")
        match event["type"]:
            case "RUN_STARTED":
                for message in event.get("input", {}).get("messages", ()):
                    add(message)
            case "MESSAGES_SNAPSHOT":
                messages.clear()
                for message in event["messages"]:
                    add(message)
            case "TEXT_MESSAGE_START" | "REASONING_MESSAGE_START":
                messages.setdefault(id, {"id": id, "role": event.get("role", "assistant")}).setdefault("content", "")
            case "TEXT_MESSAGE_CONTENT" | "REASONING_MESSAGE_CONTENT":
                if isinstance(content := messages.get(id, {}).get("content"), str):
                    messages[id]["content"] = _Deltas([content, event["delta"]])
                elif isinstance(content, _Deltas):
                    content.append(event["delta"])
            case "TOOL_CALL_START":
                id = event.get("parentMessageId") or event["toolCallId"]
                parent = messages.setdefault(id, {"id": id, "role": "assistant"})
                add_call(parent, event["toolCallId"], event["toolCallName"])
            case "TOOL_CALL_ARGS":
                calls[event["toolCallId"]]["args"].append(event["delta"])
            case "TOOL_CALL_RESULT":
                add({**event, "id": id, "role": "tool"})
            case "ACTIVITY_SNAPSHOT" if event.get("replace", True) or id not in messages:
                add({**event, "id": id, "role": "activity"})
            case "ACTIVITY_DELTA" if "content" in messages.get(id, {}):
                messages[id]["content"] = _applied(messages[id]["content"], event["patch"])
    return [_joined(message) for message in messages.values()]


def _joined(holder: dict[str, Any]) -> dict[str, Any]:
    joined = {name: "".join(value) if isinstance(value, _Deltas) else value for name, value in holder.items()}
    return joined | {"toolCalls": list(map(_joined, holder["toolCalls"]))} if "toolCalls" in holder else joined


def state_of(events: Iterable[Event]) -> dict[str, Any] | None:
    state = None
    for event in events:
        if event["type"] == "STATE_SNAPSHOT":
            state = event["snapshot"]
        elif event["type"] == "STATE_DELTA":
            state = _applied({} if state is None else state, event["delta"])
    return state if isinstance(state, dict) else None


def _applied(value: Any, patch: list[Any]) -> Any:
    """A client ignores the whole of a patch that does not fit."""
    changed = patched(value, patch)
    return value if changed is None else changed
