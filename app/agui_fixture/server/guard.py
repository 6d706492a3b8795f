"""Keeps other websites away from the server, and gives allowed ones their CORS headers."""

from collections.abc import Awaitable, Iterable, Mapping
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agui_fixture.errors import FixtureError
from agui_fixture.server.asgi import JSON, Headers, error_body, respond


class OriginGuard:
    """Middleware. It also answers for a FixtureError, so that a page can read the message."""

    def __init__(self, app: ASGIApp, origins: Iterable[str] = (), hosts: Iterable[str] = ()) -> None:
        self._app = app
        self._origins = {origin.lower().rstrip("/") for origin in origins}
        self._hosts = {host if host == "*" else _hostname(host) for host in hosts}
        self._admitted = lru_cache(maxsize=256)(self._admit)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            if scope["type"] == "websocket" and not self._admits(dict(scope["headers"])):
                await send({"type": "websocket.close"})  # Before the handshake, this is a 403.
            else:
                await self._app(scope, receive, send)
            return
        headers = dict(scope["headers"])
        try:
            if cors := self._admitted(headers.get(b"host"), headers.get(b"origin")):
                send = _adding(cors, send)
            if scope["method"] == "OPTIONS":
                await respond(send, 200, _preflight_headers(headers), b"")
            else:
                await self._app(scope, receive, send)
        except FixtureError as error:
            await respond(send, error.status, [JSON], error_body(error))
        except ClientDisconnect:
            pass

    def _admits(self, headers: Mapping[bytes, bytes]) -> bool:
        try:
            self._admitted(headers.get(b"host"), headers.get(b"origin"))
        except FixtureError:
            return False
        return True

    def _admit(self, host_header: bytes | None, origin_header: bytes | None) -> Headers:
        """The CORS headers of the reply. Raises a 403 for a stranger."""
        host = (host_header or b"localhost").decode("latin-1").lower()
        name = _hostname(host)
        # Another name for this machine may be DNS rebinding.
        if not (_is_local(name) or _address(name) or name == "host.docker.internal" or self._hosts & {name, "*"}):
            raise _forbidden(f"The Host {host!r:.200} is not allowed. Start with --allow-host, or set `allow_hosts`.")
        if origin_header is None:
            return []
        origin = origin_header.decode("latin-1").lower()
        place = origin.partition("://")[2]
        if not (place == host or _is_local(_hostname(place)) or self._origins & {origin, "*"}):
            message = f"The origin {origin!r:.200} is not allowed. Start with --allow-origin, or set `allow_origins`."
            raise _forbidden(message)
        return [
            (b"access-control-allow-origin", origin_header),
            (b"access-control-allow-credentials", b"true"),
            # A request with credentials takes `*` as a plain name.
            (b"access-control-expose-headers", b"Retry-After, *"),
            (b"vary", b"Origin"),
        ]


def _adding(headers: Headers, send: Send) -> Send:
    def send_with_headers(message: Message) -> Awaitable[None]:
        if message["type"] == "http.response.start":
            message = {**message, "headers": [*message["headers"], *headers]}
        return send(message)

    return send_with_headers


def _preflight_headers(request: Mapping[bytes, bytes]) -> Headers:
    return [
        (b"access-control-allow-methods", b"GET, POST, PUT, PATCH, DELETE"),
        (b"access-control-allow-headers", request.get(b"access-control-request-headers", b"content-type")),
        (b"access-control-allow-private-network", b"true"),
        (b"access-control-max-age", b"600"),
    ]


def _forbidden(message: str) -> FixtureError:
    return FixtureError(message, status=403, title="Forbidden")


def _hostname(place: str) -> str:
    try:
        return urlsplit(f"//{place}").hostname or ""
    except ValueError:
        return ""


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def _is_local(name: str) -> bool:
    """Loopback, or a single label, as compose services have."""
    if address := _address(name):
        return address.is_loopback
    return bool(name) and ("." not in name or name.endswith(".localhost"))
