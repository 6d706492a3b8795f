"""Forks in which a tool's call or its result goes wrong."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from agui_fixture.cases import values
from agui_fixture.cases.forks.outline import (
    STATE,
    CallResult,
    Item,
    PartEnd,
    Plain,
    Together,
    TurnOutline,
    Utterance,
    is_a,
)
from agui_fixture.cases.forks.shapes import another, emptied, lacking
from agui_fixture.cases.forks.variant import App, Variant, maybe, until, until_settled, with_items
from agui_fixture.protocol import order

T = TypeVar("T")

TOOL_ERROR = {"error": "The service is unavailable"}


def tools(turns: Sequence[TurnOutline], _app: App) -> Iterator[Variant]:
    names = {call.label: call.name for turn in turns for call in turn.calls}
    for at, turn in enumerate(turns):
        results = [
            (names[item.call], item) for item in turn.items if isinstance(item, CallResult) and item.call in names
        ]
        for name, result in _first_of_each(results):
            yield from _results(turns, at, result, name)
        for _, call in _first_of_each([(call.name, call) for call in turn.calls if not call.id]):
            yield from _calls(turns, at, call)


def _first_of_each(named: list[tuple[str, T]]) -> Iterable[tuple[str, T]]:
    first: dict[str, T] = {}
    for name, item in named:
        first.setdefault(name, item)
    return first.items()


def _results(turns: Sequence[TurnOutline], at: int, result: CallResult, name: str) -> Iterator[Variant]:
    def variant(change: str, words: str, rank: int, played: list[TurnOutline]) -> Variant:
        change = f"{name}-result-{change}"
        return Variant(change, f"the result of `{name}` {words}", at, played, rank, name, key=change)

    def holding(content: Any) -> list[TurnOutline]:
        changed = _swapped(turns, at, result, [replace(result, content=content)])
        return until_settled(retold(changed, result.call, "content", content), at)

    trace = result.trace and {**result.trace, "kind": "tool_failed"}
    yield variant(
        "error", "is an error", 0, failing(turns, at, result, replace(result, content=TOOL_ERROR, trace=trace))
    )
    yield variant("no-items", "has empty lists", 1, holding(emptied(result.content)))
    yield variant("empty", "is empty", 1, holding(""))
    for field, content in lacking(result.content):
        yield variant(f"lacks-{field}", f"lacks `{field}`", 2, holding(content))
    if not isinstance(result.content, str):
        yield variant("not-json", "is plain text, not JSON", 3, holding("The answer is not available as JSON."))
    yield variant("never-comes", "never comes", 2, failing(turns, at, result, None))


def failing(turns: Sequence[TurnOutline], at: int, result: CallResult, instead: CallResult | None) -> list[TurnOutline]:
    """The run finishes without what the agent went on to say, since that told of a success."""
    items = turns[at].items
    place = items.index(result)
    before, after = items[:place], items[place + 1 :]
    # State that the agent would have put right afterwards, such as "searching", would stay for ever.
    if any(is_a(item, *STATE) for item in after):
        before = [item for item in before if not is_a(item, *STATE)]
    played = until(with_items(turns, at, [*before, *filter(None, [instead]), *_loose_ends(before, after)]), at)
    return [*played, maybe(kind="tool-result")] if played[-1].waiting else played


def _loose_ends(before: Sequence[Item], after: Sequence[Item]) -> Iterator[Item]:
    begun = {item.label for item in before if isinstance(item, Utterance)}
    later = {item.label for item in after if isinstance(item, Utterance)}
    for item in after:
        match item:
            case PartEnd(label) if label in begun:
                yield item
            case CallResult(call) if call not in later:
                yield item
            case Plain() if order.PARTS.get(item.type) in (order.STEP, order.SUBAGENT, order.REASONING):
                yield item


def _calls(turns: Sequence[TurnOutline], at: int, call: Utterance) -> Iterator[Variant]:
    def variant(change: str, words: str, rank: int, changed: list[TurnOutline], spare: int = 0) -> Variant:
        # An app may refuse such a call, so it need not answer it, and may show no prompt.
        played = [*until(changed, at), maybe()] if call in turns[at].waiting else until_settled(changed, at)
        change = f"{call.name}-{change}"
        return Variant(change, words, at, played, rank, call.name, spare, key=change)

    def with_args(change: str, words: str, rank: int, args: Any) -> Variant:
        changed = retold(_swapped(turns, at, call, [replace(call, content=args, chunks=1)]), call.label, "args", args)
        return variant(f"args-{change}", f"the arguments of `{call.name}` {words}", rank, changed)

    if call.content:
        yield with_args("partial", "break off halfway", 2, values.split(call.text, 2)[0])
        yield with_args("empty", "are empty", 3, {})
        for field, args in list(lacking(call.content))[:1]:
            yield with_args(f"lack-{field}", f"lack `{field}`", 3, args)
    if call.open or call.style == "chunk":
        return
    again = replace(call, label="again", id=call.wire_id, trace=None)
    words = f"the call of `{call.name}` comes twice, with one id"
    yield variant("twice", words, 1, _swapped(turns, at, call, [call, again]))
    args = call.content if isinstance(call.content, str) else another(call.content)
    if args != call.content and call.extra is None and not turns[at].interrupts:
        other = replace(call, label="other", content=args)
        changed = _swapped(turns, at, call, [Together((call, other))])
        for result in [item for item in turns[at].items if isinstance(item, CallResult) and item.call == call.label][
            :1
        ]:
            changed = _swapped(changed, at, result, [CallResult("other", "other-result", result.content), result])
        # An app may answer both calls in one request, or each in its own.
        spare = 2 * (call in turns[at].waiting)
        yield variant("in-parallel", f"a second call of `{call.name}` comes beside the first", 4, changed, spare)


def _swapped(turns: Sequence[TurnOutline], at: int, old: Item, new: list[Item]) -> list[TurnOutline]:
    return with_items(turns, at, [each for item in turns[at].items for each in (new if item is old else [item])])


def retold(turns: Sequence[TurnOutline], call: str, what: str, value: Any) -> list[TurnOutline]:
    """A snapshot of the messages would undo a change to a call's `args` or to its result's `content`."""
    id, text = f"${{id.{call}}}", values.embed(value)

    def told(node: Any) -> Any:
        match node:
            case {"role": "tool", "toolCallId": found} if found == id and what == "content":
                return {**node, "content": text}
            case {"id": found, "function": dict(function)} if found == id and what == "args":
                return {**node, "function": {**function, "arguments": text}}
            case dict():
                return {key: told(item) for key, item in node.items()}
        return [told(item) for item in node] if isinstance(node, list) else node

    def item_told(item: Item) -> Item:
        if isinstance(item, Plain) and is_a(item, "messages", "MESSAGES_SNAPSHOT"):
            return replace(item, value=told(item.value))
        return item

    return [replace(turn, items=[item_told(item) for item in turn.items]) for turn in turns]
