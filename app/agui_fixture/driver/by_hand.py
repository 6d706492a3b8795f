"""`check --step`: plays the user's part while a person lets each action and each event go."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from agui_fixture.cases.user import UserStep
from agui_fixture.client import Client, Trial
from agui_fixture.driver.tab import Tab
from agui_fixture.driver.take import Job, act
from agui_fixture.driver.user import User
from agui_fixture.errors import FixtureError

# The server answers a pause once the person goes on, and a socket needs some limit.
_WEEK = 7 * 24 * 3600


async def act_by_hand(attend: Callable[[Trial], Awaitable[None]], tab: Tab, trial: Trial, job: Job, user: User) -> None:
    """`attend` shows the trial's holds to the person, until it is cancelled."""
    patient = Client(trial.client.url, timeout=_WEEK)

    async def pause(before: str) -> None:
        await asyncio.to_thread(patient.request, "POST", f"/trials/{trial.id}/cases/{job.id}/pause?before={before}")

    async def allows(step: UserStep) -> bool:
        """After a failure by hand, the page stays as the failure left it."""
        if (await asyncio.to_thread(trial.step))["failed"]:
            return False
        await pause(f"USER_{step.action.upper().replace('-', '_')}")
        return True

    await asyncio.to_thread(trial.step, "hold")
    attending = asyncio.ensure_future(attend(trial))
    tab.may_stand_still = True
    try:
        await act(user, job.case, allows)
        await pause("VERDICT")
    finally:
        tab.may_stand_still = False
        attending.cancel()
        with suppress(FixtureError):  # The trial was cleared.
            trial.step("run-on")
