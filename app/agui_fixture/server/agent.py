"""The agent's routes: reads a request, and plays it if it is a run."""

import re
from collections.abc import Coroutine
from time import monotonic
from typing import Any

from fastapi import Response
from fastapi.routing import APIRoute
from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json
from starlette.datastructures import QueryParams
from starlette.routing import BaseRoute
from starlette.types import Receive, Scope, Send

from agui_fixture import limits
from agui_fixture.cases.catalogue import AUTO
from agui_fixture.engine import intake
from agui_fixture.engine.delivery import is_relayed
from agui_fixture.engine.journal import Addressed, Attached, Routed, Run
from agui_fixture.errors import FixtureError
from agui_fixture.protocol import copilotkit
from agui_fixture.protocol.request import RunInput, in_camel_case, is_side_run, text_of, user_messages
from agui_fixture.server import channel, runtime_routes, stream
from agui_fixture.server.asgi import BodyTooLargeError, ids_named, invalid, read_body, respond
from agui_fixture.server.routing import ERRORS
from agui_fixture.server.service import Service

PREFIX = "/agent-ui-debug-fixture"
# A run holds roughly this much memory, beside what it copies from its request.
RUN_BYTES = 2500
_RUN = copilotkit.Route("run")
_WORD = re.compile(r"[\w.-]+")


class _Posted(RunInput, total=False):
    """A RunAgentInput, or CopilotKit's single-route envelope around one."""

    method: str
    params: dict[str, Any] | None
    body: RunInput | None


_posted = TypeAdapter(_Posted)
_parse = _posted.validator.validate_json


class AgentRoute(APIRoute):
    """Its function only describes it. FastAPI's handling of a request would halve the rate of short runs."""

    def handle(self, scope: Scope, receive: Receive, send: Send) -> Coroutine[Any, Any, None]:
        return _answer(scope["app"].state.service, scope, receive, send)


def play(case: str, body: RunInput | None = None) -> None:
    """Plays the next turn. It also takes CopilotKit's single-route envelope, and its REST routes are below it."""


def preview(case: str) -> None:
    """Streams the case's main path, and records nothing."""


def play_in_trial(trial: str, case: str, body: RunInput | None = None) -> None:
    """Plays the next turn, in the trial that the path names."""


def preview_in_trial(trial: str, case: str) -> None:
    """Streams the case's main path with this trial's id, and records nothing."""


def routes() -> list[BaseRoute]:
    responses = {200: {"description": "AG-UI events.", "content": {"text/event-stream": {}}}, **ERRORS}
    described: dict[str, Any] = {"tags": ["agent"], "response_class": Response, "responses": responses}
    found: list[BaseRoute] = []
    for base, post, get in (("", play, preview), ("/trials/{trial:text}", play_in_trial, preview_in_trial)):
        path = f"{base}{PREFIX}/{{case}}"
        found += [
            AgentRoute(path, post, methods=["POST"], **described),
            AgentRoute(path, get, **described),
            AgentRoute(
                f"{path}/{{below:path}}", get, methods=["GET", "POST", "PATCH", "DELETE"], include_in_schema=False
            ),
        ]
    return found


async def _answer(service: Service, scope: Scope, receive: Receive, send: Send) -> None:
    method, path = scope["method"], scope["path_params"]
    below = path.get("below", "").rstrip("/")
    route = copilotkit.rest_route(method, f"/{below}", scope["query_string"].decode("latin-1")) if below else _RUN
    trial_id = path.get("trial") or _header(scope, b"x-fixture-trial") or route.thread
    body: RunInput = {}
    raw = b""
    if route.name == "run" and method != "POST":
        if method != "GET":
            raise copilotkit.wrong_method("GET or POST")
        route = copilotkit.Route("preview")
    try:
        if method != "GET":
            raw = await read_body(receive, limits.RUN_BODY_BYTES)
            body = posted = _read(raw)
            if "method" in posted and not below:
                route = copilotkit.single_route(posted["method"], posted.get("params") or {})
                body = posted.get("body") or RunInput()
        trial_id, case_id = trial_id or route.thread or body.get("threadId"), path["case"]
        if case_id == AUTO:
            case_id = _header(scope, b"x-fixture-case") or _named_case(service, trial_id, body)
        loaded = service.case(trial_id or "default", case_id) if case_id else None
        if route.agent is not None:
            runtime_routes.check_agent(service, trial_id, route.agent)
        if route.name != "run" or loaded is None or is_side_run(body):
            asked = runtime_routes.Asked(route, trial_id, loaded, body, raw)
            await runtime_routes.answer(service, asked, scope, receive, send)
            return
        trial = service.trial(trial_id or "default")
        played = trial.play(loaded)
        service.changed(trial.id)
        transport = service.transport(trial.id, loaded)
        on_channel = intake.choose_transport(played, transport, via_runtime=route.agent is not None)
        stepped = _stepped(scope, via_runtime=route.agent is not None) if played.has(Attached) else None
        if stepped and intake.is_opening(played, body, stepped):
            events = copilotkit.plain_run(body)
            await respond(send, *runtime_routes.plain_reply(service, trial.id, events, on_channel, scope))
            return
        if stepped and intake.is_follow_up(played, body, stepped.click):
            played.add(Routed(intake.FOLLOW_UP, monotonic()))
            events = copilotkit.plain_run(body, intake.LAST_WORD)
            await respond(send, *runtime_routes.plain_reply(service, trial.id, events, on_channel, scope))
            return
        script = loaded.script(service.pace > 0 or bool(stepped))
        run = intake.begin(played, script, body, service.options.yes_answers, stepped)
    except FixtureError as error:
        if route.name == "run" and error.status != 409:  # The journal has the reason for a 409 already.
            named = ids_named("threadId", error.start if isinstance(error, BodyTooLargeError) else raw)
            service.refuse([trial_id] if trial_id else named[:1] or ["default"], "A run", error)
        raise
    if route.agent not in (None, "default"):
        played.add(Addressed(run.turn, route.agent[: limits.ID_LENGTH]))
    copied = 4 * len(raw) if len(run.values) > 5 or stepped else len(run.prompt)
    service.store.grow(trial, RUN_BYTES + 100 * len(run.track.ops) + copied)
    if on_channel and not stepped and (is_relayed(played, run) or not run.track.source.http):
        service.store.grow(trial, 8 * script.size)  # The journal holds this run's own copy of each event.
        await channel.start(service, played, run, scope, send)
        return
    socket_url = channel.url(scope) if on_channel else None
    await stream.answer(service, played, run, bool(stepped), socket_url, scope, receive, send)


def _stepped(scope: Scope, via_runtime: bool) -> intake.Stepped:
    query = QueryParams(scope["query_string"])
    if "stepped" not in query:
        raise FixtureError("This trial is attached to a page, and takes runs from that page alone.", status=400)
    return intake.Stepped(query.get("answer", ""), via_runtime, "opening" in query)


def _read(raw: bytes) -> _Posted:
    try:
        posted: _Posted = _parse(raw if raw and not raw.isspace() else b"{}")
        if b'"run_id"' in raw:
            posted = _posted.validate_python(in_camel_case(from_json(raw)))
    except ValidationError as error:
        raise invalid(error, 400) from None
    return posted


def _header(scope: Scope, name: bytes) -> str | None:
    for key, value in scope["headers"]:
        if key == name:
            return str(value.decode(errors="replace"))
    return None


def _named_case(service: Service, trial_id: str | None, body: RunInput) -> str | None:
    """The case that the user named last, or else the one that this thread is in."""
    trial = service.store.trials.get(trial_id or "default")
    ids = {id.lower(): id for id in [*service.catalogue.ids, *(trial.cases if trial else ())]}
    for message in user_messages(body):
        for word in _WORD.findall(text_of(message)[:2000].lower()):
            if id := ids.get(word.rstrip(".-")):
                return id
    for played in reversed(service.plays(trial_id)):
        if played.of(Run) and played.of(Run)[-1].thread == body.get("threadId"):
            return played.loaded.id
    return None
