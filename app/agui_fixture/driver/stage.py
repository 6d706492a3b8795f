"""One browser and its tabs, in which cases are played several at once or one alone."""

import asyncio
import signal
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from playwright.async_api import Browser, Error, async_playwright

from agui_fixture.client import Client
from agui_fixture.driver.guard import Guard
from agui_fixture.driver.launch import first_line, launch, malformed_selector
from agui_fixture.driver.tab import Tab
from agui_fixture.driver.take import Job, Site, Take, attached_script, new_trial, report, take, unplayed
from agui_fixture.driver.user import NotReadyError
from agui_fixture.errors import FixtureError
from agui_fixture.protocol.traffic import url_pattern

# One sighting of these is enough, since no amount of load makes a sound app do them.
_NEED_NO_REPEAT = {"crash", "repeated", "ungated"}
# Chromium keeps about 10 MB for each page that a tab has shown, so a tab is replaced after this many pages.
_MOST_USES = 20


class Stage:
    def __init__(
        self, site: Site, client: Client, browser: Browser, guard: Guard, headed: bool, folder: Path | None
    ) -> None:
        self.site, self.client, self.headed = site, client, headed
        self._browser, self._guard, self._folder = browser, guard, folder
        self._slots = asyncio.Semaphore(1 if headed else site.check.jobs)
        self._free: list[Tab] = []

    async def tab(self) -> Tab:
        if self._free and self._free[-1].uses >= _MOST_USES and not self.headed:
            await self._free.pop().page.context.close()
        return self._free.pop() if self._free else await self._new_tab()

    async def _new_tab(self) -> Tab:
        return await Tab.open(self._browser, self._guard, self.site.check)

    def give_back(self, tab: Tab) -> None:
        if not tab.page.is_closed():
            self._free.append(tab)

    async def play(self, job: Job, unless: Callable[[], str | None] = lambda: None) -> Take:
        """`unless` is asked once a tab is free, and gives the reason why the case is left out after all."""
        async with self._slots:
            if reason := unless():
                return await self.skip(job, "interrupted", reason)
            tab = await self.tab()
            trial = await asyncio.to_thread(new_trial, self.client, job, self.site.info)
            try:
                return await take(tab, trial, job, self.site)
            except NotReadyError as error:
                await self.forget(trial.id)
                if self.site.habits.proved:
                    return await self.skip(job, "not-driven", str(error))
                raise error if error.agent else await self.set_up_error(tab, str(error)) from None
            except asyncio.CancelledError:
                self.client.forget(trial.id)
                raise
            finally:
                self.give_back(tab)

    async def skip(self, job: Job, code: str, message: str) -> Take:
        return await asyncio.to_thread(unplayed, self.client, job, code, message)

    async def forget(self, trial_id: str) -> None:
        await asyncio.to_thread(self.client.forget, trial_id)

    async def discard(self, *trial_ids: str) -> None:
        """Lets a server that ends with the command drop these trials' frames, so that its memory stays level."""
        for id in () if self.site.keeps_trials or self.headed else trial_ids:
            await self.forget(id)

    async def warm_up(self, job: Job) -> None:
        """A tab's first load of the app is slow, so a second tab does that while the first one learns the app."""
        if self.headed or self.site.check.jobs < 2:
            return
        tab, trial = await self._new_tab(), await asyncio.to_thread(new_trial, self.client, job)
        try:
            await tab.prepare(await asyncio.to_thread(attached_script, trial, job, self.site, False), True)
            await tab.page.goto(self.site.url)
            await tab.leave()
        except Error:  # The first tab says why the app does not load.
            await tab.page.context.close()
        await self.forget(trial.id)
        self.give_back(tab)

    async def confirm(self, first: Take, **changes: Any) -> Take:
        """Plays a failure again, alone and with pictures. Only the trial that is reported stays on the server."""
        film = [shot["at"] for shot in first.row.get("film", ())]
        wrong = [film.index(finding["at"]) for finding in first.row["findings"] if finding.get("at") in film]
        pictures = [at for place, at in enumerate(film) if any(place in (each - 1, each) for each in wrong[:2])]
        second = await self.play(replace(first.job, alone=True, pictures=pictures, **changes))
        kept, dropped = (first, second) if (first.codes - second.codes) & _NEED_NO_REPEAT else (second, first)
        if dropped.job.counts:  # A healthy run stays, since other trials are compared with it.
            await self.forget(dropped.trial.id)
        if second.job.counts and not kept.job.counts:
            await asyncio.to_thread(self.client.request, "POST", f"/trials/{kept.trial.id}/count")
            row = await asyncio.to_thread(report, kept.trial, kept.job)
            return replace(kept, job=replace(kept.job, counts=True), row=row)
        if kept is second and (
            lucky := [each for each in first.row["findings"] if "at" in each and each["code"] not in second.codes]
        ):
            note = f"Once, and not when replayed alone: {lucky[0]['message']}"[:1000]
            kept.row = await asyncio.to_thread(report, kept.trial, kept.job, {"note": note})
        return kept

    async def check_selectors(self) -> None:
        tab = await self.tab()
        if problem := await malformed_selector(tab.page, self.site.ui):
            with suppress(Error):
                await tab.page.goto(self.site.url)
            raise await self.set_up_error(tab, problem)
        self.give_back(tab)

    async def leave_open(self) -> None:
        """Waits until a person closes the last page."""
        for tab in self._free[-1:]:
            await tab.page.wait_for_event("close", timeout=0)

    async def set_up_error(self, tab: Tab, problem: str) -> FixtureError:
        with suppress(Error, OSError):
            path = (self._folder or Path(tempfile.mkdtemp(prefix="agui-fixture-"))) / "set-up-error.png"
            path.write_bytes(await tab.page.screenshot())
            problem += f"\nScreenshot: {path}"
        return FixtureError(problem)


def perform(
    site: Site,
    connect: Callable[[], Client],
    work: Callable[[Stage], Awaitable[None]],
    headed: bool,
    folder: Path | None,
) -> None:
    """Does the work in a browser, which starts while `connect` gets the server. Ctrl-C and SIGTERM end it early."""
    asyncio.run(_perform(site, connect, work, headed, folder))


async def _perform(
    site: Site,
    connect: Callable[[], Client],
    work: Callable[[Stage], Awaitable[None]],
    headed: bool,
    folder: Path | None,
) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    connecting = loop.run_in_executor(None, connect)
    async with async_playwright() as playwright:
        try:
            browser = await launch(playwright, site.url, site.check, headed)
        finally:
            client = await connecting
        guard = Guard(client.url, url_pattern(site.check.agent_urls), site.check.allow_writes)
        await guard.watch(browser)
        working = asyncio.ensure_future(work(Stage(site, client, browser, guard, headed, folder)))
        stopping = asyncio.ensure_future(stop.wait())
        either: list[asyncio.Future[Any]] = [working, stopping]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        for task in either:
            task.cancel()
        [outcome] = await asyncio.gather(working, return_exceptions=True)
        with suppress(Error):
            await browser.close()
    if isinstance(outcome, Error) and not stop.is_set():
        raise FixtureError(f"The browser stopped working: {first_line(outcome)}")
    if isinstance(outcome, Exception) and not stop.is_set():
        raise outcome
