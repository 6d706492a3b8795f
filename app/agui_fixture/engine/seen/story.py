"""What the streams of one play said: their messages, calls and failures."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pydantic_core import from_json

from agui_fixture.engine.intake import LAST_WORD
from agui_fixture.engine.journal import Play, Run
from agui_fixture.engine.timeline import Timeline
from agui_fixture.model.findings import At
from agui_fixture.protocol.events import type_of
from agui_fixture.protocol.rules import first_problem

# The fixture tool's state holds these, and an app's own labels may use the same words.
_PHASES = ("running", "failed", "completed", "error", "stopped")


@dataclass
class SpokenMessage:
    id: str
    pieces: list[tuple[At, str]] = field(default_factory=list)
    replaced: bool = False  # A snapshot left it out, or a later message took its id.

    @property
    def text(self) -> str:
        return "".join(delta for _, delta in self.pieces)


@dataclass
class ToolCall:
    name: str
    start: At
    args: str = ""
    end: At | None = None
    result: At | None = None
    failure: At | None = None  # Where the stream said that it failed.
    dropped: bool = False  # A snapshot left its result out.

    @property
    def values(self) -> list[str]:
        return list(strings_in(_parsed(self.args)))


class Failure(NamedTuple):
    at: At
    words: list[str]  # What the stream said about it.
    of_tool: bool
    late: bool = False
    of_runtime: bool = False  # The runtime gave up on a stream that broke the protocol or stopped short.


class Story:
    def __init__(self, play: Play, timeline: Timeline) -> None:
        self.messages: list[SpokenMessage] = []
        self.calls: dict[str, ToolCall] = {}
        self.failures: list[Failure] = []
        self.said = {run.prompt for run in play.of(Run)}
        self.asks = [emitted.at for emitted in timeline.emitted if emitted.fact.kind == "approval_required"]
        self._attempts = {run.turn: run.attempt for run in play.of(Run)}
        self._open: dict[str, SpokenMessage] = {}
        self._latest = ""
        streams: dict[int, list[Any]] = {}
        for at, event in timeline.events():
            streams.setdefault(at["turn"], []).append(event)
            if isinstance(event, dict):
                self._take(at, type_of(event), event)
        # Where a client refuses an event, it gives up on the rest of the stream.
        problems = {turn: first_problem(events) for turn, events in streams.items()}
        self.illegal = [At(turn=turn, index=found[0], type="") for turn, found in problems.items() if found]
        for run in play.of(Run):
            if run.track.wire and run.track.wire.newline == "crlf":  # The AG-UI client cannot read these line ends.
                self.illegal.append(At(turn=run.turn, index=0, type=""))
            end, http = timeline.end(run.turn), run.track.source.http
            bounds = [kind for kind in map(type_of, streams.get(run.turn, ())) if kind.startswith("RUN_")]
            # Stray events after a run's end do not make it unfinished.
            unfinished = end["type"] == "CONNECTION_CLOSED" and bounds[-1:] in ([], ["RUN_STARTED"])
            if unfinished or end["type"] in ("CONNECTION_BROKEN", "HTTP_ERROR"):
                self.failures.append(Failure(end, list(strings_in(http and http.body)), of_tool=False))
        self.failures.sort(key=lambda failure: (failure.at["turn"], failure.at["index"]))
        self.said.update(text for call in self.calls.values() for text in (call.name, *call.values))

    def _take(self, at: At, kind: str, event: dict[str, Any]) -> None:
        delta = event["delta"] if isinstance(event.get("delta"), str) else ""
        if kind in ("TEXT_MESSAGE_START", "TEXT_MESSAGE_CONTENT", "TEXT_MESSAGE_CHUNK"):
            self._text(at, kind, str(event.get("messageId", self._latest)), delta)
        elif kind in ("TOOL_CALL_START", "TOOL_CALL_ARGS", "TOOL_CALL_CHUNK", "TOOL_CALL_END"):
            id = self._latest = str(event.get("toolCallId", self._latest))
            call = self.calls.setdefault(id, ToolCall(str(event.get("toolCallName")), at))
            call.args += "" if call.end and kind != "TOOL_CALL_CHUNK" else delta
            call.end = at if kind in ("TOOL_CALL_END", "TOOL_CALL_CHUNK") else call.end
        elif kind == "TOOL_CALL_RESULT":
            self._result(at, event)
        elif kind == "MESSAGES_SNAPSHOT" and isinstance(event.get("messages"), list):
            self._snapshot(at, [message for message in event["messages"] if isinstance(message, dict)])
        elif kind == "RUN_ERROR":
            self.failures.append(
                Failure(at, [str(event.get("message"))], False, of_runtime=event.get("code") == "INCOMPLETE_STREAM")
            )
        elif "REASONING" in kind and delta:
            self._open.setdefault("", SpokenMessage("")).pieces.append((at, delta))
        else:
            self.said.update(strings_in([value for key, value in event.items() if key not in ("type", "metadata")]))

    def _text(self, at: At, kind: str, id: str, delta: str) -> None:
        message, self._latest = self._open.get(id), id
        if message is None or kind == "TEXT_MESSAGE_START":
            if message:
                message.replaced = True
            message = self._open[id] = SpokenMessage(id)
            self.messages.append(message)
        if delta:
            message.pieces.append((at, delta))

    def _result(self, at: At, message: dict[str, Any]) -> None:
        call, content = self.calls.get(str(message.get("toolCallId"))), _parsed(message.get("content"))
        failed = message.get("error") or (
            isinstance(content, dict) and (content.get("error") or content.get("status") == "error")
        )
        self.said.update(strings_in(content))
        if call and "content" in message:
            call.result, call.dropped = call.result or at, False
        if call and failed and not call.failure:
            call.failure, late = at, self._attempts[call.start["turn"]] < self._attempts[at["turn"]]
            self.failures.append(Failure(at, list(strings_in([message.get("error"), content])), True, late))

    def _snapshot(self, at: At, messages: list[dict[str, Any]]) -> None:
        texts = {str(message.get("content")) for message in messages}
        self.said.update(texts)
        for message in self.messages:
            message.replaced |= message.text not in texts
        for call in self.calls.values():
            call.dropped = True
        for result in messages:
            if result.get("role") == "tool":
                self._result(at, result)

    def spoken(self) -> list[str]:
        """The whole text of each message, and of the reasoning."""
        return [*(message.text for message in [*self.messages, self._open.get("", SpokenMessage(""))]), LAST_WORD]

    @property
    def last_thought(self) -> At | None:
        return next((at for at, _ in reversed(self._open.get("", SpokenMessage("")).pieces)), None)

    def is_legal(self, turn: int) -> bool:
        return all(at["turn"] != turn for at in self.illegal)


def _parsed(text: Any) -> Any:
    try:
        return from_json(text, allow_partial="trailing-strings") if isinstance(text, str) and text[:1] in "{[" else text
    except ValueError:
        return text


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from strings_in(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from strings_in(item)
    elif isinstance(value, str) and value not in _PHASES:
        yield value
