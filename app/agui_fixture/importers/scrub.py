"""Turns captured events into the values of a case: without private data, and with the live request's ids."""

from collections.abc import Iterator
from typing import Any

from agui_fixture.cases.values import literal
from agui_fixture.importers.capture import Exchange, Frame, Garbled, items, json_or_text
from agui_fixture.importers.private import Hider, is_secret, masked, strings_in
from agui_fixture.protocol.events import type_of
from agui_fixture.protocol.request import at

REMOVED = "[removed]"

# Fields of the protocol that name things, and those that hold further objects of the protocol.
_NAMES = frozenset(
    """type role id threadId runId parentRunId messageId parentMessageId toolCallId toolCallName name stepName subtype
    entityId activityType subagentRunId parentSubagentRunId parentToolCallId op path from code reason timestamp
    protocolVersion expiresAt pendingToolCallIds""".split()  # noqa: SIM905
)
_NESTED = frozenset(("messages", "toolCalls", "function", "outcome", "interrupts", "delta", "patch"))
_STATUSES = ("idle", "pending", "running", "success", "completed", "done", "error", "failed", "stopped", "cancelled")
_FAMILY = len("TOOL_CALL")  # This much of a type tells texts, calls and reasoning apart.
_SPEAKERS = ("user", "human", "system", "developer")
_OUR_METADATA = ("fixture", "fixtureCheckpoint")
_ECHO_KEYS = ("rawEvent", "forwardedProps", "forwarded_props")
_RAW_INPUTS = ("input", "inputs", "prompt", "prompts")
_LIVE_INPUT = {"threadId": "${threadId}", "runId": "${runId}", "messages": "${request.messages}"}
_EMPTY_INPUT: dict[str, Any] = {"tools": [], "context": [], "state": {}, "forwardedProps": {}}


class Live(str):
    """A `${...}` value, which the player fills in."""


class Scrubber:
    def __init__(self, exchanges: list[Exchange], *, mask: bool) -> None:
        self._mask = mask
        self._hide = Hider(text for exchange in exchanges for text in _private_texts(exchange))

    def events(self, exchange: Exchange) -> list[Any]:
        """One value for each frame. The capture is not changed."""
        events = [frame.value for frame in exchange.frames]
        deltas = self._deltas(exchange.frames)
        start: dict[str, Any] = next((event for event in events if type_of(event) == "RUN_STARTED"), {})
        ids = {key: start.get(key) or at(exchange.request, key) for key in ("threadId", "runId")}
        live = [(key, id, Live(f"${{{key}}}")) for key, id in ids.items() if isinstance(id, str)]
        for index, event in enumerate(events):
            if exchange.frames[index].part:
                events[index] = {**event, "delta": deltas[index]}
            elif isinstance(event, dict):
                events[index] = clean = self._event(event, deltas.get(index))
                for key, id, placeholder in live:
                    if event.get(key) == id:
                        clean[key] = placeholder
            elif isinstance(event, Garbled):
                echoes = any(word in event.text for word in ("RUN_STARTED", "SNAPSHOT", "RAW", "rawEvent"))
                blank = echoes or (self._mask and event.text != "[DONE]")
                events[index] = Garbled(masked(event.text) if blank else self._hide(event.text))
            else:
                events[index] = self.payload(event)
        return events

    def _deltas(self, frames: list[Frame]) -> dict[int, str]:
        """A secret may be spread over deltas, so each message and call is cleaned whole and cut up again."""
        groups: dict[tuple[str, str], list[int]] = {}
        latest: dict[str, str] = {}
        spoken = set()
        for index, frame in enumerate(frames):
            if frame.part:
                groups.setdefault((frame.part[0][:_FAMILY], frame.part[1]), []).append(index)
            elif type := type_of(event := frame.value):
                id = latest[type[:_FAMILY]] = str(
                    event.get("toolCallId")
                    or event.get("messageId")
                    or latest.get(type[:_FAMILY])  # Chunks may omit it.
                )
                if event.get("role") in _SPEAKERS:
                    spoken.add((type[:_FAMILY], id))
                if isinstance(event.get("delta"), str):
                    groups.setdefault((type[:_FAMILY], id), []).append(index)
        deltas = {}
        for part, indexes in groups.items():
            text = "".join(frames[index].value["delta"] for index in indexes)
            text, end = "*" * len(text) if part in spoken else self._text(text), 0
            for index in indexes:
                start, end = end, end + len(frames[index].value["delta"])
                deltas[index] = text[start:end]
        return deltas

    def _event(self, event: dict[str, Any], delta: str | None) -> dict[str, Any]:
        clean = {}
        for key, value in event.items():
            if key in _NAMES and not isinstance(value, dict):
                clean[key] = value
            elif key == "delta" and delta is not None:
                clean[key] = delta
            elif key == "input" and value is not None and event.get("type") == "RUN_STARTED":
                clean[key] = {**{name: Live(text) for name, text in _LIVE_INPUT.items()}, **_EMPTY_INPUT}
            elif key == "metadata" and isinstance(value, dict) and any(name in value for name in _OUR_METADATA):
                # Another trial's trace event would be taken for evidence.
                if rest := {name: item for name, item in value.items() if name not in _OUR_METADATA}:
                    clean[key] = self.payload(rest)
            else:
                clean[key] = self._field(event, key, value, protocol=True, raw=event.get("type") == "RAW")
        if event.get("type") == "MESSAGES_SNAPSHOT":
            prompts = [message for message in items(clean.get("messages")) if at(message, "role") == "user"]
            if prompts and "content" in prompts[-1]:
                prompts[-1]["content"] = Live("${input}")
        return clean

    def payload(self, value: Any, *, protocol: bool = False, raw: bool = False) -> Any:
        if isinstance(value, str):
            return self._text(value)
        if isinstance(value, list):
            return [self.payload(item, protocol=protocol, raw=raw) for item in value]
        if isinstance(value, dict):
            return {key: self._field(value, key, item, protocol=protocol, raw=raw) for key, item in value.items()}
        return _blank(value) if self._mask else value

    def _field(self, parent: dict[str, Any], key: str, value: Any, *, protocol: bool, raw: bool) -> Any:
        if value is None:
            return None
        if key == "content" and _is_prompt(parent):
            return REMOVED
        if key in _ECHO_KEYS or (raw and key in _RAW_INPUTS):
            return {} if isinstance(value, dict) else REMOVED
        if key == "context" and _is_context(value):
            return []
        # A JSON Patch operation, or a header written as a pair, names its value in another field.
        name = str(parent.get("path") or parent.get("name") or parent.get("key")) if key == "value" else key
        if any(map(is_secret, name.split("/"))) or (key == "name" and protocol and _is_prompt(parent)):
            return _blank(value)
        if (protocol and key in _NAMES and not isinstance(value, dict)) or (key == "status" and value in _STATUSES):
            return value
        return self.payload(value, protocol=protocol and key in _NESTED, raw=raw)

    def _text(self, text: str) -> str:
        return masked(text) if self._mask else self._hide(text)


def escaped(value: Any) -> Any:
    """The value as a case writes it, where only `Live` texts are filled in."""
    if isinstance(value, str):
        return value if isinstance(value, Live) else literal(value)
    if isinstance(value, dict):
        return {literal(key): escaped(item) for key, item in value.items()}
    return [escaped(item) for item in value] if isinstance(value, list) else value


def _blank(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _blank(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_blank(item) for item in value]
    return value if value is None or isinstance(value, bool) else "***" if isinstance(value, str) else 0


def _is_prompt(message: dict[str, Any]) -> bool:
    """AG-UI's messages have a `role`. LangChain's, which turn up in state, have a `type`."""
    return message.get("role") in _SPEAKERS or message.get("type") in _SPEAKERS


def _is_context(value: Any) -> bool:
    return any(isinstance(entry, dict) and entry.keys() == {"description", "value"} for entry in items(value))


def _private_texts(exchange: Exchange) -> Iterator[str]:
    yield from exchange.private
    inputs = [exchange.request]
    for frame in exchange.frames:
        if not frame.part and (type := type_of(frame.value)) in ("RUN_STARTED", "MESSAGES_SNAPSHOT", "STATE_SNAPSHOT"):
            inputs.append(frame.value if type == "MESSAGES_SNAPSHOT" else frame.value.get("input"))
            inputs.append({"messages": at(frame.value, "snapshot", "messages")})
    for input in inputs:
        for message in items(at(input, "messages")):
            if isinstance(message, dict) and _is_prompt(message):
                yield from strings_in(message.get("content"))
        for entry in items(at(input, "context")):
            for text in strings_in(at(entry, "value")):
                yield plain if isinstance(plain := json_or_text(text), str) else text  # CopilotKit sends JSON.
        if isinstance(props := at(input, "forwardedProps"), dict):
            # `command` hands the agent's own interrupt back to it.
            yield from strings_in({key: value for key, value in props.items() if key != "command"})
