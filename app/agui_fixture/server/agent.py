"""The agent endpoint. It is plain ASGI, because a FastAPI route would halve its speed."""

import re
from collections.abc import Mapping
from time import monotonic
from typing import Any

from pydantic import TypeAdapter, ValidationError
from starlette.types import Receive, Scope, Send

from agui_fixture import limits
from agui_fixture.catalogue import AUTO
from agui_fixture.core import player, replay
from agui_fixture.core.journal import Play
from agui_fixture.core.request import RunInput, is_suggestion, text_of, user_messages
from agui_fixture.server import copilotkit, stream
from agui_fixture.server.asgi import JSON, SSE, Headers, invalid, read_body, respond
from agui_fixture.server.service import RUN_BYTES, Service

PREFIX = "/agent-ui-debug-fixture"
PATH = re.compile(rf"(?:/trials/(.+?))?{PREFIX}/([^/]+)(/.*)?", re.DOTALL)
_WORD = re.compile(r"[\w.-]+")


class _Posted(RunInput, total=False):
    """A RunAgentInput, or CopilotKit's single-route envelope around one."""

    method: str
    params: dict[str, Any] | None
    body: RunInput | None


_parse = TypeAdapter(_Posted).validator.validate_json


class AgentEndpoint:
    def __init__(self, service: Service) -> None:
        self.service = service

    async def __call__(
        self,
        path: re.Match[str],
        headers: Mapping[bytes, bytes],
        cors: Headers,
        scope: Scope,
        receive: Receive,
        send: Send,
    ) -> None:
        service, method = self.service, scope["method"]
        trial_id, case_id, below = path.groups()
        route, agent, thread = copilotkit.rest_route(method, below) if below else ("run", None, None)
        body: RunInput = {}
        if method == "POST" and route != "threads":
            raw = await read_body(receive, limits.RUN_BODY_BYTES)
            try:
                posted: _Posted = _parse(raw if raw and not raw.isspace() else b"{}")
            except ValidationError as error:
                raise invalid(error, 400) from None
            body = posted
            if "method" in posted and agent is None:
                route, agent, thread = copilotkit.single_route(posted["method"], posted.get("params") or {})
                body = posted.get("body") or RunInput()
        elif route == "run":
            if method != "GET":
                raise copilotkit.wrong_method("GET or POST")
            route = "preview"

        if not trial_id:
            trial_id = _text(headers.get(b"x-fixture-trial")) or thread or body.get("threadId")
        if case_id == AUTO:
            case_id = _text(headers.get(b"x-fixture-case")) or self._named_case(trial_id, body)
        loaded = service.case(trial_id or "default", case_id) if case_id else None
        if agent is not None:
            copilotkit.check_agent(agent, service.settings.agents)

        if route != "run" or loaded is None or is_suggestion(body):
            status, own_headers, reply = self._other_route(route, trial_id, case_id, thread, body)
            await respond(send, status, own_headers + cors, reply)
            return
        trial = service.trial(trial_id or "default")
        play = trial.play(loaded)
        try:
            run = player.begin(trial, play, loaded.script(service.pace > 0), body)
        finally:
            play.row = None
            service.changed(trial.id)
        held = RUN_BYTES + 8 * len(run.track.ops) + len(run.prompt) + sum(map(len, run.values.values()))
        service.store.grow(trial, held, trial.used_at)
        await stream.answer(service, trial, play, run, cors, scope, receive, send)

    def _named_case(self, trial_id: str | None, body: RunInput) -> str | None:
        """The case that the user named last, or else the one that this thread is in."""
        trial = self.service.store.trials.get(trial_id or "default")
        own = trial.setup.cases if trial and trial.setup else {}
        ids = {id.lower(): id for id in [*self.service.catalogue.ids, *own]}
        for message in user_messages(body):
            for word in _WORD.findall(text_of(message)[:2000].lower()):
                if id := ids.get(word.rstrip(".-")):
                    return id
        plays = [play for play in self._plays(trial_id) if play.runs and play.runs[-1].thread == body.get("threadId")]
        return plays[-1].loaded.id if plays else None

    def _plays(self, trial_id: str | None) -> list[Play]:
        trial = self.service.store.trials.get(trial_id or "default")
        return list(trial.plays.values()) if trial else []

    def _other_route(
        self, route: str, trial_id: str | None, case_id: str | None, thread: str | None, body: RunInput
    ) -> tuple[int, Headers, bytes]:
        """Answers a request that is never an attempt."""
        service = self.service
        loaded = service.case(trial_id or "default", case_id) if case_id else None
        if loaded:
            case = loaded.case
            scripted = next((http for name, http in case.routes.items() if name == route), None)
            # Only a case that asks about a route records it, so that loading a page makes no trial.
            asked = route in case.needs or (route == "connect" and (case.connect or route in case.expect.requests))
            if scripted or asked:
                trial = service.trial(trial_id or "default")
                trial.play(loaded).count_route(route)
                trial.play(loaded).touch(monotonic())
                service.changed(trial.id)
            if scripted:
                return stream.scripted_reply(scripted)
        match route:
            case "info":
                return 200, [JSON], copilotkit.info(service.settings.agents)
            case "threads":
                return 200, [JSON], copilotkit.NO_THREADS
            case "stop":
                reply = copilotkit.stop(self._plays(trial_id), thread, body.get("runId"))
                service.changed(trial_id or "default")
                return 200, [JSON], reply
            case "connect":
                plays = [play for play in self._plays(trial_id) if play.runs or play.loaded is loaded]
                return 200, SSE, b"".join(replay.history(play, body) for play in plays)
            case "preview" if loaded:
                return 200, SSE, replay.preview(loaded, trial_id or "preview")
        if route == "suggest" or is_suggestion(body):
            return 200, SSE, copilotkit.plain_run(body)
        cases = "\n".join(f"- `{id}`: {service.catalogue.get(id).case.description}" for id in service.catalogue.ids)
        return 200, SSE, copilotkit.plain_run(body, f"Send the name of a case to play it.\n\n{cases}")


def _text(header: bytes | None) -> str | None:
    return header.decode(errors="replace") if header else None
