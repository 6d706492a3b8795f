"""Reloads the user's cases when their files change."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from watchfiles import awatch

from agui_fixture.cases.catalogue import Catalogue
from agui_fixture.text import printable


@asynccontextmanager
async def watching(catalogue: Catalogue) -> AsyncIterator[None]:
    stop = asyncio.Event()
    task = asyncio.create_task(_watch(catalogue, stop))
    await asyncio.sleep(0)  # The watch begins before the first request is served.
    try:
        yield
    finally:
        stop.set()
        await task


async def _watch(catalogue: Catalogue, stop: asyncio.Event) -> None:
    async for changes in awatch(*catalogue.folders, stop_event=stop):
        if any(path.lower().endswith((".yaml", ".yml")) for _, path in changes):
            catalogue.reload()
            for problem in catalogue.problems:
                print(printable(problem), file=sys.stderr)
            kept = " Broken files keep their last good version." if catalogue.problems else ""
            print(f"Cases reloaded.{kept}", file=sys.stderr, flush=True)
