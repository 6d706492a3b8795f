"""Reads the event export of CopilotKit's Inspector."""

import json
from typing import Any

from agui_fixture.importers.capture import Capture, CaptureError, Frame, milliseconds, split_runs
from agui_fixture.protocol.events import type_of
from agui_fixture.protocol.request import at

_LABELS = {"CUSTOM_EVENT": "CUSTOM", "RAW_EVENT": "RAW"}
_PER_AGENT, _IN_ALL = 200, 500
_TRUNCATED = "[Truncated depth]"


def is_export(rows: list[Any]) -> bool:
    return any(isinstance(row, dict) and "agentId" in row and "payload" in row for row in rows[:1])


def read_export(rows: list[Any]) -> list[Capture]:
    """A case for each agent."""
    agents: dict[str, list[tuple[int, int]]] = {}
    for index, row in enumerate(rows):
        counter = str(at(row, "id")).rpartition(":")[2]
        if not (type_of(row) and "payload" in row and counter.isdecimal() and len(counter) < 20):
            raise CaptureError(f"[{index}]: expected an Inspector row: `type`, `payload`, and an `id` like default:7.")
        agents.setdefault(str(row.get("agentId")), []).append((int(counter), index))
    return [_conversation(rows, [index for _, index in sorted(order)]) for order in sorted(agents.values(), key=min)]


def _conversation(rows: list[Any], order: list[int]) -> Capture:
    frames = [Frame(_event(rows[index]), milliseconds(rows[index].get("timestamp"))) for index in order]
    notes = [
        "the Inspector lists what the client accepted: chunks are expanded, refused events are missing, and runs "
        "that /connect replayed look like new ones."
    ]
    cut = [f"[{index}]" for index, frame in zip(order, frames, strict=True) if _TRUNCATED in json.dumps(frame.value)]
    if cut:
        notes.append(f'{", ".join(cut)}: the Inspector replaced deep values with "{_TRUNCATED}". Fill them in.')
    if len(order) >= _PER_AGENT or len(rows) >= _IN_ALL or type_of(frames[0].value) != "RUN_STARTED":
        notes.append(f"the start may be missing: the Inspector keeps {_PER_AGENT} events an agent, {_IN_ALL} in all.")
    return Capture("a CopilotKit Inspector export", split_runs(frames, nested=False), notes)


def _event(row: dict[str, Any]) -> Any:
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
