"""Reads the event export of CopilotKit's Inspector."""

import json
from typing import Any

from agui_fixture.importers.capture import Capture, CapturedFrame, CaptureError, items, milliseconds, split_runs
from agui_fixture.importers.fragment import framed
from agui_fixture.protocol.events import RuleError, type_of
from agui_fixture.protocol.request import at
from agui_fixture.protocol.schema import enforced

_LABELS = {"CUSTOM_EVENT": "CUSTOM", "RAW_EVENT": "RAW"}
_PER_AGENT, _IN_ALL = 200, 500
_TRUNCATED = "[Truncated depth]"
_STAND_IN = "the Inspector cut the interrupts off, so each is a stand-in. Fill in its reason, message and call."
_LEFT_OUT = "the Inspector cut off a part that the event needs, so the event is left out."


def is_row(value: Any) -> bool:
    return isinstance(value, dict) and "agentId" in value and "payload" in value and bool(type_of(value))


def read_export(rows: list[Any]) -> list[Capture]:
    """A case for each agent."""
    agents: dict[str, list[tuple[int, int]]] = {}
    for index, row in enumerate(rows):
        counter = str(at(row, "id")).rpartition(":")[2]
        if not (is_row(row) and counter.isdecimal() and len(counter) < 20):
            raise CaptureError(f"[{index}]: expected an Inspector row: `type`, `payload`, and an `id` like default:7.")
        agents.setdefault(str(row.get("agentId")), []).append((int(counter), index))
    return [_conversation(rows, [index for _, index in sorted(order)]) for order in sorted(agents.values(), key=min)]


def _conversation(rows: list[Any], order: list[int]) -> Capture:
    notes = [
        "the Inspector lists what the client accepted: chunks are expanded, refused events are missing, and runs "
        "that /connect replayed look like new ones."
    ]
    frames, losses = [], dict[str, list[str]]()
    for index in order:
        event, loss = _mended(event_of(rows[index]))
        if loss != _LEFT_OUT:
            frames.append(CapturedFrame(event, milliseconds(rows[index].get("timestamp"))))
        if loss:
            losses.setdefault(loss, []).append(f"[{index}]")
    notes += [f"{', '.join(places)}: {loss}" for loss, places in losses.items()]
    if not frames:
        raise CaptureError(f"{notes[-1]} No other event is left.")
    if any(at(frame.value, "subagentRunId") for frame in frames):
        notes.append("the run had subagents. The Inspector does not list SUBAGENT events, so the case has none.")
    if len(order) >= _PER_AGENT or len(rows) >= _IN_ALL:
        notes.append(f"the start may be missing: the Inspector keeps {_PER_AGENT} events an agent, {_IN_ALL} in all.")
    return framed(Capture("a CopilotKit Inspector export", split_runs(frames, nested=False), notes))


def _mended(event: Any) -> tuple[Any, str]:
    """The client accepted the event, so what the Inspector cut must not make it one that a client refuses."""
    if not type_of(event) or _TRUNCATED not in json.dumps(event):
        return event, ""
    if type_of(event) == "RUN_STARTED" and (messages := items(at(event, "input", "messages"))):
        # The case has the live request's input, so nothing that it needs is lost.
        whole = [message for message in messages if _TRUNCATED not in json.dumps(message)]
        return {**event, "input": {**event["input"], "messages": whole}}, ""
    if _TRUNCATED in (interrupts := items(at(event, "outcome", "interrupts"))):
        stand_ins = [{"id": f"interrupt-{n}", "reason": "confirmation"} for n, _ in enumerate(interrupts, 1)]
        return {**event, "outcome": {"type": "interrupt", "interrupts": stand_ins}}, _STAND_IN
    try:
        enforced(event)
    except RuleError:
        return event, _LEFT_OUT
    return event, f'the Inspector replaced deep values with "{_TRUNCATED}". Fill them in.'


def event_of(row: dict[str, Any]) -> Any:
    type, payload = _LABELS.get(row["type"], row["type"]), _defined(row["payload"])
    if isinstance(payload, dict) and type_of(payload) != type and type_of(payload.get("event")) == type:
        return payload["event"]
    if type == "RAW" and type_of(payload) != "RAW":
        # The Inspector takes a RAW event's own `event` field for its wrapper, and unwraps it.
        return {"type": type, "event": payload}
    return {"type": type, **payload} if isinstance(payload, dict) else payload


def _defined(value: Any) -> Any:
    """As JSON.stringify treats `undefined`."""
    if isinstance(value, dict):
        return {key: _defined(item) for key, item in value.items() if item != "[undefined]"}
    if isinstance(value, list):
        return [None if item == "[undefined]" else _defined(item) for item in value]
    return value
