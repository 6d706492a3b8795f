"""What the FastAPI routes have in common."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import Depends, Request, Response
from fastapi.routing import APIRoute
from pydantic_core import from_json
from starlette.convertors import PathConvertor, register_url_convertor
from starlette.datastructures import MutableHeaders

from agui_fixture import limits
from agui_fixture.errors import FixtureError
from agui_fixture.model.api import ErrorReply
from agui_fixture.server.asgi import read_body
from agui_fixture.server.service import Service

Handler = Callable[[Request], Coroutine[Any, Any, Response]]
ERRORS: dict[int | str, dict[str, Any]] = {"4XX": {"model": ErrorReply, "description": "The message says what to do."}}


class _AnyText(PathConvertor):
    """A trial id may hold any character, slashes and line breaks too."""

    regex = r"[\s\S]+?"


register_url_convertor("text", _AnyText())


class _ReadRequest(Request):
    """A request whose body was read within the limit."""

    def __init__(self, request: Request, content: bytes) -> None:
        super().__init__(request.scope, request.receive)
        self._content = content

    async def body(self) -> bytes:
        return self._content


class ControlRoute(APIRoute):
    """Reads a body as JSON whatever its content type says, so that `curl -d` works."""

    def get_route_handler(self) -> Handler:
        handler = super().get_route_handler()

        async def handle(request: Request) -> Response:
            return await self.answer(handler, request, await read_body(request.receive, limits.CONTROL_BODY_BYTES))

        return handle

    async def answer(self, handler: Handler, request: Request, content: bytes) -> Response:
        if self.body_field:
            MutableHeaders(scope=request.scope)["content-type"] = "application/json"
            try:
                from_json(content, allow_inf_nan=False)  # Unlike FastAPI's parser, this one bounds the nesting.
            except ValueError as error:
                raise FixtureError(f"body: Invalid JSON: {error}", title="Invalid request") from None
        return await handler(_ReadRequest(request, content))


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]


def base_url(request: Request) -> str:
    return str(request.base_url.replace(path=request.scope.get("root_path", "")))
