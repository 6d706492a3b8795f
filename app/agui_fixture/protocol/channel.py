"""CopilotKit's Intelligence mode: a run's POST gets credentials, and its events come over a Phoenix channel."""

import json
from typing import Any, Literal, NamedTuple

from agui_fixture.protocol import sse
from agui_fixture.protocol.events import Event, type_of
from agui_fixture.protocol.request import at

Transport = Literal["sse", "intelligence"]
Fault = Literal["refuse", "refuse-join", "drop", "repeat"]

REFUSALS = ("refuse", "refuse-join")
# The client is given PATH, and opens SOCKET_PATH.
PATH = "/channel"
SOCKET_PATH = f"{PATH}/websocket"
EVENT = "ag_ui_event"
_ID = "cpki_event_id"


class SocketMessage(NamedTuple):
    join_ref: Any
    ref: Any
    topic: str
    event: str
    payload: Any

    @property
    def text(self) -> str:
        return sse.to_bytes(sse.dumps(self)).decode()

    def reply(self, refusal: str | None = None) -> "SocketMessage":
        payload = {"status": "error" if refusal else "ok", "response": {"reason": refusal} if refusal else {}}
        return self._replace(event="phx_reply", payload=payload)

    def push(self, event: str, payload: Any) -> "SocketMessage":
        """A message from the server on the channel that this one joined."""
        return SocketMessage(self.join_ref, None, self.topic, event, payload)


def message_of(value: Any) -> SocketMessage | None:
    return SocketMessage(*value) if isinstance(value, list) and len(value) == 5 else None


def parse(text: str) -> SocketMessage | None:
    try:
        message = message_of(json.loads(text))
    except (ValueError, RecursionError):
        return None
    return message if message and all(isinstance(part, str | int | None) for part in message[:4]) else None


def topic_of(thread: str) -> str:
    return f"thread:{thread}"


def credentials(url: str, token: str, thread: str, run_id: str | None) -> dict[str, Any]:
    realtime = {"clientUrl": url, "topic": topic_of(thread)}
    return {"threadId": thread, "runId": run_id, "joinToken": token, "realtime": realtime}


def token_of(answer: Any) -> str | None:
    """The token in an answer that holds credentials."""
    token = at(answer, "joinToken")
    return token if token and isinstance(token, str) else None


def id_of(event: Any) -> str | None:
    """The id by which a client says how far it has read."""
    id = at(event, "metadata", _ID)
    return id if isinstance(id, str) else None


def with_id(event: Any, id: str) -> Any:
    if not (isinstance(event, dict) and isinstance(metadata := event.get("metadata", {}), dict)):
        return event
    return {**event, "metadata": {**metadata, _ID: id}}


def as_sent_by_agent(event: Event) -> Event:
    """The event without the ids that CopilotKit's runtime adds for the channel."""
    has_ids = type_of(event) in ("RUN_STARTED", "RUN_FINISHED")
    added = ("thread_id", "run_id", *(() if has_ids else ("threadId", "runId")))
    kept = {name: value for name, value in event.items() if name not in added}
    if isinstance(kept.get("metadata"), dict):
        own = {key: value for key, value in kept.pop("metadata").items() if not key.startswith("cpki_")}
        kept.update({"metadata": own} if own else {})
    return kept
