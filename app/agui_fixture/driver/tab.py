"""A tab that takes one case after another. It keeps its HTTP and code caches, and nothing that an app stored."""

from contextlib import AsyncExitStack
from typing import Self

from playwright.async_api import Browser, CDPSession, Error, Frame, Page

from agui_fixture.driver.launch import first_line
from agui_fixture.driver.options import Check
from agui_fixture.driver.traffic import origin_of
from agui_fixture.errors import FixtureError

_PAGE_ERRORS = 5


class Tab:
    def __init__(self, page: Page, devtools: CDPSession, check: Check) -> None:
        self.page, self._devtools, self._check = page, devtools, check
        self.errors: list[str] = []
        self._origins: set[str] = set()
        self._script = AsyncExitStack()
        page.on("framenavigated", self._note_origin)
        page.on("pageerror", self._note_error)

    @classmethod
    async def open(cls, browser: Browser, check: Check) -> Self:
        try:
            context = await browser.new_context(
                storage_state=check.storage_state,
                viewport={"width": 1024, "height": 640},
                bypass_csp=True,
                service_workers="block",
                reduced_motion="reduce",
                permissions=["local-network-access"],  # For an app on another host than the fixture.
            )
        except (Error, OSError, ValueError):
            if not check.storage_state:
                raise
            remedy = f"Save a login with: playwright codegen --save-storage={check.storage_state} URL"
            raise FixtureError(f"The saved login {check.storage_state} is missing or malformed. {remedy}") from None
        context.set_default_timeout(check.timeout * 1000)
        page = await context.new_page()
        return cls(page, await context.new_cdp_session(page), check)

    async def prepare(self, script: str) -> None:
        """Makes the tab as new. From now on `script` runs before every document's own."""
        if self._origins:
            await self._forget()
        self.errors = []
        await self._script.aclose()
        await self._script.enter_async_context(await self.page.context.add_init_script(script))

    async def _forget(self) -> None:
        context = self.page.context
        for popup in context.pages[1:]:
            await popup.close()
        await self.page.goto("about:blank")
        for origin in list(self._origins):
            await self._devtools.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})
        await context.clear_cookies()
        if self._check.storage_state:
            await context.set_storage_state(self._check.storage_state)

    def _note_origin(self, frame: Frame) -> None:
        if frame.url.startswith("http"):
            self._origins.add(origin_of(frame.url))

    def _note_error(self, error: Error) -> None:
        if len(self.errors) < _PAGE_ERRORS:
            self.errors.append(f"{error.name or 'Error'}: {first_line(error)}")
