"""A proxy to one upstream, which hands over each run that passes through it."""

import asyncio
import time
from base64 import b64encode
from collections.abc import Iterable
from contextlib import suppress

import httpx
from pydantic_core import to_json
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket

from agui_fixture import limits
from agui_fixture.cli.channel_proxy import ChannelProxy
from agui_fixture.errors import FixtureError
from agui_fixture.importers.answer import STOPPED, Answer
from agui_fixture.importers.capture import Exchange, json_or_text
from agui_fixture.importers.private import credentials
from agui_fixture.importers.recording import Recording
from agui_fixture.protocol.copilotkit import route_of
from agui_fixture.protocol.request import at
from agui_fixture.server.asgi import Headers, read_body

_CONNECT_SECONDS = 10
_HOP_HEADERS = (b"connection", b"keep-alive", b"transfer-encoding", b"te", b"trailer", b"upgrade", b"content-length")


def upstream_url(text: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(text)
        if url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 65536:
            return url
    raise FixtureError("--upstream is an http:// or https:// URL, such as http://localhost:3000/api/copilotkit.")


class Proxy:
    def __init__(self, upstream: httpx.URL, recording: Recording) -> None:
        self._upstream = upstream
        self._recording = recording
        self._channel = ChannelProxy(recording, _now)
        # A transport, unlike a client, keeps no cookies and follows no redirects.
        self._transport = httpx.AsyncHTTPTransport(limits=httpx.Limits(max_keepalive_connections=0))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await self._forward(scope, await read_body(receive, limits.RUN_BODY_BYTES), receive, send)
        elif scope["type"] == "websocket":
            await self._channel.serve(WebSocket(scope, receive, send))

    def _request(self, scope: Scope, body: bytes) -> httpx.Request:
        if not scope["path"].startswith("/") or ".." in scope["path"].replace("\\", "/").split("/"):
            raise FixtureError("The path must stay under the upstream's.", status=400)
        path, _, query = self._upstream.raw_path.partition(b"?")
        if scope["path"] != "/":
            path = path.rstrip(b"/") + scope["raw_path"]
        query = b"&".join(filter(None, [query, scope["query_string"]]))
        try:
            url = self._upstream.copy_with(raw_path=path + b"?" * bool(query) + query)
        except (httpx.InvalidURL, ValueError):
            raise FixtureError("The path or query is not valid in a URL.", status=400) from None
        headers = httpx.Headers(_passed(scope["headers"], b"host", b"proxy-authorization"))
        headers["accept-encoding"] = "identity"  # A compressor would hold events back.
        if url.userinfo:
            headers.setdefault(
                "authorization", f"Basic {b64encode(f'{url.username}:{url.password}'.encode()).decode()}"
            )
        timeout = {"timeout": httpx.Timeout(None, connect=_CONNECT_SECONDS).as_dict()}
        return httpx.Request(scope["method"], url, headers=headers, content=body, extensions=timeout)

    async def _forward(self, scope: Scope, body: bytes, receive: Receive, send: Send) -> None:
        request = self._request(scope, body)
        route, input = route_of(request.url.path, json_or_text(body.decode(errors="replace")))
        relay = _Relay(Exchange(request=input), watched=request.method == "POST" and route == "run")
        relay.exchange.private = credentials(str(request.url), request.headers.multi_items())
        if request.method == "POST" and route == "stop":
            self._recording.note(STOPPED)
        ticket = self._recording.ticket()
        passing = asyncio.create_task(relay.run(self._transport, request, send))
        leaving = asyncio.ensure_future(receive())
        await asyncio.wait([passing, leaving], return_when=asyncio.FIRST_COMPLETED)
        leaving.cancel()
        relay.exchange.abandoned = passing.cancel()
        try:
            with suppress(asyncio.CancelledError):
                await passing
        except httpx.HTTPError as error:
            message = f"The upstream did not answer ({type(error).__name__}). Check --upstream. Nothing was recorded."
            self._recording.warn(message)
            raise FixtureError(message, status=502, title="Bad gateway") from None
        if relay.finish():
            # Saved before the response ends, so that a client which saw the end finds its turn in the file.
            await asyncio.to_thread(self._recording.add, ticket, relay.exchange, relay.answer.notes)
        elif relay.answer.on_channel and isinstance(
            at(answered := json_or_text(relay.held.decode(errors="replace")), "realtime"), dict
        ):
            relay.held[:] = to_json(self._channel.redirected(answered, ticket, relay.answer.on_channel, scope))
        elif relay.exchange.refusal:
            for note in relay.answer.notes:
                self._recording.warn(note)
        if not (relay.exchange.dropped or relay.exchange.abandoned):
            await send({"type": "http.response.body", "body": bytes(relay.held)})


class _Relay:
    """One answer on its way to the client."""

    def __init__(self, exchange: Exchange, *, watched: bool) -> None:
        self.exchange = exchange
        self.answer = Answer(exchange)
        self.held = bytearray()  # A run's JSON answer may be credentials, which are changed before they are passed on.
        self._watched = watched
        self._status = 0
        self._size = 0
        exchange.began_ms = _now()

    async def run(self, transport: httpx.AsyncHTTPTransport, request: httpx.Request, send: Send) -> None:
        response = await transport.handle_async_request(request)
        try:
            self._status = response.status_code
            self.answer = Answer(self.exchange, self._status, response.headers.get("content-type", ""))
            self.exchange.private += credentials("", response.headers.multi_items())
            passed = _passed(response.headers.raw, b"content-encoding")
            headers = [header for header in passed if not header[0].startswith(b"access-control-allow-")]
            await send({"type": "http.response.start", "status": self._status, "headers": headers})
            holds = self._watched and response.headers.get("content-type", "").lower().startswith("application/json")
            async for chunk in response.aiter_bytes():
                self._keep(chunk)
                if holds and self._size <= limits.MB:
                    self.held += chunk
                    continue
                chunk, self.held = bytes(self.held) + chunk, bytearray()
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
        except httpx.HTTPError:
            self.exchange.dropped = True
        finally:
            self.exchange.ended_ms = _now()
            await response.aclose()

    def _keep(self, chunk: bytes) -> None:
        self._size += len(chunk)
        if self._watched and self._size <= limits.CASE_BYTES:
            self.answer.feed(chunk, _now())

    def finish(self) -> bool:
        """Whether it was a run."""
        is_run = self._watched and 200 <= self._status < 600 and self.answer.close()
        if self._size > limits.CASE_BYTES:
            self.answer.notes.append(f"only the first {limits.CASE_BYTES // limits.MB} MB of the answer are kept.")
        return is_run


def _passed(headers: Iterable[tuple[bytes, bytes]], *also_dropped: bytes) -> Headers:
    return [(name.lower(), value) for name, value in headers if name.lower() not in (*_HOP_HEADERS, *also_dropped)]


def _now() -> float:
    return time.monotonic() * 1000
