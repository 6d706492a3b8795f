"""Runs the cases, several at once, in one browser."""

import asyncio
import secrets
import signal
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from playwright.async_api import Browser, Error, async_playwright

from agui_fixture.cli.settings import Settings
from agui_fixture.client import Client
from agui_fixture.driver import remarks
from agui_fixture.driver.driver import play
from agui_fixture.driver.guard import Guard
from agui_fixture.driver.launch import first_line, launch, malformed_selector
from agui_fixture.driver.tab import Tab
from agui_fixture.driver.traffic import url_pattern
from agui_fixture.driver.user import NotReadyError
from agui_fixture.errors import FixtureError
from agui_fixture.model.results import FORMAT_VERSION, Results, Row
from agui_fixture.model.status import status_of


@dataclass
class Runner:
    url: str
    connect: Callable[[], tuple[Client, Sequence[str]]]  # Gives the server and the cases, while the browser starts.
    settings: Settings
    on_row: Callable[[Row, int], None]  # Also takes the number of cases.
    headed: bool = False
    folder: Path | None = None  # For the screenshot of a set-up error.
    _rows: dict[str, Row] = field(default_factory=dict)

    def run(self) -> Results:
        """After Ctrl-C or SIGTERM, the cases that did not finish are `not-run`."""
        asyncio.run(self._run())
        rows = [self._rows.get(case) or self._unfinished(case) for case in self.cases]
        return {"version": FORMAT_VERSION, "status": status_of(rows, {}), "results": rows, "evicted": {}}

    def _unfinished(self, case: str, why: str = "The check was interrupted before this case finished.") -> Row:
        [row] = self.client.results(trial=secrets.token_hex(8), cases=[case])["results"]
        for traced in (row, *row["expected"]):
            traced["runId"] = None
        row["waitingFor"] = why
        return row

    async def _run(self) -> None:
        loop, stop = asyncio.get_running_loop(), asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        connecting = loop.run_in_executor(None, self.connect)
        async with async_playwright() as playwright:
            try:
                browser = await launch(playwright, self.settings.check, self.headed)
            finally:
                self.client, self.cases = await connecting
            guard = Guard(self.client.url, url_pattern(self.settings.check.agent_urls))
            await guard.watch(browser)
            waiting = list(reversed(self.cases))
            count = 1 if self.headed else min(self.settings.check.jobs, len(waiting))
            jobs = [asyncio.create_task(self._work(browser, guard, waiting)) for _ in range(count)]
            working, stopping = asyncio.gather(*jobs), asyncio.create_task(stop.wait())
            either: list[asyncio.Future[Any]] = [working, stopping]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            for task in (*jobs, stopping):
                task.cancel()
            [outcome] = await asyncio.gather(working, return_exceptions=True)
            await asyncio.gather(*jobs, return_exceptions=True)
            with suppress(Error):
                await browser.close()
        if isinstance(outcome, Error):
            raise FixtureError(f"The browser stopped working: {first_line(outcome)}")
        if isinstance(outcome, Exception):
            raise outcome

    async def _work(self, browser: Browser, guard: Guard, waiting: list[str]) -> None:
        settings, tab = self.settings, None
        while waiting:
            case = waiting.pop()
            if tab is None or tab.page.is_closed():
                tab = await Tab.open(browser, settings.check)
                if problem := await malformed_selector(tab.page, settings.ui):
                    with suppress(Error):
                        await tab.page.goto(self.url)
                    raise await self._set_up_error(tab, problem)
            trial = self.client.trial(f"check-{secrets.token_hex(4)}")
            try:
                row = await play(tab, guard, trial, case, self.url, settings)
            except NotReadyError as error:
                if not self._rows:
                    raise await self._set_up_error(tab, str(error)) from None
                row = self._unfinished(case, str(error))
                await tab.page.context.close()
            self._rows[case] = row
            self.on_row(row, len(self.cases))
            if self.headed and not waiting and row["verdict"] != "pass" and not tab.page.is_closed():
                await tab.page.wait_for_event("close", timeout=0)

    async def _set_up_error(self, tab: Tab, problem: str) -> FixtureError:
        lines = [problem, *(f"Page error: {error}" for error in remarks.without_payloads(tab.errors, ()))]
        with suppress(Error, OSError):
            picture = await tab.page.screenshot()
            path = (self.folder or Path(tempfile.mkdtemp(prefix="agui-fixture-"))) / "set-up-error.png"
            path.write_bytes(picture)
            lines.append(f"Screenshot: {path}")
        return FixtureError("\n".join(lines))
