"""The order of events in a stream, as `@ag-ui/client` verifies it once chunks are expanded."""

from typing import NamedTuple

from agui_fixture.protocol.events import TERMINAL, Event, RuleError, quoted
from agui_fixture.protocol.owners import Owners


class PartKind(NamedTuple):
    """A kind of thing that one event starts and another ends."""

    noun: str
    id: str
    start: str
    end: str
    inside: str = ""


STEP = PartKind("step", "stepName", "STEP_STARTED", "STEP_FINISHED")
SUBAGENT = PartKind("subagent", "subagentRunId", "SUBAGENT_STARTED", "SUBAGENT_FINISHED")
TEXT = PartKind("message", "messageId", "TEXT_MESSAGE_START", "TEXT_MESSAGE_END", "TEXT_MESSAGE_CONTENT")
CALL = PartKind("call", "toolCallId", "TOOL_CALL_START", "TOOL_CALL_END", "TOOL_CALL_ARGS")
REASONING = PartKind("reasoning block", "messageId", "REASONING_START", "REASONING_END")
THOUGHT = PartKind(
    "reasoning message", "messageId", "REASONING_MESSAGE_START", "REASONING_MESSAGE_END", "REASONING_MESSAGE_CONTENT"
)
PARTS = {type: part for part in (STEP, SUBAGENT, TEXT, CALL, REASONING, THOUGHT) for type in part[2:] if type}
PARTS["SUBAGENT_ERROR"] = SUBAGENT


class Order:
    def __init__(self) -> None:
        self.boundary: str | None = None  # The type of the last event that started or ended a run.
        # Each key is a part, its id and, for a step, its subagent: two agents may use one step name at once.
        self.open: dict[tuple[PartKind, str, str | None], None] = {}
        self._subagents: set[str] = set()
        self._owners = Owners()

    def take(self, event: Event) -> None:
        """Raises a RuleError if the event may not come now."""
        type = event["type"]
        self._check_run(type)
        if type == "RUN_STARTED":
            self.open, self._subagents, self._owners = {}, set(), Owners()
        if type == "RUN_FINISHED" and self.open:
            part, id, _ = next(iter(self.open))
            raise RuleError(f"The {part.noun} {quoted(id)} needs its {part.end} before the run finishes.")
        if type == "RUN_STARTED" or type in TERMINAL:
            self.boundary = type
        if type in PARTS:
            self._check_part(event)
        self._owners.take(event)
        self.follow(event)

    def follow(self, event: Event) -> None:
        """Keeps `open` up to date, whether the event is legal or not."""
        if event["type"] == "RUN_STARTED" or event["type"] in TERMINAL:
            self.open = {}
        elif part := PARTS.get(event["type"]):
            if event["type"] == part.start:
                self.open[_key(part, event)] = None
            elif event["type"] != part.inside:
                self.open.pop(_key(part, event), None)

    def _check_run(self, type: str) -> None:
        if self.boundary is None and type not in ("RUN_STARTED", "RUN_ERROR"):
            raise RuleError("A stream must begin with RUN_STARTED or RUN_ERROR.")
        if self.boundary == "RUN_ERROR" and type != "RUN_STARTED":
            raise RuleError("Only RUN_STARTED may follow RUN_ERROR.")
        if self.boundary == "RUN_FINISHED" and type not in ("RUN_STARTED", "RUN_ERROR"):
            raise RuleError("Only RUN_STARTED or RUN_ERROR may follow RUN_FINISHED.")
        if self.boundary == type == "RUN_STARTED":
            raise RuleError("A run must end before the next one starts.")

    def _check_part(self, event: Event) -> None:
        part = PARTS[event["type"]]
        name, is_open = f"The {part.noun} {quoted(event[part.id])}", _key(part, event) in self.open
        if event["type"] != part.start and not is_open:
            raise RuleError(
                f"{name} is not open: it needs a {part.start} first{' from the same agent' * (part is STEP)}."
            )
        if event["type"] == part.start and is_open:
            raise RuleError(f"{name} is open already: it needs its {part.end} first.")
        if event["type"] == SUBAGENT.start:
            if event[part.id] in self._subagents:
                raise RuleError(f"{name} has ended, and a run may use its id only once.")
            if (parent := event.get("parentSubagentRunId")) is not None and parent not in self._subagents:
                raise RuleError(f"The parent subagent {quoted(parent)} must start first.")
            self._subagents.add(event[part.id])


def _key(part: PartKind, event: Event) -> tuple[PartKind, str, str | None]:
    owner = event.get("subagentRunId") if part is STEP else None
    return part, str(event.get(part.id)), None if owner is None else str(owner)
