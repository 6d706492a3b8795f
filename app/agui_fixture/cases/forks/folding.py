"""Folds the events of one stream into whole messages, calls and results."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, Literal

from agui_fixture import limits
from agui_fixture.cases.forks.labels import Labels
from agui_fixture.cases.forks.literal import StepDocument
from agui_fixture.cases.forks.outline import CallResult, Item, PartEnd, Plain, TraceDocument, Utterance, is_a
from agui_fixture.cases.forks.plain import plain
from agui_fixture.cases.values import joined
from agui_fixture.protocol import order
from agui_fixture.protocol.chunks import Chunks
from agui_fixture.protocol.events import TERMINAL, Event, RuleError, type_of
from agui_fixture.protocol.sse import dumps

# A driver stops at only a few places in a run of deltas, so more would show nothing new.
MOST_CHUNKS = 3

_ACTIONS: dict[order.PartKind, Literal["say", "think", "call"]] = {
    order.TEXT: "say",
    order.THOUGHT: "think",
    order.CALL: "call",
}
_ROLES = {"say": "assistant", "think": "reasoning"}
_IN_JSON = re.compile(r"\$\$\{|\$\{([^}|]*)\|(text|value)-in-json\}")


@dataclass
class _Growing:
    part: Utterance
    at: int
    deltas: list[str] = field(default_factory=list)
    sealed: bool = False  # Its later deltas stay where they are.


class Folder:
    """A part takes all its deltas at the place where it starts."""

    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self._items: list[Item] = []
        self._open: dict[tuple[order.PartKind, str], _Growing] = {}
        self._all: list[_Growing] = []
        self._chunks = Chunks()

    def fold(self, steps: list[StepDocument]) -> list[Item]:
        for step in steps:
            if type_of(event := step.get("unchecked", {})):
                self._event({key: event[key] for key in event if key not in ("timestamp", "rawEvent")}, step)
            else:
                ((action, value),) = step.items()
                self._add(Plain(action, self._labels.rewritten(value) if action == "unchecked" else value))
        for growing in self._all:
            text = joined(growing.deltas)
            content = text if growing.part.action != "call" else parsed(text) if growing.deltas else None
            chunks = min(len(growing.deltas), MOST_CHUNKS, len(text)) or 1
            self._items[growing.at] = replace(growing.part, content=self._labels.rewritten(content), chunks=chunks)
        return list(_with_blocks(list(_with_deltas_joined(self._items))))

    def _event(self, event: Event, step: StepDocument) -> None:
        try:
            # A stream that breaks the protocol may hold anything in place of an id.
            expanded = self._chunks.take(event)
        except (RuleError, TypeError):
            expanded = [event]
        for each in expanded:
            trace = step.get("trace") if each is expanded[-1] else None
            if not (self._part(each, trace, chunked=each is not event) or self._result(each, trace)):
                self._other(each, trace)

    def _part(self, event: Event, trace: TraceDocument, *, chunked: bool) -> bool:
        kind = order.PARTS.get(event["type"])
        if kind not in _ACTIONS or not kind or not isinstance(event.get(kind.id), str):
            return False
        growing = self._open.get(key := (kind, event[kind.id]))
        if growing is None:
            return event["type"] == kind.start and self._start(kind, event, trace, chunked)
        if event["type"] == kind.inside and isinstance(event.get("delta"), str) and not growing.sealed:
            growing.deltas.append(event["delta"])
            return True
        if event["type"] != kind.end:
            return False
        del self._open[key]
        if chunked or growing.at == len(self._items) - 1:
            growing.part = replace(growing.part, open=False)
        else:
            self._items.append(PartEnd(growing.part.label))
        return True

    def _start(self, kind: order.PartKind, event: Event, trace: TraceDocument, chunked: bool) -> bool:
        action, name = _ACTIONS[kind], event.get("toolCallName")
        if action == "call" and not (isinstance(name, str) and name):
            return False
        extra = {key: value for key, value in event.items() if key not in ("type", kind.id, "toolCallName")}
        if extra.get("role") == _ROLES.get(action):
            extra.pop("role", None)
        parent = None
        if isinstance(parent_id := extra.get("parentMessageId"), str):
            parent = self._labels.find(parent_id)
            if parent or self._labels.stands_alone(parent_id):
                del extra["parentMessageId"]
        label, id = self._labels.define(event[kind.id], "call" if action == "call" else "text")
        own = self._labels.rewritten(extra, payload=False) if extra or action == "think" else None
        part = Utterance(
            action, label, "", 1, name or "", parent, id, True, "chunk" if chunked else "events", own, trace
        )
        self._open[kind, event[kind.id]] = growing = _Growing(part, len(self._items))
        self._all.append(growing)
        self._items.append(part)
        return True

    def _result(self, event: Event, trace: TraceDocument) -> bool:
        match {"role": "tool", **event}:
            case {
                "type": "TOOL_CALL_RESULT",
                "role": "tool",
                "messageId": str(id),
                "toolCallId": str(call_id),
                "content": str(content),
                **extra,
            } if extra.keys() <= {"metadata"} and (call := self._labels.find(call_id)) and not self._labels.find(id):
                label = self._labels.define(id, "result")[0]
                self._items.append(CallResult(call, label, self._labels.rewritten(parsed(content)), trace))
                return True
        return False

    def _other(self, event: Event, trace: TraceDocument) -> None:
        # Some agents echo every delta as a RAW event, which no page draws.
        if event["type"] == "RAW" and self._open:
            return
        if event["type"] in (*TERMINAL, "RUN_STARTED"):
            self._open.clear()
        self._add(replace(plain(event, self._labels), trace=trace))

    def _add(self, item: Plain) -> None:
        if is_a(item, "raw", "messages", "MESSAGES_SNAPSHOT", "gate"):
            for growing in self._open.values():
                growing.sealed = True
        self._items.append(item)


def _with_deltas_joined(items: list[Item]) -> Iterator[Item]:
    """For the deltas that no part took, such as those of the older THINKING events."""
    for head, group in groupby(items, _head):
        run = list(group)
        deltas = [item.value["delta"] for item in run if head and isinstance(item, Plain)]
        yield from [replace(head, value={**head.value, "delta": joined(deltas)})] if head else run


def _head(item: Item) -> Plain | None:
    is_delta = isinstance(item, Plain) and item.type and isinstance(item.value.get("delta"), str)
    return replace(item, value={**item.value, "delta": ""}) if is_delta and isinstance(item, Plain) else None


def _with_blocks(items: list[Item]) -> Iterator[Item]:
    """`think` stands for a reasoning block that holds one message."""
    at = 0
    while at < len(items):
        match items[at : at + 3]:
            case [
                Plain("event", {"type": "REASONING_START", "messageId": str(id), **start}),
                Utterance("think", open=False) as part,
                Plain("event", {"type": "REASONING_END", **end}),
            ] if not (start or part.extra) and end.keys() == {"messageId"} and id.startswith("${new."):
                label = id.removeprefix("${new.").removesuffix("}") if part.id else part.label
                yield replace(part, label=label, id=None, extra=None)
                at += 3
            case _:
                yield items[at]
                at += 1


def parsed(text: str) -> Any:
    """The object or list that a text holds, if a case file can hold it too. Otherwise the text."""

    def written(slot: re.Match[str]) -> str:
        return slot[0] if not slot[1] else f"${{{slot[1]}}}" if slot[2] == "text" else f'"${{{slot[1]}}}"'

    try:
        value = json.loads(_IN_JSON.sub(written, text))
        # An escape such as `\u0024` must not turn into a placeholder.
        same = dumps(value).encode().count(b"${") == text.count("${")
    except (ValueError, RecursionError):
        return text
    return value if same and isinstance(value, dict | list) and _fits(value, limits.FILE_DEPTH // 2) else text


def _fits(value: Any, depth: int) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    return items is None or (depth > 0 and all(_fits(item, depth - 1) for item in items))
