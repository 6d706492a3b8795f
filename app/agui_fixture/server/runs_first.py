"""Hands a run straight to its route when the app is served alone. FastAPI's layers add a quarter to a short run."""

from fastapi import FastAPI
from starlette.types import ASGIApp, Receive, Scope, Send

from agui_fixture.server.agent import AgentRoute
from agui_fixture.server.app import create_app
from agui_fixture.server.guard import OriginGuard
from agui_fixture.server.service import Service


def standalone(service: Service) -> ASGIApp:
    return _RunsFirst(create_app(service))


class _RunsFirst:
    def __init__(self, app: FastAPI) -> None:
        self._app, options = app, app.state.service.options
        self._routes = [
            (route.path_regex, OriginGuard(route.handle, options.allow_origins, options.allow_hosts))
            for route in app.routes
            if isinstance(route, AgentRoute) and "POST" in (route.methods or ())
        ]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") == "POST":
            for pattern, guarded in self._routes:
                if match := pattern.match(scope["path"]):
                    scope["app"], scope["path_params"] = self._app, match.groupdict()
                    await guarded(scope, receive, send)
                    return
        await self._app(scope, receive, send)
