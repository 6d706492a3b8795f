"""What CopilotKit asks of a runtime, beside runs. None of these requests is an attempt."""

from collections.abc import AsyncIterator, Iterator
from time import monotonic
from typing import NamedTuple

from pydantic_core import to_json
from sse_starlette import EventSourceResponse
from starlette.types import Receive, Scope, Send

from agui_fixture.cases.case import Http
from agui_fixture.cases.loader import LoadedCase
from agui_fixture.engine import replay
from agui_fixture.engine.journal import Play, Routed, Run, Stopped
from agui_fixture.protocol import copilotkit, sse
from agui_fixture.protocol.events import Event
from agui_fixture.protocol.request import RunInput, is_side_run
from agui_fixture.server import channel, stream, thread_routes
from agui_fixture.server.asgi import JSON, SSE, Reply, respond
from agui_fixture.server.service import Service

# A stream does not announce each of its events, since that would wake every long poll.
FOLLOW_SECONDS = 0.02


class Asked(NamedTuple):
    route: copilotkit.Route
    trial_id: str | None
    loaded: LoadedCase | None
    body: RunInput
    raw: bytes


async def answer(service: Service, asked: Asked, scope: Scope, receive: Receive, send: Send) -> None:
    if scripted := _record(service, asked):
        await respond(send, *stream.scripted_reply(scripted))
    elif asked.route.name != "connect":
        await respond(send, *_reply(service, asked, scope))
    elif _is_on_channel(service, asked):
        await respond(send, *channel.connect(service, _plays(service, asked), asked.body, scope))
    else:
        chunks = (chunk for play in _plays(service, asked) for chunk in replay.history(play, asked.body))
        following = _following(service, asked.trial_id, chunks)
        await EventSourceResponse(following, headers={"Cache-Control": "no-cache"}, ping=0)(scope, receive, send)


def _plays(service: Service, asked: Asked) -> list[Play]:
    return [play for play in service.plays(asked.trial_id) if play.of(Run) or play.loaded is asked.loaded]


def _is_on_channel(service: Service, asked: Asked) -> bool:
    return service.transport(asked.trial_id, asked.loaded) == "intelligence"


def check_agent(service: Service, trial_id: str | None, agent: str) -> None:
    """An app's runtime may make its agents for each request, so a trial with the app's `/info` takes any name."""
    if agent not in service.options.agents and service.own_info(trial_id) is None:
        copilotkit.check_agent(agent, list(service.info(trial_id)["agents"]))


def _record(service: Service, asked: Asked) -> Http | None:
    """Notes the request, and gives the answer that the case scripts for it."""
    if asked.loaded is None:
        return None
    case, route = asked.loaded.case, asked.route.name
    scripted = next((http for name, http in case.routes.items() if name == route), None)
    # Only a case that asks about a route records it, so that loading a page makes no trial.
    if scripted or route in case.needs or (route == "connect" and (case.connect or route in case.expect.requests)):
        trial = service.trial(asked.trial_id or "default")
        trial.play(asked.loaded).add(Routed(route, monotonic(), asked.body.get("threadId")))
        service.store.grow(trial, 100)
        service.changed(trial.id)
    return scripted


def _reply(service: Service, asked: Asked, scope: Scope) -> Reply:
    route, trial_id, loaded, body, raw = asked
    match route.name:
        case "info" if _is_on_channel(service, asked):
            return 200, [JSON], to_json(copilotkit.on_channel(service.info(trial_id), channel.url(scope)))
        case "info":
            return 200, [JSON], to_json(service.info(trial_id))
        case "threads":
            return thread_routes.answer(service, route, trial_id, raw)
        case "stop":
            return 200, [JSON], copilotkit.stop_reply(stop(service, trial_id, route.thread, body.get("runId")))
        case "preview" if loaded:
            return 200, SSE, replay.preview(loaded, trial_id or "preview")
    events = copilotkit.plain_run(body, None if route.name == "suggest" or is_side_run(body) else _menu(service))
    on_channel = route.name == "run" and route.agent is not None and _is_on_channel(service, asked)
    return plain_reply(service, trial_id, events, on_channel, scope)


def plain_reply(service: Service, trial_id: str | None, events: list[Event], on_channel: bool, scope: Scope) -> Reply:
    """The answer to a run that belongs to no case."""
    return channel.plain_run(service, trial_id, events, scope) if on_channel else (200, SSE, sse.encode(events))


def _menu(service: Service) -> str:
    cases = "\n".join(f"- `{id}`: {service.catalogue.get(id).case.description}" for id in service.catalogue.ids)
    return f"Send the name of a case to play it.\n\n{cases}"


async def _following(service: Service, trial_id: str | None, chunks: Iterator[bytes | None]) -> AsyncIterator[bytes]:
    with service.waiter(trial_id or "default") as waiter:
        for chunk in chunks:
            if chunk is not None:
                yield chunk
            elif service.closing:
                return
            else:
                await waiter.sleep(monotonic() + FOLLOW_SECONDS)


def stop(service: Service, trial_id: str | None, thread: str | None, run_id: str | None) -> bool:
    """The client keeps reading after Stop, so the server has to end the stream."""
    stopped = False
    for played in service.plays(trial_id):
        for run in played.open_runs():
            if run.thread == thread and run_id in (None, run.id) and not played.is_stopped(run):
                played.add(Stopped(run.turn))
                service.changed(played.trial_id)
                stopped = True
    return stopped
