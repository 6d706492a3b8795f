"""Collects the events of one stream, with slots for the values of a request."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from agui_fixture import limits
from agui_fixture.cases import values
from agui_fixture.cases.base import NAME
from agui_fixture.cases.case import Case
from agui_fixture.cases.script import Carried, Emit, End, Op, Pause, Raw, Send, merged
from agui_fixture.errors import suggest
from agui_fixture.protocol import sse
from agui_fixture.protocol.channel import REFUSALS, Fault
from agui_fixture.protocol.rules import schema_problem


class StepError(Exception):
    """The current step cannot be compiled."""


class TooLargeError(Exception):
    """The case is past a limit, and compiling stops."""


def check_event(event: dict[str, Any]) -> None:
    if problem := schema_problem(event):
        raise StepError(f"{problem} Use `unchecked` to send it anyway.")


@dataclass
class Shared:
    """What the streams of one case have in common."""

    id: str
    case: Case
    paced: bool
    checked: bool
    ids: dict[str, str] = field(default_factory=dict)  # For each label, how to write its id.
    operations: dict[str | None, str] = field(default_factory=dict)  # Each executed call has one.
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
        self.carry: Carried | None = None  # The next event carries this.
        self.endings: dict[str, list[dict[str, Any]]] = {}  # The END events of parts left open.
        self.latest_call: str | None = None
        self.run_id: str | None = None  # It is set while a run is open.
        self._needs_start = not bare
        self._first_run = traced
        self._traced = traced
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

    def value(self, event: Any, *, checked: bool = True, history: bool = True, of_tool: bool = False) -> None:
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
        if checked and self.shared.checked:
            check_event(event)
        carried = None
        if self.carry and self._traced and isinstance(event, dict) and isinstance(event.get("metadata", {}), dict):
            carried, event = self.carry, _with_metadata(event, fixture=self._trace_event(self.carry))
        self.carry = None
        event = values.map_strings(event, self._with_slots)
        self.shared.spend(1, len(sse.dumps(event)))
        self.ops.append(Send([Emit(event, carried, history, None, of_tool)]))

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
        self.ops.append(Send([Emit(Raw(text, fault), history=False)]))

    def socket(self, fault: Fault) -> None:
        """A client that is refused gets no event at all."""
        if fault not in REFUSALS:
            self.start()
            self.ops.append(Send([Emit(Raw("", True, fault), history=False)]))
        elif self.ops:
            raise StepError(f"`socket: {fault}` must be the only step of its turn.")
        else:
            self._needs_start = False
            self.ops.append(End(drop=True))

    def pause(self, seconds: float) -> None:
        self.start()
        if seconds and self.shared.paced:
            self.ops.append(Pause(seconds))

    def add(self, op: Op) -> None:
        self.start()
        self.ops.append(op)

    def mark_checkpoint(self, name: str) -> None:
        self.start()
        last = self.ops[-1].emits[-1] if self.ops and isinstance(self.ops[-1], Send) else None
        if last is None or not isinstance(last.event, dict):
            raise StepError("it must come straight after a step that sends an event, other than `execute` and `late`")
        self.ops[-1] = Send([last._replace(event=_with_metadata(last.event, fixtureCheckpoint=name), checkpoint=name)])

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

    def _with_slots(self, text: str, is_key: bool) -> str:
        """Fills in what is known already, and gives every other value its mode."""

        def slot(match: re.Match[str]) -> str:
            whole = match[0] == text and not is_key
            return match[0] if match[1] is None else self._slot(match[1], match[2] or ("value" if whole else "text"))

        return values.SLOT.sub(slot, text)

    def _slot(self, name: str, mode: str) -> str:
        quote = '"' if mode == "value-in-json" and name != "n" else ""
        family, _, label = name.partition(".")
        if name in self.constants:
            return quote + self.constants[name] + quote
        if family in ("new", "id") and re.fullmatch(NAME, label):
            if family == "new":
                self.define(label)
            elif self.id_of(label) != f"${{{name}}}":
                raise StepError(f"the step with `as: {label}` has its own `id`. Write that id here.")
            turn = "turn" if label in self.labels else f"turn.{label}"
            self.slots[turn] = None
            return f"{quote}{self.shared.id}-${{{turn}|text}}-{label}{quote}"
        labelled = label and (family == "request" or (family == "attempt" and self.id_of(label)))
        slot = f"${{{name}|{mode}}}"
        if ((name in values.OF_REQUEST or labelled) and mode in values.MODES) or slot == values.HISTORY:
            self.slots[name] = None
            return slot
        names = [*values.OF_REQUEST, *self.constants, "request.PATH", "new.LABEL", "id.LABEL"]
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
