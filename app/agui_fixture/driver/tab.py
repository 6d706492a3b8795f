"""A tab that takes one case after another. It keeps its HTTP and code caches, and nothing that an app stored."""

import asyncio
from base64 import b64encode
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from typing import Any, Self

from playwright.async_api import Browser, BrowserContext, CDPSession, Error, Frame, Page

from agui_fixture.driver.guard import BLANK, Guard, Ward
from agui_fixture.driver.options import Check
from agui_fixture.errors import FixtureError
from agui_fixture.model.findings import At
from agui_fixture.protocol.traffic import origin_of

# A page that runs no task for this long has frozen.
_FROZEN_SECONDS = 10
_CALL = "([name, given]) => globalThis.aguiFixturePage?.[name](...given)"
OnPause = Callable[[At, list[str] | None], Awaitable[None]]


class FrozenError(Exception):
    """The page's script never gave way."""


async def new_context(browser: Browser, check: Check) -> BrowserContext:
    try:
        context = await browser.new_context(
            storage_state=check.storage_state,
            viewport={"width": 1280, "height": 720},
            bypass_csp=True,
            service_workers="block",
            permissions=["local-network-access"],  # The app may be on another host than the fixture.
        )
    except (Error, OSError, ValueError):
        if not check.storage_state:
            raise
        remedy = f"Save a login with: playwright codegen --save-storage={check.storage_state} URL"
        raise FixtureError(f"The saved login {check.storage_state} is missing or malformed. {remedy}") from None
    context.set_default_timeout(check.timeout * 1000)
    return context


class Tab:
    def __init__(self, page: Page, devtools: CDPSession, check: Check) -> None:
        self.page, self._devtools, self._check = page, devtools, check
        self.ward = Ward()
        self.on_pause: OnPause | None = None
        self.may_stand_still = False  # A person is at the page, and may have stopped it in a debugger.
        self.uses = 0
        self._origins: dict[str, None] = {}
        self._script = AsyncExitStack()
        page.on("framenavigated", self._note_origin)

    @classmethod
    async def open(cls, browser: Browser, guard: Guard, check: Check) -> Self:
        context = await new_context(browser, check)
        page = await context.new_page()
        tab = cls(page, await context.new_cdp_session(page), check)
        target = (await tab._devtools.send("Target.getTargetInfo"))["targetInfo"]
        tab.ward.frames.add(target["targetId"])
        guard.wards[target["browserContextId"]] = tab.ward
        context.on("close", lambda _: guard.dismiss(target["browserContextId"]))
        await page.expose_function("aguiFixturePause", tab._pause)
        return tab

    async def _pause(self, at: At, lines: list[str] | None = None) -> None:
        if self.on_pause:
            await self.on_pause(at, lines)

    async def prepare(self, script: str, keeps_writes: bool) -> None:
        """Makes the tab as new. From now on `script` runs before every document's own."""
        self.uses += 1
        await self._script.aclose()
        await self.leave()
        self.ward.typed, self.ward.stopped, self.ward.keeps_writes = [], "", keeps_writes
        await self._script.enter_async_context(await self.page.context.add_init_script(script))

    async def leave(self) -> None:
        """Leaves the app, and forgets what it stored."""
        if not self._origins or self.page.url.endswith(BLANK):
            return
        context = self.page.context
        for popup in context.pages[1:]:
            await popup.close()
        # A blank page of the app's own origin keeps the renderer, and with it the app's compiled code.
        await self.page.goto(f"{next(iter(self._origins))}{BLANK}", wait_until="commit")
        for origin in list(self._origins):
            await self._devtools.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})
        await context.clear_cookies()
        if self._check.storage_state:
            await context.set_storage_state(self._check.storage_state)

    def _note_origin(self, frame: Frame) -> None:
        if frame.url.startswith("http"):
            self._origins[origin_of(frame.url)] = None

    async def call(self, name: str, *given: object) -> Any:
        """Calls the page script. A call may take long, so the page is asked meanwhile whether it still runs."""
        calling = asyncio.ensure_future(self.page.evaluate(_CALL, [name, list(given)]))
        try:
            while not (await asyncio.wait([calling], timeout=1))[0]:
                if not self.may_stand_still:
                    await asyncio.wait_for(self.page.evaluate("0"), min(_FROZEN_SECONDS, self._check.timeout))
            return calling.result()
        except TimeoutError:
            with suppress(Error, TimeoutError):
                await asyncio.wait_for(self._devtools.send("Runtime.terminateExecution"), _FROZEN_SECONDS)
                await asyncio.wait_for(self.page.evaluate(_CALL, ["abandon", []]), _FROZEN_SECONDS)
            raise FrozenError from None
        finally:
            calling.cancel()

    async def picture(self) -> str:
        return b64encode(await self.page.screenshot(type="jpeg", quality=45, caret="initial", timeout=20_000)).decode()
