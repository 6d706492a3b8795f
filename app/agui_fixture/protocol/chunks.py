"""Expands CHUNK events into START, delta and END events, as `@ag-ui/client` does."""

from typing import NamedTuple

from agui_fixture.protocol.events import TERMINAL, Event, RuleError, fields_of, quoted


class _Kind(NamedTuple):
    prefix: str
    delta: str
    id: str
    fixed: tuple[str, ...]  # The first chunk sets these, and a later one may only repeat them.
    defaults: tuple[tuple[str, str], ...] = ()


_KINDS = {
    "TEXT_MESSAGE_CHUNK": _Kind("TEXT_MESSAGE", "CONTENT", "messageId", ("role", "name"), (("role", "assistant"),)),
    "TOOL_CALL_CHUNK": _Kind("TOOL_CALL", "ARGS", "toolCallId", ("toolCallName", "parentMessageId")),
    "REASONING_MESSAGE_CHUNK": _Kind("REASONING_MESSAGE", "CONTENT", "messageId", (), (("role", "reasoning"),)),
}
_END_ALL = ("RUN_STARTED", *TERMINAL, "MESSAGES_SNAPSHOT")
_END_NONE = ("RAW", "ACTIVITY_SNAPSHOT", "ACTIVITY_DELTA", "REASONING_ENCRYPTED_VALUE", "SUBAGENT_STARTED")


class Chunks:
    """The agent and each subagent have a lane, in which one chunked part is open until their next other event."""

    def __init__(self) -> None:
        self._lanes: dict[str | None, tuple[_Kind, Event]] = {}
        self._lanes_of: dict[_Kind, dict[str, str | None]] = {kind: {} for kind in _KINDS.values()}  # By part id.

    def take(self, event: Event) -> list[Event]:
        if kind := _KINDS.get(event["type"]):
            return self._expand(kind, event)
        if event["type"] in _END_NONE:
            return [event]
        lanes = list(self._lanes) if event["type"] in _END_ALL else [event.get("subagentRunId")]
        return [*(ending for lane in lanes for ending in self._end(lane)), event]

    def _end(self, lane: str | None) -> list[Event]:
        if lane not in self._lanes:
            return []
        kind, start = self._lanes.pop(lane)
        del self._lanes_of[kind][start[kind.id]]
        return [{"type": f"{kind.prefix}_END", **fields_of(start, kind.id, "subagentRunId")}]

    def _lane(self, kind: _Kind, chunk: Event) -> str | None:
        tag: str | None = chunk.get("subagentRunId")
        open = self._lanes_of[kind]
        if kind.id in chunk:
            lane = open.get(chunk[kind.id], tag)
            if tag not in (None, lane):
                raise RuleError(f"A chunk of {quoted(chunk[kind.id])} must name the subagent that its first named.")
            return lane
        if tag is not None or (None in self._lanes and self._lanes[None][0] is kind):
            return tag
        if len(open) > 1:
            raise RuleError(f"While several subagents send chunks, each needs a `{kind.id}` or a `subagentRunId`.")
        return next(iter(open.values()), None)

    def _expand(self, kind: _Kind, chunk: Event) -> list[Event]:
        lane = self._lane(kind, chunk)
        open_kind, start = self._lanes.get(lane, (None, {}))
        events = []
        if open_kind is kind and chunk.get(kind.id, start[kind.id]) == start[kind.id]:
            for name, value in fields_of(chunk, *kind.fixed).items():
                if value != start.get(name):
                    raise RuleError(f"A later chunk of {quoted(start[kind.id])} may not change `{name}`.")
        else:
            for name in (kind.id, "toolCallName") if "toolCallName" in kind.fixed else (kind.id,):
                if name not in chunk:
                    raise RuleError(f"A first chunk needs a `{name}`. Any other event ends the chunks before it.")
            own = fields_of(chunk, kind.id, *kind.fixed, "subagentRunId", "metadata")
            start = {"type": f"{kind.prefix}_START", **dict(kind.defaults), **own}
            events = [*self._end(lane), start]
            self._lanes[lane], self._lanes_of[kind][start[kind.id]] = (kind, start), lane
        if "delta" in chunk or "rawEvent" in chunk or ("metadata" in chunk and not events):
            delta = {"type": f"{kind.prefix}_{kind.delta}", **fields_of(start, kind.id, "subagentRunId"), "delta": ""}
            events.append(delta | fields_of(chunk, "delta", "metadata", "rawEvent"))
        return events
