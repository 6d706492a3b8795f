"""CopilotKit's runtime routes, so that `runtimeUrl` can point straight at the fixture."""

import re
from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import AfterValidator
from pydantic_core import to_json

from agui_fixture.errors import FixtureError, not_found, suggest
from agui_fixture.protocol import sse
from agui_fixture.protocol.request import RunInput, at

_REST = re.compile(r"/agent/(?P<agent>[^/]+)/(?:(?P<route>run|connect|suggest)|stop/(?P<thread>.+))", re.DOTALL)
_SINGLE = {"info": "info", **{f"agent/{route}": route for route in ("run", "connect", "stop", "suggest")}}

# These would send the page to CopilotKit's hosted platform, or to routes that only it has.
_NOT_SERVED = ("intelligence", "inspectorMetadata", "inspectorLearning")

NO_THREADS = to_json({"threads": [], "nextCursor": None})


def _with_agents_by_name(document: dict[str, Any]) -> dict[str, Any]:
    agents = document.get("agents", {})
    if not isinstance(agents, dict) or not all(isinstance(agent, dict) for agent in agents.values()):
        raise ValueError("`agents` should map each name to an object, as in {default: {}}")
    return document


Info = Annotated[dict[str, Any], AfterValidator(_with_agents_by_name)]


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


def captured_route(path: str, body: Any) -> tuple[str, Any]:
    """The route and input of a POST to a runtime whose URL is not known. What is not CopilotKit's is an agent's run."""
    if isinstance(method := at(body, "method"), str):
        return _SINGLE.get(method, "other"), at(body, "body")
    parts = path.rstrip("/").split("/")
    match = _REST.fullmatch("/".join(["", *parts[-3:]])) or _REST.fullmatch("/".join(["", *parts[-4:]]))
    return (match["route"] or "stop" if match else "run"), body


def wrong_method(allowed: str) -> FixtureError:
    return FixtureError(f"This route takes {allowed}.", status=405, title="Method not allowed")


def check_agent(agent: str, agents: list[str]) -> None:
    if agent not in agents:
        raise not_found("Agent", f"There is no agent {agent!r:.120}. {suggest(agent, agents)} Add one with --agent.")


def info(agents: Iterable[str], own: Info) -> bytes:
    """The `/info` document, with the agents and features of an app's `own` one."""
    document = {
        "version": "fixture",
        "agents": {agent: {"description": ""} for agent in agents} | own.get("agents", {}),
        "suggestions": True,  # Without it, suggestions come as runs.
        "threadEndpoints": {"list": True, "inspect": False, "mutations": False},
    }
    document |= {name: value for name, value in own.items() if name != "agents" and name not in _NOT_SERVED}
    return to_json(_without_realtime(document) | {"mode": "sse", "telemetryDisabled": True})


def _without_realtime(holder: Any) -> Any:
    """The client would open a WebSocket for changes to threads."""
    if not isinstance(holder, dict):
        return holder
    changed = dict(holder)
    if isinstance(holder.get("threadEndpoints"), dict):
        changed["threadEndpoints"] = holder["threadEndpoints"] | {"realtimeMetadata": False}
    if "singleRoute" in holder:
        changed["singleRoute"] = _without_realtime(holder["singleRoute"])
    return changed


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
