"""Turns the events of one stream into frames with slots for the values of a request."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from agui_fixture import limits
from agui_fixture.errors import suggest
from agui_fixture.language.case import Case
from agui_fixture.language.model import NAME
from agui_fixture.language.script import Carried, Op, Pause, Send, merged
from agui_fixture.language.template import PLACEHOLDER, Template, dumps, encode

_REQUEST_VALUES = ("threadId", "runId", "trialId", "attempt", "turn", "input", "toolResult")
_MODES = ("text", "value", "text-in-json", "value-in-json")
_HISTORY = "${history|items}"


class StepError(Exception):
    """The current step cannot be compiled."""


class TooLargeError(Exception):
    """The case is past a limit, and compiling stops."""


@dataclass
class Shared:
    """What the streams of one case have in common."""

    id: str
    case: Case
    paced: bool
    check_event: Callable[[dict[str, Any]], None] | None
    ids: dict[str, str] = field(default_factory=dict)  # For each label, how to write its id.
    gates: set[str] = field(default_factory=set)
    checkpoints: set[str] = field(default_factory=set)
    steps: int = 0
    size: int = 0

    def spend(self, steps: int, size: int = 0) -> None:
        self.steps += steps
        self.size += size
        if self.steps > limits.CASE_STEPS or self.size > limits.CASE_BYTES:
            raise TooLargeError(
                f"the case expands to over {limits.CASE_STEPS} steps and events, or {limits.CASE_BYTES // limits.MB} MB"
            )


class Writer:
    def __init__(self, shared: Shared, *, bare: bool, traced: bool = True) -> None:
        self.shared = shared
        self.ops: list[Op] = []
        self.labels: dict[str, None] = {}
        self.slots: dict[str, None] = {}
        self.constants = {"caseId": shared.id, "operation": shared.case.operation}
        self.carry: Carried | None = None  # Goes on the next event.
        self.endings: dict[str, list[dict[str, Any]]] = {}  # The END events of parts left open.
        self.latest_call: str | None = None
        self.run_id: str | None = None  # Of the open run.
        self._needs_start = not bare
        self._first_run = traced
        self._traced = traced
        self._last: tuple[dict[str, Any], Send] | None = None
        self._unnamed = 0

    def new_label(self, prefix: str) -> str:
        self._unnamed += 1
        return f"{prefix}{self._unnamed}"

    def define(self, label: str, id: str | None = None) -> str:
        """The id of a part that this stream makes."""
        self.labels[label] = None
        self.shared.ids[label] = id or f"${{id.{label}}}"
        return id or f"${{new.{label}}}"

    def id_of(self, label: str | None) -> str:
        label = label or self.latest_call
        if label is None:
            raise StepError("no call comes before this step in its turn. Add `- call`, or name one with `for`.")
        if label not in self.shared.ids:
            raise StepError(f"no earlier step has `as: {label}`. {suggest(label, self.shared.ids)}")
        return self.shared.ids[label]

    def event(self, type: str, **fields: Any) -> None:
        self.value({"type": type, **{name: value for name, value in fields.items() if value is not None}})

    def value(self, event: Any, *, checked: bool = True, history: bool = True) -> None:
        type = event.get("type") if isinstance(event, dict) else None
        if type != "RUN_STARTED":
            carry, self.carry = self.carry, None
            self.start()
            self.carry = carry
        self._needs_start = False
        if type == "RUN_STARTED":
            self.run_id = event.get("runId") or "${runId}"
            if self._first_run:
                self.carry, self._first_run = Carried("request_received", self.shared.case.operation), False
        elif type in ("RUN_FINISHED", "RUN_ERROR"):
            self.run_id = None
        if checked and self.shared.check_event:
            self.shared.check_event(event)
        carried: tuple[Carried, ...] = ()
        if self.carry and self._traced and isinstance(event, dict) and isinstance(event.get("metadata", {}), dict):
            carried, event = (self.carry,), _with_metadata(event, fixture=self._trace_event(self.carry))
        self.carry = None
        send = Send(self.frame(event), carried, history)
        self._last = (event, send) if isinstance(event, dict) else None
        self.ops.append(send)

    def start(self) -> None:
        """Opens the run, unless the turn is bare or has done so."""
        if self._needs_start:
            self.event("RUN_STARTED", threadId="${threadId}", runId="${runId}")

    def finish(self, outcome: dict[str, Any] | None = None) -> None:
        self.start()
        self.event("RUN_FINISHED", threadId="${threadId}", runId=self.run_id or "${runId}", outcome=outcome)

    def text(self, text: str, *, fault: bool = False) -> None:
        self.start()
        self.shared.spend(1, len(text))
        self.ops.append(Send(Template(encode(text).replace(b"%", b"%%")), history=False, fault=fault))

    def pause(self, seconds: float) -> None:
        self.start()
        if seconds and self.shared.paced:
            self.ops.append(Pause(seconds))

    def add(self, op: Op) -> None:
        self.start()
        self.ops.append(op)

    def mark_last(self, **metadata: Any) -> None:
        self.start()
        if self._last is None or self.ops[-1] is not self._last[1]:
            raise StepError("it must come straight after a step that sends an event, other than `execute` and `late`")
        event, send = self._last
        send.template = self.frame(_with_metadata(event, **metadata))

    @contextmanager
    def branch(self, branches: list[list[Op]]) -> Iterator[None]:
        """What is written inside becomes one of `branches`."""
        self.start()
        outer, run_id, self.ops = self.ops, self.run_id, []
        try:
            yield
            branches.append(merged(self.ops))
        finally:
            self.ops, self.run_id = outer, run_id

    def frame(self, event: Any) -> Template:
        text = dumps(event).replace("%", "%%")
        slots: list[str] = []

        def slot(match: re.Match[str]) -> str:
            if match[1]:
                return "${"
            name, _, mode = (match[2] or match[3] or "").partition("|")
            return self._slot(name, mode or ("value" if match[2] else "text"), slots)

        if "${" in text:
            text = PLACEHOLDER.sub(slot, text.replace(f'"{_HISTORY}",', _HISTORY))
        self.shared.spend(1, len(text))
        self.slots.update(dict.fromkeys(slots))
        return Template(b"data: " + encode(text) + b"\n\n", slots)

    def _slot(self, name: str, mode: str, slots: list[str]) -> str:
        quote = {"value": '"', "value-in-json": '\\"'}.get(mode, "")
        family, _, label = name.partition(".")
        if name in self.constants:
            return (
                self.constants[name]
                if name == "n" and mode == "value-in-json"
                else quote + self.constants[name] + quote
            )
        if family in ("new", "id") and re.fullmatch(NAME, label):
            if family == "new":
                self.define(label)
            elif self.id_of(label) != f"${{{name}}}":
                raise StepError(f"the step with `as: {label}` has its own `id`. Write that id here.")
            slots.append("turn|value" if family == "new" else f"turn.{label}|value")
            return f"{quote}{self.shared.id}-%b-{label}{quote}"
        known = (
            name in _REQUEST_VALUES or (family == "request" and label) or (family == "attempt" and self.id_of(label))
        )
        if (known and mode in _MODES) or f"${{{name}|{mode}}}" == _HISTORY:
            slots.append(f"{name}|{mode}")
            return "%b"
        names = [*_REQUEST_VALUES, *self.constants, "request.PATH", "new.LABEL", "id.LABEL"]
        raise StepError(f"unknown value ${{{name}}}. {suggest(name, names)} Write $${{ for the text ${{.")

    def _trace_event(self, carried: Carried) -> dict[str, str]:
        return {
            "runId": "${trialId}",
            "caseId": self.shared.id,
            "attempt": f"${{attempt.{carried.late_for}}}" if carried.late_for else "${attempt}",
            "correlationId": carried.operation,
            "kind": carried.kind,
        }


def _with_metadata(event: dict[str, Any], **metadata: Any) -> dict[str, Any]:
    return {**event, "metadata": {**(event.get("metadata") or {}), **metadata}}
