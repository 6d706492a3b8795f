"""Turns captured events into the values of a case: without private data, and with the live request's ids."""

from itertools import islice
from typing import Any

from agui_fixture.cases.script import OUR_METADATA
from agui_fixture.cases.values import literal
from agui_fixture.importers.capture import CapturedFrame, Exchange, Garbled, items
from agui_fixture.importers.cleaner import Cleaner, masked
from agui_fixture.importers.prompts import SPEAKERS, patched_prompts
from agui_fixture.protocol.events import type_of
from agui_fixture.protocol.request import at

_FAMILY = len("TOOL_CALL")  # This much of a type tells texts, calls and reasoning apart.
_LIVE_INPUT = {"threadId": "${threadId}", "runId": "${runId}", "messages": "${request.messages}"}
_EMPTY_INPUT: dict[str, Any] = {"tools": [], "context": [], "state": {}, "forwardedProps": {}}
_PLACES_SHOWN = 10


class Live(str):
    """A `${...}` value, which the player fills in."""


class Scrubber:
    def __init__(self, exchanges: list[Exchange], *, mask: bool) -> None:
        self._cleaner = Cleaner(mask=mask)
        self._prompt_patches = set(map(id, patched_prompts(exchanges)))
        for exchange in exchanges:
            self._cleaner.private.update(exchange.private)
            self._learn(exchange.request)
            self.body(exchange, 0)
            self.events(exchange, 0)
        self._cleaner.recall()

    def masked(self) -> list[str]:
        """What was masked and where, with a line for each kind."""
        lines = []
        for kind, found in sorted(self._cleaner.masked.items()):
            # What was learnt from a request has no place in the case.
            if not (paths := [path for path in found if path[0]]):
                continue
            shown = islice(paths, _PLACES_SHOWN)
            places = [f"{first} {'.'.join(map(str, rest)):.80}".rstrip() for first, *rest in shown]
            more = f"; and {len(paths) - len(places)} more" * (len(paths) > len(places))
            lines.append(f"{kind}: {'; '.join(places)}{more}.")
        return lines

    def _learn(self, request: Any) -> None:
        if isinstance(request, dict):
            parts = {key: request.get(key) for key in ("messages", "state", "resume", "forwardedProps")}
            self._cleaner.value(parts, ("",))
            self._cleaner.value([at(entry, "value") for entry in items(request.get("context"))], ("",), "context")

    def text(self, text: str, place: str) -> str:
        """A text from the page, which may echo whatever was removed."""
        return self._cleaner.text(text, (place,))

    def body(self, exchange: Exchange, turn: int) -> Any:
        """That of an answer which is not a stream."""
        return exchange.refusal and self._cleaner.value(exchange.refusal[1], (f"turn {turn}", "body"))

    def events(self, exchange: Exchange, turn: int) -> list[Any]:
        """One value for each frame. The capture is not changed."""
        events = [frame.value for frame in exchange.frames]
        deltas = self._deltas(exchange.frames, turn)
        start: dict[str, Any] = next((event for event in events if type_of(event) == "RUN_STARTED"), {})
        ids = {key: start.get(key) or at(exchange.request, key) for key in ("threadId", "runId")}
        live = [(key, id, Live(f"${{{key}}}")) for key, id in ids.items() if isinstance(id, str)]
        for index, event in enumerate(events):
            if exchange.frames[index].part:
                if deltas[index] != event["delta"]:
                    events[index] = {**event, "delta": deltas[index]}
            elif isinstance(event, dict):
                events[index] = clean = self._event(event, deltas.get(index), _place(turn, index))
                for key, id, placeholder in live:
                    if event.get(key) == id:
                        clean[key] = placeholder
            elif isinstance(event, Garbled):
                events[index] = Garbled(self._garbled(event.text, _place(turn, index)))
            else:
                events[index] = self._cleaner.value(event, (_place(turn, index),))
        return events

    def _garbled(self, text: str, place: str) -> str:
        if any(word in text for word in ("RUN_STARTED", "SNAPSHOT", "RAW", "rawEvent")):
            self._cleaner.note("input", (place,))
            return masked(text)
        return text if text == "[DONE]" else self._cleaner.text(text, (place,))

    def _deltas(self, frames: list[CapturedFrame], turn: int) -> dict[int, str]:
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
                if event.get("role") in SPEAKERS:
                    spoken.add((type[:_FAMILY], id))
                if isinstance(event.get("delta"), str):
                    groups.setdefault((type[:_FAMILY], id), []).append(index)
        deltas = {}
        for part, indexes in groups.items():
            text = "".join(frames[index].value["delta"] for index in indexes)
            path, end = (_place(turn, indexes[0]), "delta"), 0
            if part in spoken:
                self._cleaner.value(text, path, "prompt")
            text = "*" * len(text) if part in spoken else self._cleaner.text(text, path)
            for index in indexes:
                start, end = end, end + len(frames[index].value["delta"])
                deltas[index] = text[start:end]
        return deltas

    def _event(self, event: dict[str, Any], delta: str | None, place: str) -> dict[str, Any]:
        own: dict[str, Any] = {} if delta is None else {"delta": delta}  # The fields that skip the cleaner.
        if event.get("rawEvent"):
            own["rawEvent"] = {} if isinstance(event["rawEvent"], dict) else "[removed]"
            self._cleaner.note("input", (place, "rawEvent"))
        if event.get("type") == "RUN_STARTED" and event.get("input") is not None:
            own["input"] = {**{name: Live(text) for name, text in _LIVE_INPUT.items()}, **_EMPTY_INPUT}
            self._learn(event["input"])
            self._cleaner.note("input", (place, "input"))
        if event.get("type") == "STATE_DELTA" and isinstance(event.get("delta"), list):
            own["delta"] = [
                self._cleaner.value(op, (place, "delta", n), "prompt" * (id(op) in self._prompt_patches), protocol=True)
                for n, op in enumerate(event["delta"])
            ]
        rest = {key: None if key in own else value for key, value in event.items()}
        clean: dict[str, Any] = self._cleaner.value(rest, (place,), protocol=True) | own
        if isinstance(metadata := clean.get("metadata"), dict) and any(name in metadata for name in OUR_METADATA):
            # Another trial's trace event would be taken for evidence.
            clean["metadata"] = {name: item for name, item in metadata.items() if name not in OUR_METADATA}
            if not clean["metadata"]:
                del clean["metadata"]
        if event.get("type") == "MESSAGES_SNAPSHOT":
            prompts = [message for message in items(clean.get("messages")) if at(message, "role") == "user"]
            texts = [part for part in items(at(prompts, "-1", "content")) if at(part, "text")]
            if texts:
                texts[0]["text"] = Live("${input}")
            elif isinstance(at(prompts, "-1", "content"), str):
                prompts[-1]["content"] = Live("${input}")
        return clean


def _place(turn: int, index: int) -> str:
    return f"turn {turn} event {index}"


def as_case_value(value: Any) -> Any:
    """The value as a case writes it, where only `Live` texts are filled in."""
    if isinstance(value, str):
        return value if isinstance(value, Live) else literal(value)
    if isinstance(value, dict):
        return {literal(key): as_case_value(item) for key, item in value.items()}
    return [as_case_value(item) for item in value] if isinstance(value, list) else value
