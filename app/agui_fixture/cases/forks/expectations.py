"""A fork is not held to expectations that its change made wrong."""

from collections.abc import Iterable, Iterator
from typing import Any, get_args

from agui_fixture.cases.case import Case, ToolResponse, Turn
from agui_fixture.cases.expect import Checkpoint, Ending, Expect, ExpectedUi
from agui_fixture.cases.responses import attempts_of, steps_of
from agui_fixture.model.trace import Status

_AT_REST: list[Status] = ["idle", "completed", "stopped", "error"]
_AFTER: dict[str, list[Status]] = {
    "error": ["error"],
    "http": ["error"],
    "drop": ["error", "stopped"],
    "close": ["error", "stopped"],
    "hang": _AT_REST,
}


def for_input(case: Case, old: str) -> Case:
    """The new input stands in for whatever the user types, so no turn may refuse it. A branch may still ask."""
    case = case.model_copy(update={"turns": [_for_any_text(turn) for turn in case.turns]})
    if any(branch.when and branch.when.text for turn in case.turns for branch in turn.branches):
        return _on_another_course(case, [*_AT_REST, "awaiting_approval"])
    return _without_quotes(case, [old, case.input])


def for_response(case: Case, attempt: int, old: ToolResponse, new: ToolResponse) -> Case:
    executes = [step.execute for step in steps_of(case) if step.execute]
    attempts = max(attempts_of(case), default=1)
    if not executes or case.expect.executions == 0 or (attempt > attempts and "run" not in case.expect.requests):
        return case  # The changed response is never sent.
    if (old.error is None) == (new.error is None):
        return _without_quotes(case, [old.result, old.error, new.result, new.error])

    # A failure that is sent as a result has no error flag, so an app may show it in any way.
    ends_the_run = all(execute.failure == "run-error" for execute in executes)
    statuses: list[Status] = ["idle", "completed"] if new.error is None else ["error"]
    if attempt < attempts:
        statuses += case.expect.ui.status if case.expect.ui else _AT_REST
    retries = [position for position, step in enumerate(case.user) if step.action == "retry"]
    if new.error is None and len(retries) >= attempt:
        case = case.model_copy(update={"user": case.user[: retries[attempt - 1]]})
    return _on_another_course(case, statuses if ends_the_run else _AT_REST)


def for_result(case: Case, old: list[Any], new: ToolResponse) -> Case:
    """`old` are the results that the case spelt out. The run goes on after a failure, which has no error flag."""
    if new.error is None and not any(isinstance(result, dict) and result.get("error") for result in old):
        return _without_quotes(case, [old, new.result])
    return _on_another_course(case, [*_AT_REST, "awaiting_approval"])


def for_observer(case: Case, original: Case) -> Case:
    """Only a driver can judge the laws. An observer must relay every event, and end as the last stream calls for."""
    last = next((turn for turn in reversed(case.turns) if not turn.optional), case.turns[0])
    ending = "http" if last.http else last.steps[-1].action if last.steps else ""
    statuses = _AFTER.get(ending, [*_AT_REST, "awaiting_approval"])
    names = [step.checkpoint for step in steps_of(case) if step.checkpoint]
    expect = Expect(
        ignore=original.expect.ignore,
        ui=ExpectedUi(status=statuses),
        requests=case.expect.requests,
        checkpoints=_any_screen(names),
    )
    return case.model_copy(update={"expect": expect})


def _on_another_course(case: Case, statuses: list[Status]) -> Case:
    """Every event that is sent must still arrive, and the UI must end on one of these statuses."""
    expect = Expect(
        ignore=case.expect.ignore,
        ui=ExpectedUi(status=list(dict.fromkeys(statuses))),
        checkpoints=_any_screen(case.expect.checkpoints),
    )
    turns = case.turns[:1] + [turn.model_copy(update={"optional": True}) for turn in case.turns[1:]]
    return case.model_copy(update={"expect": expect, "turns": turns})


def _without_quotes(case: Case, payloads: list[Any]) -> Case:
    """Leaves out the checks of content when one of them may quote a changed value, and not the script."""
    values, script = list(_texts(payloads)), "\n".join(_texts([turn.model_dump() for turn in case.turns]))
    old = case.expect
    groups: list[Ending | Checkpoint] = [old, *old.any_of, *old.checkpoints.values()]
    elements = [element for group in groups for element in group.elements]
    quoted = [old.probes, [[each.target, each.text, each.value] for each in elements]]
    phrases = [text for text in _texts([quoted, [call.body_has for call in old.all_calls]]) if text not in script]
    if not any(phrase in value or value in phrase for phrase in phrases for value in values):
        return case
    kept = {name: getattr(old, name) for name in old.model_fields_set - {"text", "elements", "calls", "any_of"}}
    expect = Expect(**kept | {"checkpoints": _any_screen(old.checkpoints)})
    return case.model_copy(update={"expect": expect, "plays_only": case.plays_only or expect.is_empty})


def _any_screen(names: Iterable[str]) -> dict[str, Checkpoint]:
    """A checkpoint's step does not compile without an expectation."""
    return dict.fromkeys(names, Checkpoint(status=list(get_args(Status))))


def _for_any_text(turn: Turn) -> Turn:
    return turn.model_copy(update={"when": turn.when.model_copy(update={"text": None})}) if turn.when else turn


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)
    elif value not in (None, ""):
        yield str(value)
