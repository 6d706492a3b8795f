"""The same change in a smaller conversation."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from agui_fixture.cases.case import Case, Healthy
from agui_fixture.cases.compiler import CompileError
from agui_fixture.cases.forks.actions import SENDS
from agui_fixture.cases.forks.families import FAMILIES, Fork, is_change, made, name_of
from agui_fixture.cases.forks.literal import Spelling
from agui_fixture.cases.forks.outline import (
    BREAKS,
    STATE,
    Act,
    CallResult,
    Item,
    PartEnd,
    TurnOutline,
    Utterance,
    exchange_of,
    exchanges,
    is_a,
    is_interrupt,
)
from agui_fixture.cases.forks.reading import read
from agui_fixture.cases.forks.variant import App
from agui_fixture.cases.forks.writing import written


def size(case: Case) -> int:
    """The events of the turns that must come, and the user's actions. An HTTP error or a break counts as an event."""
    spelling = Spelling(case)
    turns = [at for at, turn in enumerate(case.turns) if not turn.optional]
    return len(case.user) + sum(len(spelling.steps(at)) or 1 for at in turns)


def smaller(conversation: Case, fork: Fork, app: App) -> list[Fork]:
    """Smallest first. Each is smaller than the fork, and has a healthy run of its own."""
    turns, limit = read(conversation, app.buttons), size(fork.case)
    if fork.family == "same-content":
        cuts = [_alone(turns, [span]) for span in exchanges(turns)]
    else:
        cuts = list(_cuts(turns, fork))
    found: list[tuple[int, Fork]] = []
    for cut in cuts:
        try:
            # An event that stays may name a message that went.
            candidate = _same_change(conversation, cut, fork, app)
            events = size(candidate.case) if candidate else limit
        except CompileError:
            continue
        if (
            candidate
            and events < limit
            and all(candidate.case.to_document() != other.case.to_document() for _, other in found)
        ):
            found.append((events, candidate))
    return [candidate for _, candidate in sorted(found, key=lambda entry: entry[0])]


def exchanges_alone(conversation: Case) -> list[Case]:
    turns = read(conversation, {})
    return [written(conversation, _alone(turns, [span])) for span in exchanges(turns)]


def split_at(conversation: Case, turn: int) -> tuple[Case, Case | None]:
    """The exchange that holds this turn, counted from 1, and the conversation without it."""
    turns = read(conversation, {})
    span = exchange_of(turns, min(turn, len(turns)) - 1)
    others = [each for each in exchanges(turns) if each != span]
    return written(conversation, _alone(turns, [span])), written(
        conversation, _alone(turns, others)
    ) if others else None


def _same_change(base: Case, turns: list[TurnOutline], fork: Fork, app: App) -> Fork | None:
    whole = written(base, turns)
    Spelling(whole)
    known = app if turns[0].number == 1 else replace(app, state=None)
    for variant in FAMILIES[fork.family](turns, known):
        here = variant.at is None or turns[variant.at].number == fork.turn
        if here and variant.change == fork.change and is_change(turns, variant):
            healthy = Healthy(user=whole.user, turns=whole.turns)
            return made(base, turns, healthy, fork.family, variant, name_of(variant))
    return None


def _cuts(turns: list[TurnOutline], fork: Fork) -> Iterator[list[TurnOutline]]:
    span = exchange_of(turns, fork.turn - 1)
    alone = _alone(turns, [span])
    yield _thinned(alone, fork, lambda item: False)
    yield _thinned(alone, fork, lambda item: is_a(item, *STATE))
    yield alone
    earlier = [each for each in exchanges(turns) if each.stop <= span.start]
    stateful = [each for each in earlier if any(is_a(item, *STATE) for at in each for item in turns[at].items)]
    for spans in (stateful, earlier[-1:]):
        yield _alone(turns, [*spans, span])


def _alone(turns: Sequence[TurnOutline], spans: list[range]) -> list[TurnOutline]:
    """An exchange that began with a retry or in a new thread begins with a plain message here."""
    kept = [turns[at] for span in spans for at in span]
    sent = [step for turn in turns[: spans[0].start + 1] for step in turn.before if step.action == "send"]
    before = [
        (sent[-1] if sent else Act("send")) if step.action in SENDS else step
        for step in kept[0].before
        if step.action not in ("new-thread", "reload")
    ]
    return [replace(kept[0], before=before, when={}), *kept[1:]]


def _thinned(turns: list[TurnOutline], fork: Fork, also: Callable[[Item], bool]) -> list[TurnOutline]:
    """Keeps the fork's tool, what the next request rests on, and a message where a turn would be empty."""
    labels = {call.label for turn in turns for call in turn.calls if call.name == fork.subject or call in turn.waiting}

    def is_needed(item: Item) -> bool:
        if isinstance(item, Utterance | PartEnd | CallResult):
            return (item.call if isinstance(item, CallResult) else item.label) in labels
        return is_interrupt(item) or is_a(item, *BREAKS, "gate") or also(item)

    thin = []
    for turn in turns:
        texts = [item.label for item in turn.items if isinstance(item, Utterance) and item.action == "say"]
        if turn.number == fork.turn and fork.change.endswith("mid-text"):
            labels.update(texts[:1])
        elif not any(map(is_needed, turn.items)):
            labels.update(texts[-1:])
        thin.append(replace(turn, items=[_orphaned(item, labels) for item in turn.items if is_needed(item)]))
    return thin


def _orphaned(item: Item, labels: set[str]) -> Item:
    return replace(item, parent=None) if isinstance(item, Utterance) and item.parent not in labels else item
