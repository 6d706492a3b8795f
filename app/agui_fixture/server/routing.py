"""What the FastAPI routes have in common."""

from typing import Annotated, Any

from fastapi import Depends, Request, Response
from pydantic_core import to_json
from starlette.convertors import PathConvertor, register_url_convertor
from typing_extensions import TypedDict

from agui_fixture.server.service import Service


class _AnyText(PathConvertor):
    """A trial id may hold any character, slashes and line breaks too."""

    regex = r"[\s\S]+"


register_url_convertor("text", _AnyText())


class Error(TypedDict):
    error: str
    message: str


ERRORS: dict[int | str, dict[str, Any]] = {"4XX": {"model": Error, "description": "The message says what to do."}}


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]


def json_response(value: object, status: int = 200) -> Response:
    return Response(to_json(value), status, media_type="application/json")


def documented(model: object, status: int = 200) -> dict[int | str, dict[str, Any]]:
    """Describes a reply in OpenAPI without validating each one, which is slow for thousands of rows."""
    return {status: {"model": model}, **ERRORS}
