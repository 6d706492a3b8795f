"""What AG-UI had before 1.0, and `@ag-ui/client` still translates."""

from typing import Any

from agui_fixture.protocol.events import Event
from agui_fixture.protocol.request import at

THINKING = {
    "THINKING_START": "REASONING_START",
    "THINKING_END": "REASONING_END",
    "THINKING_TEXT_MESSAGE_START": "REASONING_MESSAGE_START",
    "THINKING_TEXT_MESSAGE_CONTENT": "REASONING_MESSAGE_CONTENT",
    "THINKING_TEXT_MESSAGE_END": "REASONING_MESSAGE_END",
}


class Translator:
    def __init__(self) -> None:
        self._run = "run"
        self._made = 0
        self._ids: dict[str, str] = {}  # THINKING events have no id, so the open block and message are given one.

    def take(self, event: Event) -> Event:
        if event["type"] == "RUN_STARTED":
            self._run = str(event.get("runId"))
            return {**event, "input": _with_media(event["input"])} if _has_binary(event.get("input")) else event
        if event["type"] == "MESSAGES_SNAPSHOT" and _has_binary(event):
            return _with_media(event)
        if event["type"] not in THINKING:
            return event
        type = THINKING[event["type"]]
        part, _, stage = type.rpartition("_")
        if stage == "START" or part not in self._ids:
            self._made += 1
            self._ids[part] = f"{self._run}-thinking-{self._made}"
        id = self._ids.pop(part) if stage == "END" else self._ids[part]
        role = {"role": "reasoning"} if type == "REASONING_MESSAGE_START" else {}
        return {**event, "type": type, "messageId": id, **role}


def _list(value: Any, key: str) -> list[Any]:
    return found if isinstance(found := at(value, key), list) else []


def _has_binary(holder: Any) -> bool:
    parts = (part for message in _list(holder, "messages") for part in _list(message, "content"))
    return any(at(part, "type") == "binary" for part in parts)


def _with_media(holder: Event) -> Event:
    messages = [
        {**message, "content": list(map(_media, parts))} if (parts := _list(message, "content")) else message
        for message in holder["messages"]
    ]
    return {**holder, "messages": messages}


def _is_set(value: Any) -> bool:
    """As in JavaScript, where an empty list is true."""
    return value not in (None, "", 0)


def _media(part: Any) -> Any:
    mime, source = at(part, "mimeType"), "data" if _is_set(at(part, "data")) else "url"
    if at(part, "type") != "binary" or not isinstance(mime, str) or not _is_set(part.get(source)):
        return part
    return {
        "type": mime[:5] if mime.startswith(("image/", "audio/", "video/")) else "document",
        "source": {"type": source, "value": part[source], "mimeType": mime},
        **({"metadata": {"filename": part["filename"]}} if _is_set(part.get("filename")) else {}),
    }
