"""Reads the matches of a case's targets."""

import asyncio
import re
from typing import Any

from playwright.async_api import Page

from agui_fixture.driver.attach import READ_ELEMENTS

_EXACT_TEXT = re.compile(r'text="([^"\\]+)"')


class ElementReader:
    def __init__(self, page: Page, targets: list[str]) -> None:
        self._page, self._targets = page, targets
        self._last: dict[str, tuple[list[str] | None, Any]] = {}

    async def read(self, lines: list[str] | None) -> list[Any]:
        """`lines` is the page's text at a step that is not judged, and only tells when a target went wrong.

        A recording has dozens of texts as targets, so there a text is looked for only if its lines have changed.
        """
        return list(await asyncio.gather(*(self._one(target, lines) for target in self._targets)))

    async def _one(self, target: str, lines: list[str] | None) -> Any:
        text = _EXACT_TEXT.fullmatch(target)
        holding = [line for line in lines if text[1] in line] if text and lines is not None else None
        before, found = self._last.get(target, ([], []))
        if holding is None or holding != before:
            found = await self._page.locator(target).filter(visible=True).evaluate_all(READ_ELEMENTS)
            self._last[target] = holding, found
        return found
