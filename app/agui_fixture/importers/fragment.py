"""Makes a run of events that were copied from the middle of one."""

from agui_fixture.importers.capture import Capture, CapturedFrame
from agui_fixture.protocol.events import TERMINAL, Event, fields_of, type_of
from agui_fixture.protocol.order import CALL, PARTS, SUBAGENT, TEXT, THOUGHT
from agui_fixture.protocol.rules import endings

_REQUIRED = {
    TEXT: {"role": "assistant"},
    THOUGHT: {"role": "reasoning"},
    CALL: {"toolCallName": "unknown"},
    SUBAGENT: {"name": "unknown"},
}


def framed(capture: Capture) -> Capture:
    """Only what came before or after the fragment is added, so a fault within it is kept."""
    exchange = capture.exchanges[0]
    events = [frame.value for frame in exchange.frames if type_of(frame.value)]
    types = [event["type"] for event in events]
    if "RUN_STARTED" in types or types[:1] == ["RUN_ERROR"]:
        return capture
    ids = {"threadId": "thread", "runId": "run"}
    for event in reversed(events):
        ids |= fields_of(event, *ids)
    before = [{"type": "RUN_STARTED", **ids}, *_starts(events)]
    ended = any(type in TERMINAL for type in types)
    after = [] if ended else [*endings([*before, *events]), {"type": "RUN_FINISHED", **ids}]
    exchange.frames = [*map(CapturedFrame, before), *exchange.frames, *map(CapturedFrame, after)]
    capture.notes.append(
        f"the events start in the middle of a run, so the case adds {len(before)} before them and {len(after)} after. "
        "Delete what was added if the agent really left it out."
    )
    return capture


def _starts(events: list[Event]) -> list[Event]:
    """The START of each part that the fragment uses without starting it."""
    firsts: dict[tuple[str, str], Event] = {}
    started = set()
    for event in events:
        if (part := PARTS.get(event["type"])) and isinstance(id := event.get(part.id), str):
            start = {"type": part.start, **fields_of(event, part.id, "subagentRunId"), **_REQUIRED.get(part, {})}
            firsts.setdefault((part.start, id), start)
            if event["type"] == part.start:
                started.add((part.start, id))
    return [start for key, start in firsts.items() if key not in started]
