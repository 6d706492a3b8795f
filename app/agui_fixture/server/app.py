"""The app factory."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Message, Receive, Scope, Send

from agui_fixture.errors import FixtureError
from agui_fixture.server import agent
from agui_fixture.server.asgi import JSON, Headers, error_body, invalid, respond
from agui_fixture.server.guard import Guard, preflight_headers
from agui_fixture.server.service import Service


class FixtureApp(FastAPI):
    """Guards every request, and hands those for the agent past the middleware stack."""

    def __init__(self, service: Service) -> None:
        super().__init__(title="agui-fixture", version="1", docs_url=None, redoc_url=None, lifespan=_lifespan)
        self.state.service = service
        self._guard = Guard(service.settings.allow_origins, service.settings.allow_hosts)
        self._agent = agent.AgentEndpoint(service)
        self._has_routes = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await super().__call__(scope, receive, send)
            return
        headers = dict(scope["headers"])
        cors: Headers = []
        try:
            cors = self._guard.admit(headers.get(b"host"), headers.get(b"origin"))
            if scope["method"] == "OPTIONS":
                await respond(send, 200, cors + preflight_headers(headers), b"")
            elif path := agent.PATH.fullmatch(scope["path"].rstrip("/")):
                await self._agent(path, headers, cors, scope, receive, send)
            else:
                if not self._has_routes and scope["path"] != "/health":
                    self._include_routes()
                await super().__call__(scope, receive, _adding(cors, send) if cors else send)
        except FixtureError as error:
            await respond(send, error.status, [JSON, *cors], error_body(error))
        except ClientDisconnect:
            pass

    def _include_routes(self) -> None:
        """Building these takes a tenth of the start-up, so it waits until the first of them is called."""
        from agui_fixture.server import evidence_routes, pages, trial_routes

        for router in (evidence_routes.router, trial_routes.router, pages.router):
            self.include_router(router)
        self._has_routes = True

    def openapi(self) -> dict[str, Any]:
        from agui_fixture.server.openapi import completed

        return self.openapi_schema or completed(super().openapi())


def create_app(service: Service) -> FastAPI:
    app = FixtureApp(service)
    app.add_api_route("/health", _health, response_model=None, summary="Readiness", tags=["verdicts"])
    app.add_api_route("/health", _health, methods=["HEAD"], include_in_schema=False)  # As `wait-on` asks.
    for error in (FixtureError, RequestValidationError, HTTPException, ClientDisconnect):
        app.add_exception_handler(error, _error_response)
    return app


async def _health() -> Response:
    return Response(b'{"status":"ok"}', media_type="application/json")


async def _error_response(request: Request, error: Exception) -> Response:
    headers = None
    if isinstance(error, RequestValidationError):
        error = invalid(error.errors())
    elif isinstance(error, HTTPException):
        message, headers = f"{request.method} {request.url.path[:200]} is not a route. /docs lists them.", error.headers
        error = FixtureError(message, status=error.status_code, title=error.detail)
    elif not isinstance(error, FixtureError):
        error = FixtureError("The client left before it had sent the body.", status=400)
    return Response(error_body(error), error.status, headers, media_type="application/json")


def _adding(headers: Headers, send: Send) -> Send:
    async def send_with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            message = {**message, "headers": [*message["headers"], *headers]}
        await send(message)

    return send_with_headers


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    catalogue = app.state.service.catalogue
    if not catalogue.folders:
        yield
        return
    from agui_fixture.server.watch import watching

    async with watching(catalogue):
        yield
