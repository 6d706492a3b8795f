"""Reads aimock's AG-UI configs and recordings."""

from typing import Any

from agui_fixture.importers.capture import (
    Capture,
    CapturedFrame,
    CaptureError,
    Exchange,
    json_or_text,
    milliseconds,
    timed_frame,
)
from agui_fixture.protocol.events import type_of
from agui_fixture.protocol.request import at

_CONDITIONS = ("message", "toolCallId", "toolName", "stateKey")


def read_aimock(fixtures: Any, *, recorded: bool) -> list[Capture]:
    """A case for each fixture. One that answers a tool result becomes the next turn of the one that made the call."""
    root = "fixtures" if recorded else "agui.fixtures"
    if not isinstance(fixtures, list) or not fixtures:
        raise CaptureError(f"{root}: expected a list with at least one fixture.")
    captures, matches, skipped = [], dict[int, dict[str, str]](), []
    for index, fixture in enumerate(fixtures):
        place = f"{root}[{index}]"
        try:
            exchange = _exchange(fixture, recorded)
        except CaptureError as error:
            skipped.append(f"{place}: {error}")
            continue
        match = {key: value for key in _CONDITIONS if isinstance(value := at(fixture, "match", key), str)}
        for condition, key in (("toolName", "tools"), ("stateKey", "state_keys")):
            if match.get(condition):
                exchange.when[key] = [match[condition]]
        capture = Capture(f"{place} of an aimock {'recording' if recorded else 'config'}", [exchange])
        if "message" in match:
            exchange.private = [match["message"]] if recorded else []
            capture.notes.append("`match.message` is a prompt, and is left out. The case answers any message.")
        if (first := next((n for n, earlier in matches.items() if _covers(earlier, match)), None)) is not None:
            capture.notes.append(f"aimock never plays {place}, because {root}[{first}] matches first.")
        captures.append(capture)
        matches[index] = match
    if not captures:
        raise CaptureError(skipped[0])
    captures = _chained(captures, [match.get("toolCallId") for match in matches.values()])
    captures[0].notes += [f"{cause} It is left out." for cause in skipped]
    return captures


def _exchange(fixture: Any, recorded: bool) -> Exchange:
    events, text = at(fixture, "events"), at(fixture, "text")
    if events is None and at(fixture, "response") is not None:
        raise CaptureError("this is an LLM fixture (it has `response`). Only AG-UI fixtures can be imported.")
    if isinstance(text, str) and text:
        events = _text_run(text)
    if not isinstance(events, list):
        raise CaptureError("expected `events`, a list, or `text`, a string.")
    delay = at(fixture, "delayMs") or 0
    # JavaScript reads "20" as 20.
    if (delay := milliseconds(json_or_text(delay) if isinstance(delay, str) else delay)) is None:
        raise CaptureError("`delayMs` should be a number of milliseconds.")
    if delay:
        return Exchange(
            [CapturedFrame(event, n * delay) for n, event in enumerate(events)], ended_ms=len(events) * delay
        )
    return Exchange([timed_frame(event) if recorded else CapturedFrame(event) for event in events])


def _text_run(text: str) -> list[dict[str, str]]:
    run, message = {"threadId": "thread", "runId": "run"}, {"messageId": "message"}
    return [
        {"type": "RUN_STARTED", **run},
        {"type": "TEXT_MESSAGE_START", **message, "role": "assistant"},
        {"type": "TEXT_MESSAGE_CONTENT", **message, "delta": text},
        {"type": "TEXT_MESSAGE_END", **message},
        {"type": "RUN_FINISHED", **run},
    ]


def _covers(earlier: dict[str, str], later: dict[str, str]) -> bool:
    return all(
        value in later.get(key, "") if key == "message" else value == later.get(key) for key, value in earlier.items()
    )


def _chained(captures: list[Capture], answered: list[str | None]) -> list[Capture]:
    follow_ups = {call: index for index, call in reversed(list(enumerate(answered))) if call}
    used: set[int] = set()
    for capture in (capture for capture, call in zip(captures, answered, strict=True) if not call):
        chain: list[int] = []
        while (index := _follow_up(capture.exchanges[-1], follow_ups)) is not None and index not in chain:
            chain.append(index)
            [exchange] = captures[index].exchanges
            exchange.when["kind"] = "tool-result"
            capture.exchanges.append(exchange)
            capture.notes += captures[index].notes
        used.update(chain)
    return [capture for index, capture in enumerate(captures) if index not in used]


def _follow_up(exchange: Exchange, follow_ups: dict[str, int]) -> int | None:
    calls = [(type_of(frame.value), str(at(frame.value, "toolCallId"))) for frame in exchange.frames]
    done = {call for type, call in calls if type == "TOOL_CALL_RESULT"}
    return next((follow_ups[call] for _, call in calls if call in follow_ups and call not in done), None)
