"""Sends a whole run's head and body in one write. uvicorn makes two, and the second costs a tenth of a short run."""

import asyncio
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

_RUN_HEAD = b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream"


class _Transport:
    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport, self._head = transport, b""
        self.is_closing = transport.is_closing

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def write(self, data: bytes) -> None:
        if self._head:
            head, self._head = self._head, b""
            self._transport.writelines((head, data))
        elif data.startswith(_RUN_HEAD) and b"\r\ncontent-length: " in data:
            self._head = data  # A stream has no length, so its head is never held.
        else:
            self._transport.write(data)


class OneWriteProtocol(HttpToolsProtocol):
    def connection_made(self, transport: Any) -> None:
        super().connection_made(_Transport(transport))  # type: ignore[arg-type]
