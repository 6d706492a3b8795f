"""Forks that deliver the same content in another legal way. Each changes every turn, and must end as before."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from agui_fixture.cases.forks.outline import (
    STATE,
    Act,
    CallResult,
    Item,
    Plain,
    TurnOutline,
    Utterance,
    exchanges,
    is_a,
)
from agui_fixture.cases.forks.shapes import emptied
from agui_fixture.cases.forks.state import delta, keys_of
from agui_fixture.cases.forks.variant import App, Variant
from agui_fixture.cases.values import embed
from agui_fixture.protocol.patch import patched

MANY = 12
UNKNOWN = Plain("unchecked", {"type": "USAGE_FORECAST", "tokens": 12})
_ENDS = ("finish", "approval", "RUN_FINISHED")


def same(turns: Sequence[TurnOutline], app: App) -> Iterator[Variant]:
    def variant(change: str, title: str, rank: int, changed: Sequence[TurnOutline], **keys: Any) -> Variant:
        subject = _state_key(turns, changed) if change.startswith("state") else None
        return Variant(change, title, None, changed, rank, subject, keys=keys)

    def parts(change: Callable[[Utterance], Utterance]) -> list[TurnOutline]:
        return [
            replace(turn, items=[change(item) if isinstance(item, Utterance) else item for item in turn.items])
            for turn in turns
        ]

    yield variant(
        "state-as-snapshots", "state comes as snapshots in place of deltas", 0, _restated(turns, app, "state")
    )
    yield variant("state-as-deltas", "state comes as deltas in place of snapshots", 0, _restated(turns, app, "patch"))
    many = parts(lambda part: replace(part, chunks=MANY) if part.text else part)
    yield variant("many-deltas", "texts and arguments come in many small deltas", 1, many)
    yield variant("burst", "each run's events come at once", 1, turns, wire={"burst": True})
    yield variant("closing-snapshot", "each run ends on a snapshot of the messages", 2, list(map(_summed_up, turns)))
    yield variant("one-delta", "each text and call comes in one delta", 3, parts(lambda part: replace(part, chunks=1)))
    yield variant("chunk-events", "texts and calls come as CHUNK events", 3, parts(_chunked))
    plain = parts(lambda part: replace(part, style="events"))
    yield variant("plain-events", "texts and calls come with START and END, in place of CHUNK events", 3, plain)
    yield variant("unknown-event", "each run has an event of an unknown type", 4, list(map(_with_unknown, turns)))
    if app.restores_thread and (reloaded := _reloaded(turns)):
        yield variant("reload", "the page is reloaded, and restores its thread", 2, reloaded, needs=["connect"])


def _state_key(turns: Sequence[TurnOutline], changed: Sequence[TurnOutline]) -> str | None:
    for old, new in zip(turns, changed, strict=True):
        patches = [item for item in (*old.items, *new.items) if isinstance(item, Plain) and item.action == "patch"]
        if old != new and (keys := [key for item in patches for key in keys_of(item)]):
            return keys[0]
    return None


def _chunked(part: Utterance) -> Utterance:
    return part if part.open or part.id or part.extra is not None or not part.text else replace(part, style="chunk")


def _with_unknown(turn: TurnOutline) -> TurnOutline:
    if not turn.items or "bare" in turn.options:
        return turn
    at = 0 if is_a(turn.items[0], *_ENDS) or not turn.is_sound else 1
    return replace(turn, items=[*turn.items[:at], UNKNOWN, *turn.items[at:]])


def _reloaded(turns: Sequence[TurnOutline]) -> list[TurnOutline] | None:
    """What a page's own tools did may live only in that page, so the reload comes before the first of them."""
    last = None
    for span in exchanges(turns):
        turn = turns[span[0]]
        typed = any(step.action not in ("send", "retry") for step in (*turn.before, *turn.after))
        if span[1:] or turn.waiting or turn.interrupts or typed or not turn.is_sound:
            break
        last = span[0]
    if last is None:
        return None
    return [*turns[:last], replace(turns[last], after=[Act("reload")]), *turns[last + 1 :]]


def _restated(turns: Sequence[TurnOutline], app: App, action: str) -> list[TurnOutline]:
    """Only a known state can be sent another way, and the app or its user may change it between runs."""
    state, changed = app.state, []
    for at, turn in enumerate(turns):
        if (at and turn.kind != "message") or any(step.action != "send" for step in turn.before):
            state = None
        items: list[Item] = []
        for item in turn.items:
            if isinstance(item, Plain) and item.action in STATE:
                new = item.value if item.action == "state" else None if state is None else patched(state, item.value)
                wanted = item.action != action and "${request" not in embed(item.value)
                items += _sent_as(action, state, new, item) if wanted and isinstance(new, dict) else [item]
                state = new if "${" not in embed(new).replace("$${", "") else None
            else:
                items.append(item)
                state = None if is_a(item, "STATE_SNAPSHOT", "STATE_DELTA", "raw", "gate") else state
        changed.append(replace(turn, items=items))
        state = None if turn.waiting or turn.after else state
    return changed


def _sent_as(action: str, old: Any, new: dict[str, Any], item: Plain) -> list[Item]:
    if action == "state":
        return [Plain("state", new, item.trace)]
    known = isinstance(old, dict)
    operations = list(delta(old if known else emptied(new), new))
    if not operations:
        return [item]
    return [*([] if known else [Plain("state", emptied(new))]), Plain("patch", operations, item.trace)]


def _summed_up(turn: TurnOutline) -> TurnOutline:
    end = len(turn.items) - bool(turn.items and is_a(turn.items[-1], *_ENDS))
    told = _messages(turn.items[:end]) if turn.is_sound and "bare" not in turn.options else None
    if not told:
        return turn
    return replace(turn, items=[*turn.items[:end], Plain("messages", {"add": told}), *turn.items[end:]])


def _messages(items: Sequence[Item]) -> list[dict[str, Any]] | None:
    """The messages that a client makes of these items, or None where that is not certain."""
    told: dict[str, dict[str, Any]] = {}
    for item in items:
        match item:
            case Utterance(id=None, extra=None, action="call") if item.parent is None or item.parent in told:
                holder = told.setdefault(item.parent or item.label, {"id": item.wire_id, "role": "assistant"})
                function = {"name": item.name, "arguments": embed(item.text)}
                holder.setdefault("toolCalls", []).append(
                    {"id": item.wire_id, "type": "function", "function": function}
                )
            case Utterance(id=None, extra=None, action="say" | "think"):
                role = "assistant" if item.action == "say" else "reasoning"
                told[item.label] = {"id": item.wire_id, "role": role, "content": embed(item.text)}
            case CallResult():
                ids = {"id": f"${{id.{item.label}}}", "toolCallId": f"${{id.{item.call}}}"}
                told[item.label] = {**ids, "role": "tool", "content": embed(item.content)}
            case Utterance() | Plain("messages" | "activity" | "raw" | "unchecked" | "start" | "finish"):
                return None
            case Plain() if item.type.startswith(("TEXT_", "TOOL_", "REASONING_", "ACTIVITY_", "MESSAGES_")):
                return None
    return list(told.values())
