"""Step mode's routes, which the terminal and the dashboard both call."""

import asyncio
from time import monotonic
from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, ConfigDict, Field

from agui_fixture.cases.script import Upcoming
from agui_fixture.engine.by_hand import is_on, open_holds
from agui_fixture.engine.journal import StepMode, TrialJournal
from agui_fixture.engine.timeline import Timeline
from agui_fixture.errors import not_found
from agui_fixture.model.api import StepAction, Stepping
from agui_fixture.model.findings import At
from agui_fixture.server import by_hand
from agui_fixture.server.routing import ERRORS, ControlRoute, Served

router = APIRouter(tags=["trials"], route_class=ControlRoute, responses=ERRORS)
# The reply to an action waits this long for the next hold, which a pause or a gate may put off.
_NEXT_HOLD_SECONDS = 0.5


class StepRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    action: StepAction = Field(description="`hold` turns step mode on, and `run-on` turns it off.")
    id: int | None = Field(None, description="The hold that `next`, `fail` or `drop` means. The default is the oldest.")


@router.get("/trials/{trial:text}/step")
async def stepping(trial: str, service: Served) -> Stepping:
    """Whether the trial is in step mode, and the events that wait."""
    return by_hand.state(service.store.trials.get(trial) or TrialJournal(trial))


@router.post("/trials/{trial:text}/step")
async def step(trial: str, asked: StepRequest, service: Served) -> Stepping:
    """Holds the trial's streams before each event, lets one event or all go, or fails the run."""
    known = service.trial(trial) if asked.action == "hold" else service.store.trials.get(trial)
    if known is None:
        raise not_found("Trial", f"The trial {trial!r:.220} is not held. Begin with the action `hold`.")
    by_hand.act(service, known, asked.action, asked.id)
    deadline = monotonic() + _NEXT_HOLD_SECONDS
    with service.waiter(trial) as waiter:
        while asked.action == "next" and not open_holds(known.setup) and monotonic() < deadline:
            if not any(play.open_runs() for play in known.plays.values()):
                break
            await waiter.sleep(deadline)
    return by_hand.state(known)


@router.post("/trials/{trial:text}/cases/{case}/pause", include_in_schema=False)
async def pause(
    trial: str, case: str, before: Annotated[str, Query(max_length=60)], request: Request, service: Served
) -> Stepping:
    """Holds a driver before one of the user's actions, so that a person sees the page as the last run left it."""
    known = service.store.trials.get(trial)
    if not (known and case in known.plays):
        raise not_found("Trial", f"The trial {trial!r:.220} was cleared.")
    last = Timeline(known.plays[case]).end()
    upcoming = Upcoming(At(turn=last["turn"], index=last["index"] + 1, type=before), None)
    with service.waiter(trial) as waiter:
        holding = asyncio.ensure_future(by_hand.hold(service, known.plays[case], None, upcoming, waiter))
        leaving = asyncio.ensure_future(request.receive())
        await asyncio.wait([holding, leaving], return_when=asyncio.FIRST_COMPLETED)
        for task in (holding, leaving):
            task.cancel()
    return by_hand.state(known)


@router.get("/views/stepping", include_in_schema=False)
async def in_step_mode(service: Served) -> list[Stepping]:
    trials = [trial for trial in service.store.trials.values() if trial.setup.of(StepMode) and is_on(trial.setup)]
    return [by_hand.state(trial) for trial in sorted(trials, key=lambda trial: trial.id)]
