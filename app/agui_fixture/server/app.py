"""The app factory."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.routing import WebSocketRoute

from agui_fixture.errors import FixtureError
from agui_fixture.protocol.channel import SOCKET_PATH
from agui_fixture.server import (
    agent,
    attach_routes,
    channel_socket,
    evidence_routes,
    pages,
    step_routes,
    trial_routes,
    view_routes,
)
from agui_fixture.server.asgi import error_body, invalid
from agui_fixture.server.guard import OriginGuard
from agui_fixture.server.service import Service


def create_app(service: Service) -> FastAPI:
    app = FastAPI(
        title="agui-fixture",
        version="1",
        docs_url=None,
        redoc_url=None,
        lifespan=_lifespan,
        # `curl -f` takes a redirect for success, so none may stand in for a verdict.
        redirect_slashes=False,
        # Traces of these requests would hold prompts.
        telemetry={"tracing": False, "metrics": False, "logs": False},
        routes=[*agent.routes(), WebSocketRoute(SOCKET_PATH, channel_socket.serve)],
    )
    app.state.service = service
    for module in (evidence_routes, attach_routes, trial_routes, step_routes, view_routes, pages):
        app.include_router(module.router)
    app.add_middleware(OriginGuard, origins=service.options.allow_origins, hosts=service.options.allow_hosts)
    for error in (RequestValidationError, HTTPException):
        app.add_exception_handler(error, _error_response)
    return app


async def _error_response(request: Request, raised: Exception) -> Response:
    if isinstance(raised, RequestValidationError):
        error, headers = invalid(raised.errors()), None
    elif isinstance(raised, HTTPException):
        message = f"{request.method} {request.url.path[:200]} is not a route. /docs lists them."
        error, headers = FixtureError(message, status=raised.status_code, title=raised.detail), raised.headers
    return Response(error_body(error), error.status, headers, media_type="application/json")


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    catalogue = app.state.service.catalogue
    if not catalogue.folders:
        yield
        return
    from agui_fixture.server.watch import watching

    async with watching(catalogue):
        yield
