"""Words for each step of a film. They name tools and buttons and quote scripted replies, but no prompt or payload."""

from collections.abc import Iterable
from typing import Any

from agui_fixture.cases.values import SLOT
from agui_fixture.engine.journal import Play, Run, Sent
from agui_fixture.engine.laws.quoting import quote
from agui_fixture.engine.timeline import Timeline
from agui_fixture.model.findings import At
from agui_fixture.model.frames import Frame

_WORDS = {
    "PAGE_LOAD": "The page loads",
    "REQUEST": "The app calls the agent",
    "HTTP_ERROR": "The agent answers with HTTP {status}",
    "CONNECTION_BROKEN": "The connection breaks",
    "CONNECTION_CLOSED": "The stream ends unfinished",
    "USER_SEND": "The user sends a message",
    "USER_RETRY": "The user retries",
    "USER_APPROVE": "The user approves",
    "USER_REJECT": "The user rejects",
    "USER_STOP": "The user stops the run",
    "USER_RELOAD": "The user reloads the page",
    "USER_NEW_THREAD": "The user starts a new chat",
    "USER_RELEASE": "The held stream goes on",
    "USER_DRAFT": "The user types, and does not send",
    "USER_CLICK": "The user clicks",
    "USER_FILL": "The user fills in a field",
    "USER_PRESS": "The user presses a key",
    "RUN_STARTED": "The run starts",
    "RUN_FINISHED": "The run finishes",
    "RUN_ERROR": "The run fails",
    "STEP_STARTED": "A step starts",
    "STEP_FINISHED": "A step finishes",
    "TEXT_MESSAGE_START": "A reply starts",
    "TEXT_MESSAGE_CONTENT": "The reply reads {text}",
    "TEXT_MESSAGE_CHUNK": "The reply reads {text}",
    "TEXT_MESSAGE_END": "The reply ends",
    "TOOL_CALL_START": "The agent calls {tool}",
    "TOOL_CALL_ARGS": "Arguments for {tool} arrive",
    "TOOL_CALL_CHUNK": "A piece of the call to {tool} arrives",
    "TOOL_CALL_END": "The call to {tool} is complete",
    "TOOL_CALL_RESULT": "The result of {tool} arrives",
    "STATE_SNAPSHOT": "The state is replaced",
    "STATE_DELTA": "The state is patched",
    "MESSAGES_SNAPSHOT": "The messages are replaced",
    "CUSTOM": "A custom event arrives",
}
_FAMILIES = {
    "REASONING": "The agent reasons",
    "THINKING": "The agent reasons",
    "ACTIVITY": "An activity changes",
    "SUBAGENT": "A subagent reports",
}
_CARRIED = {
    "tool_started": "the tool is running",
    "tool_failed": "the tool failed",
    "tool_completed": "the tool succeeded",
    "approval_required": "approval is needed",
}
# A quotation shows less than this, so a longer reply need not be put together.
_TEXT_KEPT = 400
Key = tuple[int, int, str]


def key_of(at: At) -> Key:
    return at["turn"], at["index"], at["type"]


class Captions:
    def __init__(self, play: Play, timeline: Timeline, frames: Iterable[Frame]) -> None:
        self._runs = {run.turn: run for run in play.of(Run)}
        self._carried = {key_of(emitted.at): emitted for emitted in timeline.emitted}
        self._pressed = {key_of(frame.at): frame.pressed for frame in frames if frame.pressed}
        self._tools: dict[tuple[int, int], str] = {}
        self._texts: dict[tuple[int, int], str] = {}
        self._read(play.of(Sent))

    def _read(self, sends: Iterable[Sent]) -> None:
        """The events are read with their slots unfilled, since a slot may stand for a prompt or a payload."""
        names: dict[str, str] = {}
        replies: dict[str, str] = {}
        call = reply = ""
        for sent in sends:
            for index, emit in enumerate(sent.send.events, sent.first):
                event: dict[str, Any] = emit.event if isinstance(emit.event, dict) else {}
                kind = str(event.get("type"))
                if kind.startswith("TOOL_CALL"):
                    call = str(event.get("toolCallId", call))
                    if name := event.get("toolCallName"):
                        names[call] = f"`{SLOT.sub('…', str(name))[:60]}`"
                    self._tools[sent.run.turn, index] = names.get(call, "")
                elif kind.startswith("TEXT_MESSAGE"):
                    reply = str(event.get("messageId", reply))
                    before = "" if kind == "TEXT_MESSAGE_START" else replies.get(reply, "")
                    text = before + SLOT.sub("…", str(event.get("delta", ""))) if len(before) < _TEXT_KEPT else before
                    self._texts[sent.run.turn, index] = replies[reply] = text

    def of(self, at: At) -> str:
        kind, key = at["type"], key_of(at)
        words = _WORDS.get(kind) or _FAMILIES.get(kind.partition("_")[0], "An event arrives")
        if "{" in words:
            words = words.format(**self._values(at))
        if pressed := self._pressed.get(key):
            return f"The user presses {quote(pressed)}"
        if (carried := self._carried.get(key)) and carried.fact.kind in _CARRIED:
            late = f", late from attempt {carried.fact.attempt}" if carried.late else ""
            return f"{words}: {_CARRIED[carried.fact.kind]}{late}"
        return words

    def _values(self, at: At) -> dict[str, object]:
        place, run = (at["turn"], at["index"]), self._runs.get(at["turn"])
        if at["type"] == "HTTP_ERROR":
            return {"status": run.track.source.http.status if run and run.track.source.http else "error"}
        if at["type"].startswith("TOOL_CALL"):
            return {"tool": self._tools.get(place) or "a tool"}
        text = self._texts.get(place, "")
        # A recorded reply may repeat what the user asked.
        return {"text": quote(" ".join((text.replace(run.prompt, "…") if run and run.prompt else text).split()))}
