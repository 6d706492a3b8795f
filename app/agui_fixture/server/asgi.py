"""Small ASGI helpers for the routes that do without FastAPI's request objects."""

import json
import re
from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Send

from agui_fixture import limits
from agui_fixture.errors import FixtureError

Headers = list[tuple[bytes, bytes]]
Reply = tuple[int, Headers, bytes]

JSON = (b"content-type", b"application/json")
# With `no-store`, Chromium reports a finished stream as aborted.
SSE = [(b"content-type", b"text/event-stream; charset=utf-8"), (b"cache-control", b"no-cache")]


class BodyTooLargeError(FixtureError):
    def __init__(self, limit: int, start: bytes) -> None:
        message = f"The body is larger than {limit // limits.MB} MB. Send less at once."
        super().__init__(message, status=413, title="Limit exceeded")
        self.start = start


async def read_body(receive: Receive, limit: int) -> bytes:
    chunks, size = [], 0
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        chunks.append(chunk := message.get("body", b""))
        size += len(chunk)
        if size > limit:
            raise BodyTooLargeError(limit, b"".join(chunks))
        if not message.get("more_body"):
            return b"".join(chunks)


async def respond(send: Send, status: int, headers: Headers, body: bytes) -> None:
    headers = [*headers, (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})


def ids_named(key: str, body: bytes) -> list[str]:
    """The values of this key in a body that may not be JSON."""
    pattern = rb'"%b"\s*:\s*("(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4}){1,400}")' % key.encode()
    return [json.loads(id.decode(errors="replace")) for id in dict.fromkeys(re.findall(pattern, body))]


def error_body(error: FixtureError) -> bytes:
    return to_json({"error": error.title, "message": str(error).encode(errors="backslashreplace").decode()})


def _place(location: tuple[str | int, ...]) -> str:
    return ".".join(map(str, location)).removeprefix("body.") or "body"


def invalid(errors: ValidationError | Iterable[Any], status: int = 422) -> FixtureError:
    """Names the fields that are wrong, and never their values."""
    details = errors.errors(include_input=False) if isinstance(errors, ValidationError) else list(errors)
    lines = [f"{_place(detail['loc'])}: {detail['msg'].removeprefix('Value error, ')}" for detail in details[:5]]
    return FixtureError("; ".join(lines), status=status, title="Invalid request")
