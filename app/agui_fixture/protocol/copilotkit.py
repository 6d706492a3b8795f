"""CopilotKit's runtime routes, so that `runtimeUrl` can point straight at the fixture."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, NamedTuple
from urllib.parse import unquote

from pydantic import AfterValidator
from pydantic_core import to_json

from agui_fixture.errors import FixtureError, not_found, suggest
from agui_fixture.protocol.request import RunInput, at, in_camel_case, is_side_run, proxied_mcp

_REST = re.compile(r"/agent/(?P<agent>[^/]+)/(?:(?P<route>run|connect|suggest)|stop/(?P<thread>.+))", re.DOTALL)
_SINGLE = {"info": "info", **{f"agent/{route}": route for route in ("run", "connect", "stop", "suggest")}}

# These would send the page to CopilotKit's hosted platform, or to routes that only it has.
_NOT_SERVED = ("intelligence", "inspectorMetadata", "inspectorLearning")

_THREADS = re.compile(
    r"/threads(?:/(?P<all>clear|subscribe)|/(?P<thread>.+?)(?:/(?P<one>messages|events|state|archive))?)?", re.DOTALL
)
_THREAD_ACTIONS = {
    "thread": {"PATCH": "edit", "DELETE": "delete"},
    **{action: {"GET": action} for action in ("list", "messages", "events", "state")},
    **{action: {"POST": action} for action in ("archive", "clear", "subscribe")},
}


def _with_agents_by_name(document: dict[str, Any]) -> dict[str, Any]:
    agents = document.get("agents", {})
    if not isinstance(agents, dict) or not all(isinstance(agent, dict) for agent in agents.values()):
        raise ValueError("`agents` should map each name to an object, as in {default: {}}")
    return document


Info = Annotated[dict[str, Any], AfterValidator(_with_agents_by_name)]


class Route(NamedTuple):
    name: str
    agent: str | None = None
    thread: str | None = None
    action: str = ""  # What is asked of `threads`.
    query: str = ""


def rest_route(method: str, path: str, query: str = "") -> Route:
    """What a path below the runtime URL names."""
    if match := _THREADS.fullmatch(path):
        actions = _THREAD_ACTIONS[match["all"] or match["one"] or ("thread" if match["thread"] else "list")]
        if method not in actions:
            raise wrong_method(" or ".join(actions))
        return Route("threads", None, match["thread"], actions[method], query)
    match = _REST.fullmatch(path)
    if not match and path != "/info":
        raise not_found(
            "Route", "Below a case there are /info, /threads and /agent/<id>/run, connect, stop and suggest."
        )
    if method != (wanted := "POST" if match else "GET"):
        raise wrong_method(wanted)
    return Route(match["route"] or "stop", match["agent"], match["thread"]) if match else Route("info")


def single_route(method: str, params: dict[str, Any]) -> Route:
    """The same, from the envelope of the single-route transport."""
    if method == "resource/request":
        path, _, query = str(params.get("path")).partition("?")
        if not _THREADS.fullmatch(path):
            raise not_found("Route", "Of CopilotKit's resources, there is only /threads.")
        return rest_route(str(params.get("httpMethod")).upper(), unquote(path), query)
    if method not in _SINGLE:
        names = ", ".join([*_SINGLE, "resource/request"])
        raise FixtureError(f"method: should be one of {names}", status=400, title="Invalid request")
    agent, thread = params.get("agentId"), params.get("threadId")
    return Route(_SINGLE[method], None if agent is None else str(agent), None if thread is None else str(thread))


def route_of(path: str, body: Any) -> tuple[str, Any]:
    """What a captured POST is (`run`, `stop` or `other`), and a run's input if it has one."""
    route, body = _unwrapped(path, body)
    if route == "stop":
        return "stop", None
    body = in_camel_case(body)
    is_input = isinstance(body, dict) and "messages" in body and ("threadId" in body or "runId" in body)
    if route != "run" or (is_input and is_side_run(body)):
        return "other", None
    return "run", body if is_input else None


def _unwrapped(path: str, body: Any) -> tuple[str, Any]:
    """The runtime's URL is not known, so what is not CopilotKit's counts as an agent's run."""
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


def info(agents: Iterable[str], own: Info) -> Info:
    """The `/info` document, with the agents and features of an app's `own` one."""
    kept = {name: value for name, value in own.items() if name not in _NOT_SERVED}
    if isinstance(single := own.get("singleRoute"), dict):
        kept["singleRoute"] = single | {"threadEndpoints": _thread_endpoints(single)}
    return {
        "version": "fixture",
        "suggestions": True,  # Without it, suggestions come as runs.
        **kept,
        "mode": "sse",
        "agents": {agent: {"description": ""} for agent in agents} | own.get("agents", {}),
        "threadEndpoints": _thread_endpoints(own),
        "telemetryDisabled": True,
    }


def on_channel(document: Info, socket_url: str) -> Info:
    return {**document, "mode": "intelligence", "intelligence": {"wsUrl": socket_url}}


def _thread_endpoints(own: Info) -> dict[str, Any]:
    """With `realtimeMetadata`, the client would open a WebSocket for changes to threads."""
    given = own["threadEndpoints"] if isinstance(own.get("threadEndpoints"), dict) else {}
    return {"list": True, "inspect": True, "mutations": False, **given, "realtimeMetadata": False}


def edits_threads(document: Info) -> bool:
    return any(at(holder, "threadEndpoints", "mutations") for holder in (document, document.get("singleRoute")))


def plain_run(body: RunInput, text: str | None = None) -> list[dict[str, Any]]:
    """A run that belongs to no case."""
    ids = {"threadId": body.get("threadId") or "default", "runId": body.get("runId") or "run-1"}
    events: list[dict[str, Any]] = [{"type": "RUN_STARTED", **ids}, {"type": "RUN_FINISHED", **ids}]
    if proxied := proxied_mcp(body):
        # This is how the runtime answers for an MCP server that it does not have.
        events[1]["result"] = {"error": f"Unknown server: {at(proxied, 'serverId') or at(proxied, 'serverHash')}"}
    if text:
        id = {"messageId": f"{ids['runId']}-reply"}
        parts = {"START": {"role": "assistant"}, "CONTENT": {"delta": text}, "END": {}}
        events[1:1] = [{"type": f"TEXT_MESSAGE_{part}", **id, **fields} for part, fields in parts.items()]
    return events


def stop_reply(stopped: bool) -> bytes:
    if not stopped:
        return to_json({"stopped": False, "message": "No such run is active on this thread."})
    return to_json(
        {"stopped": True, "interrupt": {"type": "RUN_ERROR", "message": "Run stopped by user", "code": "STOPPED"}}
    )
