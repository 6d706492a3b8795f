"""What a case does and what it expects, in sentences. They hold none of its prompts and payloads."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from agui_fixture.cases.expect import Checkpoint, Count, Ending, Expect, ExpectedElement, ExpectedUi, Phrases
from agui_fixture.cases.loader import LoadedCase
from agui_fixture.engine.laws.quoting import quote
from agui_fixture.model.results import About
from agui_fixture.model.trace import Status
from agui_fixture.text import times

_LOOKS: dict[Status, str] = {
    "idle": "no status",
    "running": "that it is working",
    "error": "an error",
    "completed": "success",
    "awaiting_approval": "a request for approval",
    "stopped": "that it has stopped",
}
_ADJECTIVES: dict[Status, str] = {
    "idle": "idle",
    "running": "busy",
    "error": "failed",
    "completed": "done",
    "awaiting_approval": "ready for approval",
    "stopped": "stopped",
}
# Thousands of trials play one case, and their rows share its sentences.
_told: WeakKeyDictionary[LoadedCase, About] = WeakKeyDictionary()


def about(loaded: LoadedCase) -> About:
    if loaded not in _told:
        _told[loaded] = {"does": loaded.case.description, "should": " ".join(_expectations(loaded.case.expect))}
    return _told[loaded]


def _expectations(expect: Expect) -> Iterator[str]:
    for name, checkpoint in expect.checkpoints.items():
        yield from _sentence(f"At `{name}`", list(_of_checkpoint(checkpoint)))
    yield from _sentence("At the end", list(_of_ending(expect)))
    if expect.any_of:
        yield f"At the end the page {', or '.join(_listed(list(_of_ending(each))) for each in expect.any_of)}."
    if expect.ui:
        yield from _sentence("On the way", [f"shows {_LOOKS[status]}" for status in expect.ui.seen])
        for never in expect.ui.never:
            yield f"It never shows {_LOOKS[never.status]}{f' in attempt {never.attempt}' if never.attempt else ''}."
    if expect.same_screen:
        yield "The page ends as it does in the healthy run."
    for kind, count in expect.requests.items():
        yield (
            f"The app sends no `{kind}` request."
            if count.max == 0
            else f"The app sends a `{kind}` request {_how_often(count)}."
        )
    if expect.executions is not None:
        yield f"The tool runs {times(expect.executions)}." if expect.executions else "The tool does not run."
    if expect.page_errors is not None or expect.console_errors is not None:
        yield "The page throws no error."


def _of_checkpoint(checkpoint: Checkpoint) -> Iterator[str]:
    yield from _of_ui(ExpectedUi(status=checkpoint.status))
    yield from _of_phrases(checkpoint)
    yield from map(_of_element, checkpoint.elements)


def _of_ending(ending: Ending) -> Iterator[str]:
    yield from _of_ui(ending.ui) if ending.ui else ()
    yield from _of_phrases(ending.text) if ending.text else ()
    yield from map(_of_element, ending.elements)
    for call in ending.calls:
        yield f"has called `{call.path}` {times(call.count)}"


def _of_ui(ui: ExpectedUi) -> Iterator[str]:
    if len(ui.status) > 1:
        yield f"looks {_listed([_ADJECTIVES[status] for status in ui.status], ' or ')}"
    elif ui.status:
        yield f"shows {_LOOKS[ui.status[0]]}"
    if ui.attempt:
        yield f"is on attempt {ui.attempt}"
    if ui.retry is not None:
        yield "offers a retry" if ui.retry else "offers no retry"
    if ui.editable is not None:
        yield "lets the user type" if ui.editable else "keeps its input locked"


def _of_phrases(phrases: Phrases) -> Iterator[str]:
    yield from (f"shows {quote(phrase)}" for phrase in phrases.shows)
    yield from (f"shows {quote(phrase)} once" for phrase in phrases.once)
    yield from (f"shows {quote(phrase)} at most once" for phrase in phrases.at_most_once)
    if phrases.order:
        yield f"shows {' before '.join(map(quote, phrases.order))}"
    yield from (f"does not show {quote(phrase)}" for phrase in phrases.hides)


def _of_element(element: ExpectedElement) -> str:
    words = [f"{'does not show' if element.count == 0 else 'shows'} `{element.target}`"]
    words += [times(element.count)] if element.count else []
    words += [f"with {quote(element.text)}"] if element.text else []
    words += [] if element.value is None else ["with the value that the case gives"]
    words += [] if element.in_viewport is None else ["in view" if element.in_viewport else "out of view"]
    return " ".join(words)


def _sentence(when: str, clauses: list[str]) -> list[str]:
    return [f"{when} the page {_listed(clauses)}."] if clauses else []


def _listed(clauses: list[str], last: str = ", and ") -> str:
    return last.join(filter(None, [", ".join(clauses[:-1]), *clauses[-1:]]))


def _how_often(count: Count) -> str:
    if count.max is None:
        return f"at least {times(count.min)}"
    if not count.min:
        return f"at most {times(count.max)}"
    return times(count.max) if count.min == count.max else f"from {count.min} to {count.max} times"
