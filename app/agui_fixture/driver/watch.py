"""Waits on the page and the verdict together."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import TypedDict

from playwright.async_api import Error, Page

from agui_fixture.client import Trial
from agui_fixture.model.results import Row

POLL_SECONDS = 0.05
# Bounds a wait on a page that never comes to rest.
LONGEST_WAIT_SECONDS = 300


class Look(TypedDict):
    """What page.js sees."""

    profile: str | None
    input: str | None
    status: dict[str, str]
    actions: dict[str, str]
    usable: list[str]
    hasTextBox: bool
    asksPassword: bool
    runs: int
    openRuns: int
    dropped: int
    refused: int
    changes: int
    still: bool


NO_PAGE: Look = {
    "profile": None,
    "input": None,
    "status": {},
    "actions": {},
    "usable": [],
    "hasTextBox": False,
    "asksPassword": False,
    "runs": 0,
    "openRuns": 0,
    "dropped": 0,
    "refused": 0,
    "changes": 0,
    "still": False,
}


class Watch:
    row: Row

    def __init__(self, page: Page, trial: Trial, case: str, timeout: float) -> None:
        self._page, self._trial, self._case, self._timeout = page, trial, case, timeout
        self.look = NO_PAGE

    async def read_row(self) -> None:
        [self.row] = (await asyncio.to_thread(self._trial.results, self._case))["results"]

    async def refresh(self) -> None:
        """Raises TimeoutError when the page is frozen."""
        with suppress(Error):  # The page is between two documents.
            asked = self._page.evaluate("globalThis.aguiFixtureCheck?.look()")
            self.look = await asyncio.wait_for(asked, self._timeout) or NO_PAGE
        await self.read_row()

    @property
    def gates(self) -> list[str]:
        return self.row.get("gates", [])

    @property
    def at_rest(self) -> bool:
        """Nothing more will happen until the user acts."""
        return self.look["still"] and self.look["openRuns"] <= len(self.gates)

    async def until(self, condition: Callable[[], object], patience: float, *, streaming: bool = False) -> bool:
        """Gives up when nothing has changed for `patience`.

        Patience is spent by the poll and not by the clock, so a busy machine or page gets longer. It is not spent
        while a stream plays, unless `streaming` is set.
        """
        left, deadline = patience, monotonic() + LONGEST_WAIT_SECONDS
        while left > 0 and monotonic() < deadline:
            began, changes = monotonic(), self.look["changes"]
            await self.refresh()
            if condition():
                return True
            await asyncio.sleep(POLL_SECONDS)
            moving = self.look["changes"] != changes or self.look["openRuns"] > len(self.gates)
            left = patience if moving and not streaming else left - min(monotonic() - began, 1.5 * POLL_SECONDS)
        return False
