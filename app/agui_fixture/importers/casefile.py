"""Writes a capture as the text of a case. Values are written as JSON, which YAML 1.2 reads unchanged."""

import json
import math
import re
import textwrap
from collections.abc import Iterator
from json.encoder import encode_basestring as _quote
from typing import Any, NamedTuple, get_args

from agui_fixture import limits
from agui_fixture.cases.user import Word
from agui_fixture.cases.yamlfile import Document
from agui_fixture.importers.actions import user_steps
from agui_fixture.importers.capture import Capture, CaptureError, Exchange, Garbled
from agui_fixture.importers.elements import expected_elements
from agui_fixture.importers.proposal import Proposal, ProposedTurn
from agui_fixture.importers.scrub import Scrubber, as_case_value
from agui_fixture.importers.wording import Wording
from agui_fixture.protocol import sse
from agui_fixture.protocol.channel import REFUSALS
from agui_fixture.protocol.events import type_of
from agui_fixture.protocol.rules import schema_problem
from agui_fixture.text import printable

KEPT = "The agent's own output is kept. Read it before you commit the file, or replace it with --mask."
MASKED = "The agent's own output is masked. Names, ids and keys are kept."

_dumps = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
# JSON may hold these as they are, and YAML may not.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_INFINITY = re.compile(r'("(?:[^"\\]|\\.)*")|Infinity')
_DEPTH = limits.FILE_DEPTH - 8
_KEY_LENGTH = 150  # YAML allows 1024 characters, and an escape takes six.
_TRACE_BYTES = 300


class CaseText(NamedTuple):
    text: str
    turns: int
    events: int
    notes: list[str]
    masked: list[str]

    def document(self, name: str) -> Document:
        """What `load_case` takes."""
        return Document(name, self.text.encode())

    def remarks(self) -> list[str]:
        lines = [*(f"Note: {note}" for note in self.notes), *(f"Masked {line}" for line in self.masked)]
        return [f"  {printable(line)}" for line in lines]


def case_of(capture: Capture, *, mask: bool = False) -> CaseText:
    proposal, steps = Proposal(capture.exchanges), _Steps()
    scrubber = Scrubber(capture.exchanges, mask=mask)
    turns: list[str] = []
    for number, (exchange, turn) in enumerate(zip(capture.exchanges, proposal.turns, strict=True), 1):
        first, *rest = steps.turn(number, exchange, turn, scrubber)
        turns += [f"  - {first.lstrip()}", *rest]
    trace = [[kind for turn in attempt for kind in turn.marks.values()] for attempt in proposal.attempts]
    user, elements, noted = _user_and_elements(capture, proposal, scrubber, mask)
    notes = list(dict.fromkeys([*capture.notes, *proposal.notes, *steps.notes, *noted]))
    # A client that cannot read CRLF relays no event at all.
    crlf = any(exchange.crlf for exchange in capture.exchanges)
    lines = [
        *_comment(MASKED if mask else KEPT),
        *(line for note in notes for line in _comment(f"Note: {note}")),
        "version: 1",
        f"description: {_yaml(f'Made from {capture.source}.')}",
        "input: Hello  # The captured prompts are left out.",
        "",
        *user,
        "",
        "turns:",
        *turns,
        "",
        "# REVIEW: proposed from the stream. Narrow it to what your UI must show.",
        "expect:",
        "  trace:",
        *(f"    - [{', '.join(kinds)}]" for kinds in trace),
        f"  ignore: {'[ui_rendered, request_received]' if crlf else 'ui_rendered'}",
        f"  ui: {{status: [{', '.join(proposal.status)}]}}",
        *elements,
        "",
    ]
    text = "\n".join(lines)
    size = len(text.encode()) + text.count("%") + _TRACE_BYTES * sum(map(len, trace))
    if steps.cost > limits.CASE_STEPS or size > min(limits.FILE_BYTES, limits.CASE_BYTES):
        raise CaptureError(
            f"{steps.events} events make a case of {steps.cost} steps and events and {size // limits.MB} MB, over the "
            f"limit of {limits.CASE_STEPS} or {limits.FILE_BYTES // limits.MB} MB. Capture fewer runs."
        )
    return CaseText(text, len(capture.exchanges), steps.events, notes, scrubber.masked())


def _user_and_elements(
    capture: Capture, proposal: Proposal, scrubber: Scrubber, mask: bool
) -> tuple[list[str], list[str], list[str]]:
    """The lines of each, and the notes on them."""
    if not capture.session:
        inferred = "# REVIEW: what the user does is inferred from the capture."
        return [inferred, f"user: [{', '.join(proposal.user)}]"], [], []
    wording = Wording(capture.exchanges, capture.session, scrubber, mask=mask)
    steps, notes = user_steps(capture.exchanges, capture.session.actions, wording)
    found, more = expected_elements(capture.session, wording)
    user = ["# REVIEW: what the user did.", "user:" if steps else "user: []", *(f"  - {_flow(step)}" for step in steps)]
    heading = ["  # REVIEW: what the conversation left on the screen. Delete what need not be there.", "  elements:"]
    elements = [*heading, *(f"    - {_flow(element)}" for element in found)] if found else []
    return user, elements, [*notes, *more]


def _flow(value: Any) -> str:
    """Targets are full of double quotes, so they read better in single ones."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_flow(item)}" for key, item in value.items()) + "}"
    if value in get_args(Word):
        return str(value)
    if isinstance(value, str) and value.isprintable():
        return "'{}'".format(value.replace("'", "''"))
    return _yaml(_SURROGATE.sub("\ufffd", value) if isinstance(value, str) else value)


class _Steps:
    def __init__(self) -> None:
        self.events = 0
        self.cost = 0  # As the compiler counts towards `limits.CASE_STEPS`, or a little more.
        self.notes: list[str] = []

    def turn(self, number: int, exchange: Exchange, turn: ProposedTurn, scrubber: Scrubber) -> Iterator[str]:
        self.cost += 4
        if turn.when:
            yield f"    when: {_yaml(turn.when)}"
        if exchange.refusal:
            status, body = exchange.refusal[0], scrubber.body(exchange, number)
            text = _yaml(body)
            if _SURROGATE.search(text) or not _fits(body, _DEPTH):
                text = _yaml(json.dumps(body))
            yield f"    http: {{status: {status}, body: {text}}}"
            return
        if exchange.socket.get(0) in REFUSALS:
            yield f"    steps: [socket: {exchange.socket[0]}]"
            return
        yield "    bare: true"
        if exchange.abandoned:
            yield "    abortable: true"
        if exchange.crlf:
            yield "    wire: {newline: crlf}"
        steps = list(self._steps(exchange, turn, scrubber.events(exchange, number)))
        yield "    steps:" if steps else "    steps: []"
        yield from steps

    def _steps(self, exchange: Exchange, turn: ProposedTurn, events: list[Any]) -> Iterator[str]:
        clock = exchange.began_ms
        for index, (frame, event) in enumerate(zip(exchange.frames, events, strict=True)):
            if index in exchange.socket:
                self.cost += 1
                yield f"      - socket: {exchange.socket[index]}"
            if frame.ms is not None:
                if clock is None:
                    clock = frame.ms
                elif (wait := round(frame.ms - clock)) > 0:
                    clock += wait
                    yield self._wait(wait)
            self.events += 1
            self.cost += 2
            step = (frame.part and _plain_delta(event)) or self._frame(event)
            yield f"      - {step}"
            if step.startswith("raw"):
                turn.marks.pop(index, None)  # Only an event can carry a trace event.
            elif turn.marks.get(index, "request_received") != "request_received":
                yield f"        trace: {turn.marks[index]}"
        if clock is not None and exchange.ended_ms is not None and (wait := round(exchange.ended_ms - clock)) > 0:
            yield self._wait(wait)
        if exchange.dropped:
            yield "      - drop"
        elif exchange.stopped:
            yield "      - hang"

    def _wait(self, ms: int) -> str:
        self.cost += 1
        if ms > limits.DELAY_SECONDS * 1000:
            self.notes.append(f"a wait was shortened to the limit of {limits.DELAY_SECONDS} s.")
        return f"      - wait: {min(ms, limits.DELAY_SECONDS * 1000)}ms"

    def _frame(self, event: Any) -> str:
        if isinstance(event, Garbled):
            return _raw(event.text)
        text = _yaml(event)
        if (not text.isascii() and _SURROGATE.search(text)) or not _fits(event, _DEPTH):
            self.notes.append("an event that YAML cannot hold is kept as `raw`, where nothing is filled in.")
            return _raw(_INFINITY.sub(lambda match: match[1] or "1e999", json.dumps(event)))
        if "${" in text:
            event = as_case_value(event)
            text = _yaml(event)
        action = "event" if type_of(event) and not schema_problem(event) else "unchecked"
        return f"{action}: {text}"


def _plain_delta(event: dict[str, Any]) -> str | None:
    """The step that `_Steps._frame` would write, unless the event has text that needs escapes."""
    text = ", ".join([f'"{key}": {value if key == "timestamp" else _quote(value)}' for key, value in event.items()])
    return f"event: {{{text}}}" if text.isprintable() and "${" not in text else None


def _raw(data: str) -> str:
    return "raw: " + _yaml(sse.frame(data))


def _yaml(value: Any) -> str:
    text = _dumps(value)
    if text.isascii() and "\x7f" not in text:
        return text
    return _UNPRINTABLE.sub(lambda char: f"\\u{ord(char[0]):04x}", text)


def _fits(value: Any, depth: int) -> bool:
    if isinstance(value, dict):
        return depth > 0 and all(
            len(key) <= _KEY_LENGTH and (isinstance(item, str) or _fits(item, depth - 1)) for key, item in value.items()
        )
    if isinstance(value, list):
        return depth > 0 and all(_fits(item, depth - 1) for item in value)
    return not isinstance(value, float) or math.isfinite(value)


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(printable(text), 116)]
