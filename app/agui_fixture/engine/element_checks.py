"""Holds a driven page's elements and its own requests to what a case expects."""

from collections.abc import Callable, Sequence

from agui_fixture.cases.expect import Ending, Expect, ExpectedElement
from agui_fixture.engine.outcome import Outcome
from agui_fixture.engine.seen.film import Film, Still
from agui_fixture.model.findings import At, fault, gap
from agui_fixture.model.frames import Element
from agui_fixture.text import times, without_secrets

Found = Sequence[Sequence[Element]]


def check_elements(
    expected: Sequence[ExpectedElement], expect: Expect, readings: Sequence[tuple[At, Found]], when: str
) -> Outcome:
    """Each reading has the matches of every target of the case. The last one is judged."""
    outcome = Outcome()
    for element in expected:
        if not readings or any(len(found) != len(expect.targets) for _, found in readings):
            return Outcome(gaps=[gap("The case's `elements` were not read. That takes `check` or an attached page.")])
        place = expect.targets.index(element.target)
        problems = [(at, _problem(element, [one for one in found[place] if not one.hidden])) for at, found in readings]
        at, problem = problems[-1]
        if problem:
            # It went wrong where this began, unless it was like that from the start and only the end shows it.
            changes = [step for (step, now), (_, before) in zip(problems[1:], problems, strict=False) if now != before]
            message = f"{when} `{element.target}` {problem}."
            outcome.shortfalls.append(fault("wrong-element", "ui-update", message, changes[-1] if changes else at))
        elif not any(found[place] for _, found in readings):
            outcome.notes.append(f"`{element.target}` never matched, so a mistake in it would go unnoticed.")
    return outcome


def _problem(expected: ExpectedElement, found: Sequence[Element]) -> str | None:
    if expected.count not in (None, len(found)) or (expected.count is None and not found):
        return f"shows {times(len(found))}, and should show {times(expected.count)}"
    tests: list[tuple[object, Callable[[Element], bool], Callable[[Element], str]]] = [
        (
            expected.text,
            lambda one: " ".join(str(expected.text).split()) in one.text,
            lambda one: f'reads "{without_secrets(one.text)[:80]}", without "{expected.text}"',
        ),
        (
            expected.value,
            lambda one: one.value == " ".join(str(expected.value).split()),
            lambda one: (
                "is not a field"
                if one.value is None
                else f'holds "{without_secrets(one.value)[:80]}", not "{expected.value}"'
            ),
        ),
        (
            expected.in_viewport,
            lambda one: one.in_viewport == expected.in_viewport,
            lambda one: f"is {'inside' if one.in_viewport else 'outside'} the viewport",
        ),
    ]
    for wanted, holds, describe in tests:
        if wanted is not None and found:
            fitting = [one for one in found if holds(one)]
            if not fitting:
                return describe(found[-1])
            found = fitting
    return None


def _cause(film: Film, still: Still) -> At:
    """A frame that is taken before an action or a run has the calls that something earlier led to."""
    return film[max(still.position - 1, 0)].at if still.action or still.at["type"] == "REQUEST" else still.at


def check_calls(ending: Ending, expect: Expect, film: Film) -> Outcome:
    outcome = Outcome()
    for call in ending.calls:
        place = expect.all_calls.index(call)
        made = [_cause(film, still) for still in film for each in still.frame.calls if place in each.matches]
        if call.count not in (None, len(made)) or (call.count is None and not made):
            what = " ".join(filter(None, [call.method, call.path, call.body_has and f'with "{call.body_has}"']))
            message = f"{what} was sent {times(len(made))}, and should be sent {times(call.count)}."
            others = [
                (_cause(film, still), each.method)
                for still in film
                for each in still.frame.calls
                if each.path == call.path and place not in each.matches
            ]
            at = film[-1].at
            if call.count is not None and len(made) > call.count:
                at = made[call.count]
            elif others:
                at, method = others[0]
                difference = " without that text" if call.method in (None, method) else ""
                message += f" A {method} to that path was sent{difference}."
            outcome.shortfalls.append(fault("wrong-call", "request", message, at))
    return outcome
