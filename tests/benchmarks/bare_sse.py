"""A plain sse-starlette loop that keeps to a schedule of 20 events a second."""

import asyncio
import json
import time

from sse_starlette import EventSourceResponse

from tests.benchmarks.bare_fastapi import app


@app.post("/stream/{count}")
async def stream(count: int):
    async def events():
        start = time.monotonic()
        for number in range(count):
            await asyncio.sleep(start + number * 0.05 - time.monotonic())
            yield json.dumps({"type": "TEXT_MESSAGE_CONTENT", "messageId": "m", "delta": f"word{number} "})

    return EventSourceResponse(events(), sep="\n")
