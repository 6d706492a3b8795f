"""Works out what the user did, and what a correct frontend shows, from the captured streams."""

from dataclasses import dataclass, field
from typing import Any, cast

from agui_fixture.importers.capture import Exchange, items, json_or_text
from agui_fixture.protocol import request as requests
from agui_fixture.protocol.consent import answer_of, is_decision
from agui_fixture.protocol.events import TERMINAL, type_of
from agui_fixture.protocol.request import RunInput, at
from agui_fixture.protocol.review import Review
from agui_fixture.protocol.rules import answered_calls, is_valid

_SETTLED = ["completed", "idle", "error", "stopped"]
_END = {"type": "RUN_ERROR", "message": "The stream ends here"}


@dataclass
class ProposedTurn:
    when: dict[str, Any]
    marks: dict[int, str] = field(default_factory=dict)  # The trace kind that a frame carries.


class Proposal:
    def __init__(self, exchanges: list[Exchange]) -> None:
        self.turns: list[ProposedTurn] = []
        self.user: list[str] = []
        self.attempts: list[list[ProposedTurn]] = []
        self.status: list[str] = []
        self.notes: list[str] = []
        self._calls: set[str] = set()  # This attempt's calls that have no result.
        self._answered: set[str] = set()
        self._asked = False
        self._outcome = ""
        self._before: RunInput | None = None
        review = Review()
        for exchange in exchanges:
            self.turns.append(ProposedTurn({**self._request(exchange), **exchange.when}))
            self.attempts[-1].append(self.turns[-1])
            self._stream(exchange, self.turns[-1])
            noted = review.notes((frame.value for frame in exchange.frames), at(exchange.request, "messages"))
            self.notes += [f"turn {len(self.turns)}, {note}" for note in noted]

    def _request(self, exchange: Exchange) -> dict[str, str]:
        body = _readable(None if exchange.request_unsure else exchange.request)
        kind, answer = self._kind(body, exchange) if self.turns else ("message", None)
        if answer:
            self.user.append("approve" if answer in ("approved", "unclear") else "reject")
        elif kind == "message":
            self.user += self._actions(body) if self.turns else ["send"]
            self.attempts.append([])
            self._calls, self._outcome = set(), ""
        self._before = body
        if not self.turns:
            return {}
        clear = answer not in (None, "unclear")
        return {
            "kind": kind,
            **({"answer": "approved" if answer == "approved" else "rejected"} if body and clear else {}),
        }

    def _kind(self, body: RunInput | None, exchange: Exchange) -> tuple[str, str | None]:
        """As the player tells them apart. Without the request, by how the run before it ended."""
        if body is None:
            if self._asked:
                return "resume", "approved"
            waiting = self._calls and "awaiting_approval" in self.status
            return exchange.when.get("kind", "tool-result" if waiting else "message"), None
        if requests.is_resume(body):
            return "resume", answer_of(body, None)
        results = [
            item for item in requests.trailing_results(body) if str(item.get("toolCallId")) not in self._answered
        ]
        if not results:
            return "message", None
        self._calls -= {str(result.get("toolCallId")) for result in results}
        text = requests.text_of(results[0])
        return "tool-result", answer_of(body, text) if is_decision(text) else None

    def _actions(self, body: RunInput | None) -> list[str]:
        failed = self.status[:1] == ["error"]
        if body is None or self._before is None:
            return ["retry" if failed else "send"]
        if body.get("threadId") != self._before.get("threadId"):
            return ["new-thread", "send"]
        old, new = (next(requests.user_messages(each), {}) for each in (self._before, body))
        same = old.get("id") == new.get("id") if not failed else old.get("content") == new.get("content")
        return ["retry" if same and (failed or old) else "send"]

    def _stream(self, exchange: Exchange, turn: ProposedTurn) -> None:
        frames = exchange.frames
        # A plain delta is as legal as one just before it in the same part.
        indexes = [n for n, frame in enumerate(frames) if not (n and frame.part and frame.part == frames[n - 1].part)]
        events = [frames[index].value for index in indexes]
        ended = next((type for type in map(type_of, reversed(events)) if type in (*TERMINAL, "RUN_STARTED")), "")
        legal = is_valid([*events, *([] if ended in TERMINAL else [_END])])
        readable = legal and not (exchange.crlf or "repeat" in exchange.socket.values())
        self._asked = started = False
        last: dict[str, Any] = {}
        for index, event in zip(indexes, events, strict=True):
            if not (type := type_of(event)):
                continue
            if type == "RUN_STARTED" and not started:
                started = True
                if isinstance(event.get("metadata", {}), dict):
                    turn.marks[index] = "request_received"
            last = event if type in TERMINAL else last
            # A client stops at an illegal event, so what such a stream carries may never be seen.
            if (kind := self._mark(type, event)) and readable and isinstance(event.get("metadata", {}), dict):
                turn.marks[index] = kind
        if exchange.crlf:
            self.notes.append(f"turn {len(self.turns)} ends its lines in CRLF, which `@ag-ui/client` cannot read.")
        if exchange.refusal or (exchange.dropped and ended not in TERMINAL):
            self.status = ["error"]
        elif not legal or "repeat" in exchange.socket.values():
            self.status = ["error", "stopped", "idle", "completed"]
        elif exchange.crlf:
            self.status = _SETTLED
        elif ended not in TERMINAL:
            self.status = _SETTLED if exchange.abandoned else ["error", "stopped"]
        else:
            self.status = self._final_status(last, exchange.dropped)

    def _mark(self, type: str, event: dict[str, Any]) -> str | None:
        call = str(event.get("toolCallId"))
        if type in ("TOOL_CALL_START", "TOOL_CALL_CHUNK") and "toolCallId" in event:
            self._calls.add(call)
        elif type == "MESSAGES_SNAPSHOT":
            self._answered |= answered_calls([event])
            self._calls -= self._answered
        elif type == "TOOL_CALL_RESULT":
            self._answered.add(call)
            if call in self._calls:
                self._calls.remove(call)
                self._outcome = "tool_failed" if _is_failure(event.get("content")) else "tool_completed"
                return self._outcome
        elif type == "RUN_ERROR" and self._calls:
            self._calls.clear()
            return "tool_failed"
        elif not self._asked and (
            (type == "RUN_FINISHED" and at(event, "outcome", "type") == "interrupt")
            or (type == "CUSTOM" and event.get("name") == "on_interrupt")
        ):
            self._asked = True
            return "approval_required"
        return None

    def _final_status(self, last: dict[str, Any], dropped: bool) -> list[str]:
        if last["type"] == "RUN_ERROR":
            return ["error"]
        if self._asked:
            return ["awaiting_approval"]
        if self._calls:
            return [*_SETTLED, "awaiting_approval"]
        if dropped or self._outcome == "tool_failed":
            return ["error", "completed", "idle"]  # AG-UI has no error flag on a result.
        if at(last, "outcome", "type") == "cancelled":
            return ["stopped", "idle"]
        return ["completed"] if self._outcome else ["completed", "idle"]


def _is_failure(content: Any) -> bool:
    value = json_or_text(content) if isinstance(content, str) else None
    return bool(at(value, "error") or at(value, "isError") or at(value, "status") in ("error", "failed"))


def _readable(request: dict[str, Any] | None) -> RunInput | None:
    if request is None:
        return None
    lists = {
        key: [item for item in items(request.get(key)) if isinstance(item, dict)] for key in ("messages", "resume")
    }
    return cast(RunInput, {**request, **lists})
