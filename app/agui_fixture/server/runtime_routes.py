"""What CopilotKit asks of a runtime, beside runs."""

from time import monotonic

from agui_fixture.engine import replay
from agui_fixture.engine.journal import Routed, Run, Stopped
from agui_fixture.protocol import copilotkit
from agui_fixture.protocol.request import RunInput, is_suggestion
from agui_fixture.server import stream
from agui_fixture.server.asgi import JSON, SSE, Headers
from agui_fixture.server.service import Service


def answer(
    service: Service, route: str, trial_id: str | None, case_id: str | None, thread: str | None, body: RunInput
) -> tuple[int, Headers, bytes]:
    """Answers a request that is never an attempt."""
    loaded = service.case(trial_id or "default", case_id) if case_id else None
    if loaded:
        case = loaded.case
        scripted = next((http for name, http in case.routes.items() if name == route), None)
        # Only a case that asks about a route records it, so that loading a page makes no trial.
        if scripted or route in case.needs or (route == "connect" and (case.connect or route in case.expect.requests)):
            trial = service.trial(trial_id or "default")
            trial.play(loaded).add(Routed(route, monotonic()))
            service.store.grow(trial, 100)
            service.changed(trial.id)
        if scripted:
            return stream.scripted_reply(scripted)
    match route:
        case "info":
            return 200, [JSON], _info(service, trial_id)
        case "threads":
            return 200, [JSON], copilotkit.NO_THREADS
        case "stop":
            return 200, [JSON], copilotkit.stop_reply(_stop(service, trial_id, thread, body.get("runId")))
        case "connect":
            plays = [played for played in service.plays(trial_id) if played.of(Run) or played.loaded is loaded]
            return 200, SSE, b"".join(replay.history(played, body) for played in plays)
        case "preview" if loaded:
            return 200, SSE, replay.preview(loaded, trial_id or "preview")
    if route == "suggest" or is_suggestion(body):
        return 200, SSE, copilotkit.plain_run(body)
    cases = "\n".join(f"- `{id}`: {service.catalogue.get(id).case.description}" for id in service.catalogue.ids)
    return 200, SSE, copilotkit.plain_run(body, f"Send the name of a case to play it.\n\n{cases}")


def check_agent(service: Service, trial_id: str | None, agent: str) -> None:
    """An app's runtime may make its agents for each request, so a trial with the app's `/info` takes any name."""
    if agent not in service.options.agents and service.own_info(trial_id) is None:
        copilotkit.check_agent(agent, [*service.options.agents, *service.options.info.get("agents", ())])


def _info(service: Service, trial_id: str | None) -> bytes:
    own = service.own_info(trial_id)
    if own is None:
        return copilotkit.info(service.options.agents, service.options.info)
    return copilotkit.info(() if own.get("agents") else service.options.agents, own)


def _stop(service: Service, trial_id: str | None, thread: str | None, run_id: str | None) -> bool:
    """The client keeps reading after Stop, so the server has to end the stream."""
    stopped = False
    for played in service.plays(trial_id):
        for run in played.open_runs():
            if run.thread == thread and run_id in (None, run.id) and not played.is_stopped(run):
                played.add(Stopped(run.turn))
                service.changed(played.trial_id)
                stopped = True
    return stopped
