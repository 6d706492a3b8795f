"""`open`: brings the app into a case's last state, and does so again after each reload."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from playwright.async_api import Error

from agui_fixture.driver.fitting import DoesNotApplyError, apart_from_own_tools, fitted
from agui_fixture.driver.launch import first_line
from agui_fixture.driver.learning import learn_cases, learn_reply
from agui_fixture.driver.stage import Stage
from agui_fixture.driver.tab import Tab
from agui_fixture.driver.take import Job, act, attached_script, new_trial
from agui_fixture.driver.user import NotReadyError, ObstacleError, User
from agui_fixture.errors import FixtureError

_WAS_RELOADED = '() => performance.getEntriesByType("navigation")[0]?.type === "reload"'
# An app that navigates by itself would otherwise be started over for ever.
_MOST_TRIES = 5


async def open_case(stage: Stage, job: Job, tell: Callable[[str | None], None]) -> None:
    """Returns when the person closes the page. After each play, `tell` gets what stood in its way, if anything did."""
    job = await _fitted(stage, job)
    tab = await stage.tab()
    tab.may_stand_still = True
    visit = _Visit(stage, tab, job)
    while True:
        problem = await visit.play()
        if tab.page.is_closed():
            return
        tell(problem)
        if not await visit.is_reloaded():
            return


async def _fitted(stage: Stage, job: Job) -> Job:
    known = await learn_reply(stage)
    if "unreachable" in known.reply.codes:
        raise FixtureError(str(known.reply.row["waitingFor"]))
    job = apart_from_own_tools(job, stage)
    if "frontend-tool" in job.case.needs:
        await learn_cases(stage, known, [job.case])
    try:
        job = fitted(job, stage, known)
    except DoesNotApplyError as error:
        raise FixtureError(f"{job.id} does not apply. {error}") from None
    # The person may press anything on a card with made-up values, so every write stays in the page.
    return replace(job, counts=False, healthy=(), keeps_writes=True)


class _Visit:
    def __init__(self, stage: Stage, tab: Tab, job: Job) -> None:
        self._stage, self._tab, self._job = stage, tab, job
        self._trial_id: str | None = None
        self._loads = 0  # It counts the page loads that the driver did not cause.
        self._changed = asyncio.Event()
        tab.page.on("domcontentloaded", lambda _: self._note_load())
        tab.page.on("close", lambda _: self._changed.set())

    def _note_load(self) -> None:
        self._loads += 1
        self._changed.set()

    async def play(self) -> str | None:
        """A reload in the middle starts the case over."""
        for _ in range(_MOST_TRIES):
            problem = None
            try:
                await self._play_once()
            except (ObstacleError, NotReadyError) as error:
                problem = str(error)
            except Error as error:
                problem = f"The page crashed or left: {first_line(error)}."
                self._loads = 1  # A reload breaks a call before its new document is announced.
            if self._loads <= 0 or self._tab.page.is_closed():
                break
        self._loads = 0
        return problem

    async def _play_once(self) -> None:
        """Each play has a new trial and empty storage, so the server and the app both begin at the first turn."""
        stage, job, site = self._stage, self._job, self._stage.site
        old, trial = self._trial_id, await asyncio.to_thread(new_trial, stage.client, job, site.info)
        self._trial_id = trial.id
        await self._tab.prepare(await asyncio.to_thread(attached_script, trial, job, site, False), job.keeps_writes)
        if old:
            await stage.forget(old)
        user = User(self._tab, site.ui, site.check, site.habits, site.check.grace)
        try:
            await user.arrive(site.url, may_break="info" in job.case.routes)
        finally:
            self._loads = -sum(step.action == "reload" for step in job.case.user)
        await act(user, job.case)

    async def is_reloaded(self) -> bool:
        """Waits for a reload, or for the page to close. The person may follow links meanwhile."""
        page = self._tab.page
        while not page.is_closed():
            self._changed.clear()
            with suppress(Error):  # The page is between two documents.
                if self._loads and await page.evaluate(_WAS_RELOADED):
                    return True
            await self._changed.wait()
        return False
