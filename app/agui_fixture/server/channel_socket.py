"""The WebSocket of the Intelligence channel."""

import asyncio
from contextlib import suppress
from time import monotonic

from starlette.websockets import WebSocket, WebSocketDisconnect

from agui_fixture.engine.channel import Drop, Feed
from agui_fixture.protocol import channel
from agui_fixture.protocol.request import at
from agui_fixture.server.runtime_routes import FOLLOW_SECONDS, stop
from agui_fixture.server.service import Service
from agui_fixture.server.tickets import Ticket

_UNSUPPORTED_DATA, _SERVICE_RESTART = 1003, 1012
# Sending does not wait while the client keeps up, and a long run must not keep the server from other work.
_PUSHES_AT_ONCE = 200


async def serve(socket: WebSocket) -> None:
    service: Service = socket.app.state.service
    token = socket.query_params.get("join_token", "")
    ticket = service.tickets.get(token)
    if ticket is None or ticket.refusal == "refuse":
        await socket.close()  # Before the handshake, this is a 403.
        return
    await socket.accept()
    session = _Session(service, socket, ticket)
    try:
        with suppress(WebSocketDisconnect):
            await session.listen()
    finally:
        session.leave()
        if session.has_left:
            service.tickets.spend(token)


class _Session:
    def __init__(self, service: Service, socket: WebSocket, ticket: Ticket) -> None:
        self._service, self._socket, self._ticket = service, socket, ticket
        self._pushing: asyncio.Task[None] | None = None
        self._is_closed = False
        self.has_left = False

    async def listen(self) -> None:
        while (received := await self._socket.receive())["type"] == "websocket.receive":
            message = channel.parse(received.get("text") or "")
            if message is None:
                await self._close(_UNSUPPORTED_DATA, "Expected [joinRef, ref, topic, event, payload].")
            elif message.event == "phx_join":
                await self._join(message)
            else:
                self._obey(message)
                await self._send(message.reply())

    async def _join(self, message: channel.SocketMessage) -> None:
        ticket = self._ticket
        if ticket.refusal or message.topic != channel.topic_of(ticket.thread):
            await self._send(message.reply("unauthorized"))
            return
        self.leave()
        await self._send(message.reply())
        ticket.joined.set()
        feed = ticket.feed(at(message.payload, "last_seen_event_id"))
        self._pushing = asyncio.create_task(self._push(message, feed))

    def _obey(self, message: channel.SocketMessage) -> None:
        if message.event == "phx_leave":
            self.has_left = True
            self.leave()
        elif message.event == "stop_run" and self._pushing:
            stop(self._service, self._ticket.trial_id, self._ticket.thread, at(message.payload, "run_id"))

    def leave(self) -> None:
        if self._pushing:
            self._pushing.cancel()
        self._pushing = None

    async def _push(self, join: channel.SocketMessage, feed: Feed) -> None:
        with self._service.waiter(self._ticket.trial_id) as waiter, suppress(WebSocketDisconnect):
            self._ticket.wakers.add(waiter.wake)
            try:
                for count, item in enumerate(feed, 1):
                    if isinstance(item, Drop):
                        await self._close(_SERVICE_RESTART)
                        return
                    if item is None:
                        await waiter.sleep(monotonic() + FOLLOW_SECONDS)
                        continue
                    await self._send(join.push(*item))
                    if count % _PUSHES_AT_ONCE == 0:
                        await asyncio.sleep(0)
            finally:
                self._ticket.wakers.discard(waiter.wake)

    async def _send(self, message: channel.SocketMessage) -> None:
        if not self._is_closed:
            await self._socket.send_text(message.text)

    async def _close(self, code: int, reason: str = "") -> None:
        if not self._is_closed:
            self._is_closed = True
            await self._socket.close(code, reason)
