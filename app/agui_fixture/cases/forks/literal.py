"""Spells a case's main path out as steps that each send one event."""

import re
from collections.abc import Iterator
from typing import Any

from agui_fixture.cases import values
from agui_fixture.cases.base import NAME
from agui_fixture.cases.case import Case
from agui_fixture.cases.compiler import compile_case
from agui_fixture.cases.responses import attempts_of
from agui_fixture.cases.script import (
    OUR_METADATA,
    Emit,
    End,
    EndParts,
    Hold,
    Op,
    Pause,
    Raw,
    Recall,
    Release,
    RunTool,
    Send,
    Track,
)
from agui_fixture.protocol.events import type_of
from agui_fixture.protocol.rules import endings

StepDocument = dict[str, Any]

_CASE_ID = "${caseId}"
_FRESH_ID = re.compile(rf"\$\{{caseId\}}-\$\{{turn(?:\.({NAME}))?\|text\}}-((?(1)\1|{NAME}))")
_MODE = re.compile(r"\$\$\{|\$\{([^}|]*)\|(?:text|value)\}")


class Spelling:
    def __init__(self, case: Case, *, paced: bool = False) -> None:
        self.turns = compile_case(_CASE_ID, case, paced=paced).turns
        self._attempts = attempts_of(case)

    def steps(self, turn: int, branch: int = 0) -> list[StepDocument]:
        """Both count from 0. The steps include RUN_STARTED and RUN_FINISHED, and `unchecked` holds every event."""
        return list(self._steps(self.turns[turn][branch].ops, turn))

    def _steps(self, ops: list[Op], turn: int) -> Iterator[StepDocument]:
        sent: list[Any] = []
        for op in self._flat(ops, turn):
            if isinstance(op, EndParts):
                op = Send([Emit(event) for event in endings(sent)])
            match op:
                case Send():
                    sent += [emit.event for emit in op.events]
                    yield from map(_step, op.emits)
                case Pause(fixed=False):
                    yield {"wait": f"{op.seconds:.3f}s"}
                case Hold(name=None):
                    yield {"hang": {"deadline": f"{op.deadline:g}s"}}
                    return
                case Hold(checkpoint=False):
                    yield {"gate": {"name": op.name, "deadline": f"{op.deadline:g}s"}}
                case Release():
                    yield {"release": op.name}
                case End():
                    yield {"drop" if op.drop else "close": None}
                    return

    def _flat(self, ops: list[Op], turn: int) -> Iterator[Op]:
        for op in ops:
            if isinstance(op, RunTool | Recall):
                attempt = self._attempts[turn if isinstance(op, RunTool) else self._maker(op.label, turn)]
                branch = op.branches[min(attempt, len(op.branches)) - 1]
                yield from branch if isinstance(op, RunTool) else (_dated(each, op.label, attempt) for each in branch)
            else:
                yield op

    def _maker(self, label: str, before: int) -> int:
        tracks: list[Track] = [track for track, *_ in self.turns[:before]]
        return max((turn for turn, track in enumerate(tracks) if label in track.labels), default=0)


def _dated(op: Op, label: str, attempt: int) -> Op:
    """Fills in the attempt of a late event, since its call may lose its label."""

    def fill(text: str, _is_key: bool) -> str | int:
        whole = text == f"${{attempt.{label}|value}}"
        return attempt if whole else text.replace(f"${{attempt.{label}|text}}", str(attempt))

    if not isinstance(op, Send):
        return op
    return Send([emit._replace(event=values.map_strings(emit.event, fill)) for emit in op.emits])


def _step(emit: Emit) -> StepDocument:
    if isinstance(emit.event, Raw):
        return {"socket": emit.event.socket} if emit.event.socket else {"raw": emit.event.text}
    event = emit.event
    if type_of(event) and (emit.carried or emit.checkpoint):
        metadata = {key: value for key, value in event["metadata"].items() if key not in OUR_METADATA}
        event = {key: value for key, value in {**event, "metadata": metadata}.items() if key != "metadata" or value}
    step = {"unchecked": values.map_strings(event, _as_written)}
    if emit.carried and emit.carried.kind != "request_received" and not emit.carried.late_for:
        step["trace"] = {"kind": emit.carried.kind, "operation": emit.carried.operation}
    return step


def _as_written(text: str, _is_key: bool) -> str:
    text = _FRESH_ID.sub(lambda id: f"${{{'id' if id[1] else 'new'}.{id[2]}}}", text)
    return _MODE.sub(lambda slot: f"${{{slot[1]}}}" if slot[1] else slot[0], text)
