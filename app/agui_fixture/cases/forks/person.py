"""Forks in which the user does something else."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from agui_fixture.cases.forks.actions import ANSWERS
from agui_fixture.cases.forks.breaks import broken, refused
from agui_fixture.cases.forks.outline import Act, TurnOutline, exchanges
from agui_fixture.cases.forks.variant import RETRIES, App, Variant, maybe, until, until_settled
from agui_fixture.cases.targets import button_named
from agui_fixture.protocol.consent import answer_of

_WORDS = {"approved": "approve", "rejected": "reject"}


def person(turns: Sequence[TurnOutline], app: App) -> Iterator[Variant]:
    for at, turn in enumerate(turns):
        following = turns[at + 1] if turns[at + 1 :] and turns[at + 1].kind != "message" else None
        answer = [step for step in following.before if step.action in ANSWERS] if following else []
        if buttons := dict(_buttons(app.buttons.get(turn.number, ()), answer)):
            yield from _prompt(turns, at, buttons, answer)
    if app.has_free_field:
        starts = [span[0] for span in exchanges(turns) if not turns[span[0]].http]
        yield from _drafts(turns, starts[0], starts[-1]) if starts else ()


def _buttons(names: Sequence[str], answer: list[Act]) -> Iterator[tuple[str, str]]:
    """The target of each button, and its name. With no names, only the conversation's own answer is known."""
    words = dict(_WORDS)
    for name in names:
        word = words.pop(answer_of({}, name) or "", None)
        yield word or button_named(name), name
    for step in answer[:1] if not names else ():
        if step.action in ("approve", "reject", "click"):
            yield step.value or step.action, step.value or step.action.title()


def _prompt(turns: Sequence[TurnOutline], at: int, buttons: dict[str, str], answer: list[Act]) -> Iterator[Variant]:
    subject = next((call.name for call in reversed(turns[at].waiting)), None)
    asked = until(turns, at)
    if answer:
        yield Variant("no-answer", "the user leaves the prompt unanswered", at, asked, 2, subject)
    for target, name in buttons.items():
        once = Act(target) if target in _WORDS.values() else Act("click", target)
        usual = answer in ([once], [Act("click", button_named(name))])
        for verb, step in (("click", once), ("double-click", Act("double-click", target))):
            if usual and step is once:
                continue
            if usual:
                played, before = until_settled(turns, at), turns[at + 1].before
                played[at + 1] = replace(played[at + 1], before=[step if [each] == answer else each for each in before])
            else:
                # Only the app knows whether this button answers the agent. No button may answer it twice.
                played = [*asked, replace(maybe(), before=[step])]
            rank = 0 if (verb, target) in (("double-click", "approve"), ("click", "reject")) else 3 + (step is not once)
            yield Variant(f"{verb}-{name.lower()}", f"the user {verb}s “{name}”", at, played, rank, subject)


def _drafts(turns: Sequence[TurnOutline], first: int, last: int) -> Iterator[Variant]:
    def typed(at: int) -> list[TurnOutline]:
        before = turns[at].before
        return [*turns[:at], replace(turns[at], before=[*before[:-1], Act("draft"), *before[-1:]])]

    words = "the user has typed in a field, and"
    yield Variant(
        "draft-then-error", f"{words} the run fails", first, broken(typed(first), first, []), 1, None, RETRIES
    )
    played = refused(typed(last), last)
    yield Variant("draft-then-http-500", f"{words} the request gets HTTP 500", last, played, 3, None, RETRIES)
