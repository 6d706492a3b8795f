"""CopilotKit's runtime routes, so that `runtimeUrl` can point straight at the fixture."""

import re
from collections.abc import Iterable
from typing import Any

from pydantic_core import to_json

from agui_fixture.errors import FixtureError, not_found, suggest
from agui_fixture.protocol import sse
from agui_fixture.protocol.request import RunInput

_REST = re.compile(r"/agent/(?P<agent>[^/]+)/(?:(?P<route>run|connect|suggest)|stop/(?P<thread>.+))", re.DOTALL)
_SINGLE = {"info": "info", **{f"agent/{route}": route for route in ("run", "connect", "stop", "suggest")}}

NO_THREADS = to_json({"threads": [], "nextCursor": None})


def rest_route(method: str, path: str) -> tuple[str, str | None, str | None]:
    """The route, agent and thread that a path below the runtime URL names."""
    if path == "/threads" or path.startswith("/threads/"):
        return "threads", None, None
    match = _REST.fullmatch(path)
    if not match and path != "/info":
        raise not_found(
            "Route", "Below a case there are /info, /threads and /agent/<id>/run, connect, stop and suggest."
        )
    if method != (wanted := "POST" if match else "GET"):
        raise wrong_method(wanted)
    return (match["route"] or "stop", match["agent"], match["thread"]) if match else ("info", None, None)


def single_route(method: str, params: dict[str, Any]) -> tuple[str, str | None, str | None]:
    """The same, from the envelope of the single-route transport."""
    if method not in _SINGLE:
        raise FixtureError(f"method: should be one of {', '.join(_SINGLE)}", status=400, title="Invalid request")
    agent, thread = params.get("agentId"), params.get("threadId")
    return _SINGLE[method], None if agent is None else str(agent), None if thread is None else str(thread)


def wrong_method(allowed: str) -> FixtureError:
    return FixtureError(f"This route takes {allowed}.", status=405, title="Method not allowed")


def check_agent(agent: str, agents: list[str]) -> None:
    if agent not in agents:
        raise not_found("Agent", f"There is no agent {agent!r:.120}. {suggest(agent, agents)} Add one with --agent.")


def info(agents: Iterable[str]) -> bytes:
    return to_json(
        {
            "version": "fixture",
            "mode": "sse",
            "agents": {agent: {"description": ""} for agent in agents},
            "suggestions": True,  # Without it, suggestions come as runs.
            "telemetryDisabled": True,
            "threadEndpoints": {"list": True, "inspect": False, "mutations": False, "realtimeMetadata": False},
        }
    )


def plain_run(body: RunInput, text: str | None = None) -> bytes:
    """A run that belongs to no case."""
    ids = {"threadId": body.get("threadId") or "default", "runId": body.get("runId") or "run-1"}
    events: list[dict[str, str]] = [{"type": "RUN_STARTED", **ids}, {"type": "RUN_FINISHED", **ids}]
    if text:
        events.insert(1, {"type": "TEXT_MESSAGE_CHUNK", "messageId": f"{ids['runId']}-reply", "delta": text})
    return sse.encode(events)


def stop_reply(stopped: bool) -> bytes:
    if not stopped:
        return to_json({"stopped": False, "message": "No such run is active on this thread."})
    return to_json(
        {"stopped": True, "interrupt": {"type": "RUN_ERROR", "message": "Run stopped by user", "code": "STOPPED"}}
    )
