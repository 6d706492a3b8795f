"""What `@copilotkit/runtime` passes on to the browser, whatever its agent does."""

from typing import Any, Literal

from agui_fixture.protocol import sse
from agui_fixture.protocol.events import TERMINAL, Event, RuleError
from agui_fixture.protocol.order import CALL, REASONING, TEXT, THOUGHT
from agui_fixture.protocol.rules import Reader

Cause = Literal["closed", "dropped", "unreadable"] | tuple[int, Any]

_MESSAGES = {
    "closed": "Run ended without emitting a terminal event",
    "dropped": "terminated",
    "unreadable": "Unexpected token, the data is not valid JSON",
}


class Relay:
    """The runtime for one run request. It reads its agent with `@ag-ui/client`, and repairs a run that breaks.

    The real one also adds the request to RUN_STARTED, as `input`, and words a refused event in its client's terms.
    """

    def __init__(self) -> None:
        self._reader = Reader()
        self._over = False
        # The runtime repairs only a stream's first run.
        self._run_ended = False
        self._awaited: dict[str, None] = {}  # The calls that have no result yet.
        self._calls: dict[str, None] = {}  # The calls that have no result or no END yet.

    @property
    def over(self) -> bool:
        """Nothing more will be passed on, and the runtime closes the browser's stream."""
        return self._over

    def take(self, event: Any) -> list[Event]:
        """What the browser gets for this event. Chunks are expanded, and what the client does not know is left out."""
        passed: list[Event] = []
        try:
            for read in () if self._over else self._reader.take(event):
                self._follow(read)
                passed.append(read)
        except RuleError as error:
            passed += self._repair(str(error))
        return passed

    def end(self, cause: Cause) -> list[Event]:
        """What the browser gets when the agent's stream ends. A tuple is an HTTP status and a body."""
        if isinstance(cause, str):
            return self._repair(_MESSAGES[cause])
        status, body = cause
        if status in range(200, 300):
            return self.end("closed")
        return self._repair(f"HTTP {status}: {body if isinstance(body, str) else sse.dumps(body)}")

    def _follow(self, event: Event) -> None:
        type, id = event["type"], event.get("toolCallId", "")
        if type in TERMINAL:
            self._run_ended = True
        elif type == CALL.start and id and id not in self._calls:
            self._calls[id] = self._awaited[id] = None
        elif type in (CALL.end, "TOOL_CALL_RESULT"):
            if type != CALL.end:
                self._awaited.pop(id, None)
            if id not in self._awaited and (CALL, id, None) not in self._reader.order.open:
                self._calls.pop(id, None)

    def _repair(self, message: str) -> list[Event]:
        was_over, self._over = self._over, True
        if was_over or self._run_ended:
            return []
        open = self._reader.order.open
        events = [
            {"type": part.end, part.id: id}
            for kind in (THOUGHT, REASONING, TEXT)
            for part, id, _ in open
            if part is kind
        ]
        content = sse.dumps({"status": "error", "reason": "missing_terminal_event", "message": message})
        for id in self._calls:
            if (CALL, id, None) in open:
                events.append({"type": CALL.end, "toolCallId": id})
            if id in self._awaited:
                result = {"toolCallId": id, "messageId": f"{id}-result", "role": "tool", "content": content}
                events.append({"type": "TOOL_CALL_RESULT", **result})
        return [*events, {"type": "RUN_ERROR", "message": message, "code": "INCOMPLETE_STREAM"}]
