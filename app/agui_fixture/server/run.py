"""Runs an ASGI app under uvicorn: in the foreground, or in a thread."""

import asyncio
import logging
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, cast

import uvicorn
from starlette.types import ASGIApp

from agui_fixture import limits
from agui_fixture.errors import FixtureError
from agui_fixture.server.one_write import OneWriteProtocol
from agui_fixture.server.options import ServerOptions
from agui_fixture.server.runs_first import standalone
from agui_fixture.server.service import Service

# After this long, a connection whose client does not read is cut.
SHUTDOWN_SECONDS = 0.5
_DROPPED = "ASGI callable returned without completing response"

# A scripted drop leaves its response incomplete on purpose.
logging.getLogger("uvicorn.error").addFilter(lambda record: not str(record.msg).startswith(_DROPPED))


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=4096)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise FixtureError(f"Cannot listen on {host}:{port}: {cause}. Choose another --port or --host.") from None


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _websocket(**arguments: Any) -> asyncio.Protocol:
    """The library is loaded for the first socket, which keeps it out of every start-up."""
    from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

    return WebSocketsSansIOProtocol(**arguments)


class Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, on_close: Callable[[], None] = lambda: None) -> None:
        config = uvicorn.Config(
            app,
            http=OneWriteProtocol,
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            date_header=False,
            ws=cast("type[asyncio.Protocol]", _websocket),
            ws_max_size=limits.SOCKET_MESSAGE_BYTES,
            ws_per_message_deflate=False,
            timeout_keep_alive=75,
        )
        super().__init__(config)
        self._on_close = on_close

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Ctrl-C and SIGTERM are a normal end. uvicorn would raise them again, before reports are written."""
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: setattr(self, "should_exit", True))
        yield

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._on_close()
        self.servers[0].get_loop().call_later(SHUTDOWN_SECONDS, self._cut_connections)
        await super().shutdown(sockets)

    def _cut_connections(self) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()


@contextmanager
def running(options: ServerOptions | None = None, *, pace: float = 1.0) -> Iterator[str]:
    """A server in a thread, on a free loopback port. Gives its URL."""
    with serving(Service(options or ServerOptions(), pace=pace)) as url:
        yield url


def serving(service: Service, port: int = 0) -> AbstractContextManager[str]:
    return in_thread(standalone(service), service.close, port)


@contextmanager
def in_thread(app: ASGIApp, on_close: Callable[[], None] = lambda: None, port: int = 0) -> Iterator[str]:
    with listen("127.0.0.1", port) as listener:
        server, url = Server(app, on_close), url_of(listener)
        thread = threading.Thread(target=server.run, args=([listener],), name="agui-fixture", daemon=True)
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()
