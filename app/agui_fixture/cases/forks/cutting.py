"""Breaks a case after any one of its events, and leaves all before it as it was."""

from typing import Any

from agui_fixture.cases.case import Case
from agui_fixture.cases.forks.breaks import WAYS, broken
from agui_fixture.cases.forks.literal import Spelling, StepDocument
from agui_fixture.cases.forks.outline import Plain
from agui_fixture.cases.forks.reading import read
from agui_fixture.cases.forks.variant import RETRIES
from agui_fixture.cases.forks.writing import written
from agui_fixture.errors import FixtureError
from agui_fixture.protocol.events import TERMINAL, type_of


def cut(case: Case, number: int, index: int, how: str) -> Case:
    """`number` counts turns from 1, and `index` the turn's events from 0."""
    if number > len(case.turns):
        raise FixtureError(f"change.at.turn: the case has {len(case.turns)} turn(s), not {number}.")
    at, spelling, document = number - 1, Spelling(case, paced=True), case.to_document()
    turn = document["turns"][at]
    branches: list[dict[str, Any]] = turn.get("branches") or [turn]
    streams = [spelling.steps(at, branch) for branch in range(len(branches))]
    places = [_places(steps) for steps in streams]
    if all(index not in each for each in places):
        last = max(max(each, default=-1) for each in places)
        choice = f"Its last such event has index {last}." if last >= 0 else "It has no such event."
        raise FixtureError(f"change.at.index: turn {number} can break only after an event of an open run. {choice}")
    step = WAYS[how].step
    for branch, steps, place in zip(branches, streams, places, strict=True):
        if index in place:
            branch |= {"bare": True, "steps": [*steps[: place[index] + 1], {step.action: step.value}]}
    # The same break in the plain conversation has what the user does, and the turn for a request that may follow.
    kept = [step for branch in branches for step in branch.get("steps", ())]
    gates = [Plain("gate", step["gate"]) for step in kept if "gate" in step]
    plain = written(case, broken(read(case), at, gates, how)).to_document()
    document |= {"user": plain["user"], "turns": [*document["turns"][:number], plain["turns"][-1]]}
    document["expect"] = {"requests": {"run": {"max": number + RETRIES}}}
    return Case.model_validate({key: document[key] for key in document if key not in ("on_stop", "connect", "healthy")})


def _places(steps: list[StepDocument]) -> dict[int, int]:
    """For the index of each event that does not end a run, the place of its step."""
    events = [(place, step["unchecked"]) for place, step in enumerate(steps) if "unchecked" in step]
    return {index: place for index, (place, event) in enumerate(events) if type_of(event) not in TERMINAL}
