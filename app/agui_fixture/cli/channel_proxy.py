"""Passes a run's WebSocket on to the Intelligence host that the upstream named, and records what it carries."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, cast

from starlette.types import Scope
from starlette.websockets import WebSocket, WebSocketDisconnect
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException
from websockets.typing import Origin

from agui_fixture import limits
from agui_fixture.importers.answer import ChannelAnswer
from agui_fixture.importers.recording import Recording
from agui_fixture.protocol import channel
from agui_fixture.protocol.request import at
from agui_fixture.server.channel import url

_SERVICE_RESTART = 1012


@dataclass
class _Run:
    upstream: str
    ticket: int
    answer: ChannelAnswer


class ChannelProxy:
    def __init__(self, recording: Recording, now: Callable[[], float]) -> None:
        self._recording, self._now = recording, now
        self._runs: dict[str, _Run] = {}  # The key is a join token.

    def redirected(self, credentials: Any, ticket: int, answer: ChannelAnswer, scope: Scope) -> dict[str, Any]:
        """The credentials with this proxy in place of the realtime host."""
        self._runs[answer.token] = _Run(str(at(credentials, "realtime", "clientUrl")), ticket, answer)
        return {**credentials, "realtime": {**credentials["realtime"], "clientUrl": url(scope)}}

    async def serve(self, socket: WebSocket) -> None:
        """Only a token that came through here leads anywhere."""
        run = self._runs.get(socket.query_params.get("join_token", ""))
        if run is None or socket.url.path != channel.SOCKET_PATH:
            await socket.close()
            return
        address, origin = f"{run.upstream}/websocket?{socket.url.query}", socket.headers.get("origin")
        run.answer.begin_socket()
        try:
            upstream = await connect(address, origin=cast(Origin, origin), max_size=limits.CASE_BYTES, proxy=None)
        except (OSError, ValueError, WebSocketException):
            await self._save(run)
            await socket.close()
            return
        async with upstream:
            await socket.accept()
            ways = [asyncio.create_task(way(socket, upstream, run)) for way in (self._up, self._down)]
            await asyncio.wait(ways, return_when=asyncio.FIRST_COMPLETED)
            for way in ways:
                way.cancel()
            await asyncio.gather(*ways, return_exceptions=True)
        await self._save(run)
        with suppress(WebSocketDisconnect, RuntimeError):  # The client has closed it already.
            await socket.close(_SERVICE_RESTART)

    async def _up(self, socket: WebSocket, upstream: ClientConnection, run: _Run) -> None:
        async for text in socket.iter_text():
            run.answer.sent(text)
            await upstream.send(text)

    async def _down(self, socket: WebSocket, upstream: ClientConnection, run: _Run) -> None:
        async for data in upstream:
            if isinstance(data, bytes):
                await socket.send_bytes(data)
                continue
            run.answer.received(data, self._now())
            if run.answer.is_over:  # It is saved first, so that a client which saw the end finds its turn in the file.
                await self._save(run)
            await socket.send_text(data)

    async def _save(self, run: _Run) -> None:
        """A rejoin may add to the run, and it is then saved again."""
        if run.answer.has_news and run.answer.close():
            await asyncio.to_thread(self._recording.add, run.ticket, run.answer.exchange, run.answer.notes)
