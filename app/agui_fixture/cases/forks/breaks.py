"""Forks in which a run fails, breaks off or is stopped, and those that try again afterwards."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from agui_fixture.cases import values
from agui_fixture.cases.forks.outline import (
    BREAKS,
    STATE,
    Act,
    CallResult,
    Item,
    PartEnd,
    Plain,
    TurnOutline,
    Utterance,
    is_a,
)
from agui_fixture.cases.forks.state import keys_of
from agui_fixture.cases.forks.variant import RETRIES, App, Variant, maybe, until_settled

ERROR = Plain("error", {"message": "The agent is unavailable", "code": "AGENT_FAILED"})
HTTP_ERROR = {"status": 500, "body": {"error": "Internal Server Error"}}


class Way(NamedTuple):
    step: Plain
    words: str
    rank: int


WAYS = {
    "error": Way(ERROR, "the run fails", 0),
    "drop": Way(Plain("drop"), "the connection breaks", 3),
    "stop": Way(Plain("hang"), "the user presses Stop", 3),
    "close": Way(Plain("close"), "the stream closes unfinished", 4),
}
_RANKS = {"call": 0, "state": 0, "start": 1, "args": 1, "text": 2, "result": 2}


class Boundary(NamedTuple):
    kind: str
    name: str
    words: str
    sent: Sequence[Item]
    subject: str | None = None


def breaks(turns: Sequence[TurnOutline], app: App) -> Iterator[Variant]:
    for at, turn in enumerate(turns):
        if turn.http or "bare" in turn.options:
            continue
        boundaries = list(_boundaries(turns, at))
        for boundary in boundaries:
            yield from (_break(turns, at, boundary, how) for how in WAYS if how != "stop" or app.can_stop)
        subject = boundaries[0].subject
        yield Variant("http-500", "the request gets HTTP 500", at, refused(turns, at), 3, subject, RETRIES)
        if turn.is_sound:
            yield from _retries(turns, at, subject)


def broken(turns: Sequence[TurnOutline], at: int, sent: Sequence[Item], how: str = "error") -> list[TurnOutline]:
    """The app may send a tool's result or its request again, and meets the same failure."""
    step = WAYS[how].step
    after = [each for each in turns[at].after if each.action == "release"] + [Act("stop")] * (how == "stop")
    last = maybe(Plain("finish"), kind="tool-result") if how == "stop" else maybe(step)
    return [*turns[:at], replace(turns[at], items=[*sent, step], after=after), last]


def refused(turns: Sequence[TurnOutline], at: int) -> list[TurnOutline]:
    return [*turns[:at], replace(turns[at], items=[], http=HTTP_ERROR, after=[])]


def _break(turns: Sequence[TurnOutline], at: int, boundary: Boundary, how: str) -> Variant:
    way = WAYS[how]
    # Every tool meets RUN_ERROR at each boundary, and Stop once its call is complete. The other ways are tried once.
    each_tool = how == "error" or (how, boundary.kind) == ("stop", "call")
    return Variant(
        f"{how}-{boundary.name}",
        f"{way.words} {boundary.words}",
        at,
        broken(turns, at, boundary.sent, how),
        way.rank + _RANKS[boundary.kind],
        boundary.subject,
        1 if how == "stop" else RETRIES,
        key=f"{how} {boundary.kind} {boundary.subject if each_tool else None}",
    )


def _boundaries(turns: Sequence[TurnOutline], at: int) -> Iterator[Boundary]:
    items = turns[at].items
    calls = {call.label: call.name for turn in turns[: at + 1] for call in turn.calls}
    answered = turns[at - 1].waiting[-1:] if at and turns[at].kind != "message" else []
    yield Boundary("start", "at-start", "before any content", _opening(items), answered[0].name if answered else None)
    seen = set()
    for index, item in enumerate(items):
        if is_a(item, *BREAKS, "finish", "approval", "RUN_FINISHED"):
            return
        for boundary in _within(item, calls):
            if boundary.name not in seen:
                seen.add(boundary.name)
                yield boundary._replace(sent=[*items[:index], *boundary.sent])


def _opening(items: Sequence[Item]) -> Sequence[Item]:
    return [item for item in items[:1] if is_a(item, "RUN_STARTED")]


def _within(item: Item, calls: dict[str, str]) -> Iterator[Boundary]:
    if isinstance(item, Utterance) and item.action != "think" and len(pieces := values.split(item.text, 2)) == 2:
        if item.action == "say":
            half = replace(item, content=re.sub(r"(?<=\S)\s+\S*$", "", pieces[0]), chunks=1, open=True)
            yield Boundary("text", "mid-text", "in the middle of the text", [half])
        else:
            half = replace(item, content=pieces[0], chunks=1, open=True)
            words = f"in the middle of the arguments of `{item.name}`"
            yield Boundary("args", f"mid-{item.name}-args", words, [half], item.name)
    match item:
        case Utterance("call", label, open=False) | PartEnd(label) if label in calls:
            name = calls[label]
            yield Boundary("call", f"after-{name}-args", f"once the call of `{name}` is complete", [item], name)
        case CallResult(call) if call in calls:
            name = calls[call]
            yield Boundary("result", f"after-{name}-result", f"after the result of `{name}`", [item], name)
        case Plain(action) if action in STATE:
            key = next(iter(keys_of(item)), None)
            words = f"after a state {'snapshot' if action == 'state' else 'delta'}"
            yield Boundary("state", f"after-{action}", words, [item], key)


def _retries(turns: Sequence[TurnOutline], at: int, subject: str | None) -> Iterator[Variant]:
    """The first attempt sends no call that the app could answer, or the number of requests would be open."""
    turn, sent = turns[at], _opening(turns[at].items)
    first = turn.calls[0] if turn.calls and turn.calls[0] not in turn.waiting else None
    if first and first.extra is None and not first.id:
        sent = [*turn.items[: turn.items.index(first)], replace(first, label="failed", open=False)]
        subject = first.name
    failed = broken(turns, at, sent)[:-1]
    # A client that holds an unanswered interrupt may refuse to send a new message.
    options = {**turn.options, "optional": True} if turn.kind == "resume" else turn.options
    again = replace(turn, when={}, before=[Act("retry")], options=options)
    rest = until_settled(turns, at)[at + 1 :] if turn.kind != "resume" else []
    title = "the run fails, and a retry succeeds"
    yield Variant("error-then-retry", title, at, [*failed, again, *rest, maybe()], 1, subject, RETRIES)
    if first and sent and getattr(sent[-1], "label", "") == "failed" and not (turn.waiting or turn.interrupts):
        end = len(turn.items) - is_a(turn.items[-1], "finish", "RUN_FINISHED")
        late = replace(again, items=[*turn.items[:end], Plain("late", "failed"), *turn.items[end:]])
        tool = {"name": first.name, "responses": [{"error": "The first attempt timed out"}], "state": None}
        title = f"the run fails, a retry succeeds, and the first call of `{first.name}` then reports its failure"
        played = [*failed, late, *rest, maybe()]
        yield Variant("error-then-late-result", title, at, played, 4, subject, RETRIES, {"tool": tool})
