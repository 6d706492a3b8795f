"""The AG-UI events that each content step stands for."""

import re
from itertools import zip_longest
from typing import Any

from agui_fixture.cases import steps, values
from agui_fixture.cases.case import Phase, Tool, ToolResponse
from agui_fixture.cases.script import Carried, End, EndParts, Op, Pause, Recall, RunTool
from agui_fixture.cases.writer import StepError, Writer, check_event

# A word and the space after it. A placeholder has no space in it.
_WORD = re.compile(r"\S+\s*|\s+")


def say(out: Writer, step: steps.Text) -> None:
    _message(out, step, "TEXT_MESSAGE", "assistant")


def think(out: Writer, step: steps.Text) -> None:
    _message(out, step, "REASONING_MESSAGE", "reasoning")


def _message(out: Writer, step: steps.Text, family: str, role: str) -> None:
    label = step.label or out.new_label("message")
    id = out.define(label, step.id)
    deltas = [values.embed(text) for text in step.text]
    if len(deltas) == 1:
        deltas = values.split(deltas[0], step.chunks) if step.chunks else _WORD.findall(deltas[0])
    endings = []
    if role == "reasoning":
        out.event("REASONING_START", messageId=id)
        endings.append({"type": "REASONING_END", "messageId": id})
    if step.style == "events":
        out.event(f"{family}_START", messageId=id, role=role)
        endings.insert(0, {"type": f"{family}_END", "messageId": id})
    for delta in deltas:
        out.event(f"{family}_{'CONTENT' if step.style == 'events' else 'CHUNK'}", messageId=id, delta=delta)
        out.pause(step.pace)
    out.endings[label] = endings
    if not step.open:
        end(out, label)


def call(out: Writer, calls: list[steps.Call]) -> None:
    streams, labels = [], []
    for step in calls:
        name = values.embed(step.name or _tool(out).name)
        own_args = step.name or "args" in step.model_fields_set
        args = step.args if own_args else _tool(out).args
        parent = out.id_of(step.parent) if step.parent else None
        out.latest_call = label = step.label or out.new_label("call")
        id = out.define(label, step.id)
        text = "" if args is None else values.embed(args)
        deltas = values.split(text, step.chunks) if step.chunks else [] if args is None else [text]
        head = {"toolCallId": id, "toolCallName": name, **({"parentMessageId": parent} if parent else {})}
        if step.style == "chunk":
            streams.append([(step, {"type": "TOOL_CALL_CHUNK", **head, "delta": delta}) for delta in deltas or [""]])
            out.endings[label] = []
        else:
            out.event("TOOL_CALL_START", **head)
            streams.append([(step, {"type": "TOOL_CALL_ARGS", "toolCallId": id, "delta": delta}) for delta in deltas])
            out.endings[label] = [{"type": "TOOL_CALL_END", "toolCallId": id}]
        if not step.open:
            labels.append(label)
    for row in zip_longest(*streams):
        for step, event in filter(None, row):
            out.value(event)
            out.pause(step.pace)
    for label in labels:
        end(out, label)


def end(out: Writer, label: str) -> None:
    if label == "all":
        out.add(EndParts())
    elif label not in out.endings:
        raise StepError(f"no step of this turn has `as: {label}` and `open: true`")
    else:
        for event in out.endings.pop(label):
            out.value(event)


def execute(out: Writer, step: steps.Execute) -> None:
    id, operation = out.id_of(step.call), step.operation or out.shared.case.operation
    out.shared.operations[step.call or out.latest_call] = operation
    branches: list[list[Op]] = []
    for response in _responses(out):
        with out.branch(branches):
            out.carry = Carried("tool_started", operation)
            _state(out, "running", operation, response)
            out.pause(step.takes)
            out.carry = _outcome(response, operation)
            if response.error is None or step.failure == "result":
                _result(out, id, _content(response))
            _state(out, _phase(response), operation, response)
            if response.error is not None and step.failure == "run-error":
                out.event("RUN_ERROR", message=response.error, code="TOOL_FAILED")
                out.add(End())
    out.add(RunTool(branches))


def late(out: Writer, step: steps.Late) -> None:
    if step.call in out.labels:
        raise StepError(f"`{step.call}` is a call of this turn. Name one of an earlier turn.")
    id, operation = out.id_of(step.call), out.shared.operations.get(step.call, out.shared.case.operation)
    out.slots[f"attempt.{step.call}"] = None
    out.add(Pause(step.after, fixed=True))
    branches: list[list[Op]] = []
    for response in _responses(out):
        with out.branch(branches):
            out.carry = _outcome(response, operation)._replace(late_for=step.call)
            _result(out, id, _content(response), history=False)
            _state(out, _phase(response), operation, response, step.call)
    out.add(Recall(step.call, branches))


def result(out: Writer, step: steps.Result) -> None:
    _result(out, out.id_of(step.call), step.content, label=step.label)


def state(out: Writer, snapshot: Any) -> None:
    out.value({"type": "STATE_SNAPSHOT", "snapshot": snapshot})


def patch(out: Writer, operations: list[dict[str, Any]]) -> None:
    out.event("STATE_DELTA", delta=operations)


def activity(out: Writer, step: steps.Activity) -> None:
    label = step.label or out.new_label("activity")
    if step.patch is None:
        out.event("ACTIVITY_SNAPSHOT", messageId=out.define(label), activityType=step.type, content=step.content or {})
    else:
        out.event("ACTIVITY_DELTA", messageId=out.id_of(label), activityType=step.type, patch=step.patch)


def messages(out: Writer, step: steps.Messages) -> None:
    event = {"type": "MESSAGES_SNAPSHOT", "messages": step.add}
    if out.shared.checked:
        check_event(event)
    if step.history:
        event["messages"] = [values.HISTORY, *step.add] if step.add else "${request.messages}"
    out.value(event, checked=False)


def error(out: Writer, step: steps.Error) -> None:
    out.event("RUN_ERROR", message=values.embed(step.message), code=step.code)


def approval(out: Writer, step: steps.Approval) -> None:
    out.carry = Carried("approval_required", out.shared.case.operation)
    if step.style == "tool":
        call(out, [steps.Call.model_validate({"as": "approval"})])
        out.finish()
    elif step.style == "legacy":
        out.event("CUSTOM", name="on_interrupt", value={"message": step.message})
        out.finish()
    else:
        labels = step.calls if step.calls is not None else [out.latest_call] if out.latest_call else []
        bindings = [{"toolCallId": out.id_of(label)} for label in labels] or [{}]
        interrupts: list[dict[str, Any]] = [
            {"id": out.define(out.new_label("interrupt")), "reason": step.reason, "message": step.message, **binding}
            for binding in bindings
        ]
        for interrupt in interrupts:
            # TanStack AI answers only an interrupt that is bound to its run in this way.
            bound = {"interruptId": interrupt["id"], "interruptedRunId": out.run_id or "${runId}", "generation": 0}
            interrupt["metadata"] = {"tanstack:interruptBinding": {"v": 1, "kind": "generic", **bound}}
        out.finish({"type": "interrupt", "interrupts": interrupts})


def start(out: Writer, run_id: str | None) -> None:
    out.event("RUN_STARTED", threadId="${threadId}", runId=run_id or "${runId}")


def finish(out: Writer, step: steps.Finish) -> None:
    out.finish({"type": step.outcome} if step.outcome else None)


def _tool(out: Writer) -> Tool:
    if out.shared.case.tool is None:
        raise StepError("this step uses the case's tool. Add `tool:` with its name at the top of the file.")
    return out.shared.case.tool


def _responses(out: Writer) -> list[ToolResponse]:
    if not _tool(out).responses:
        raise StepError("the case's tool has no `responses`. Give it a `result` or an `error`.")
    return _tool(out).responses


def _phase(response: ToolResponse) -> Phase:
    return "completed" if response.error is None else "failed"


def _outcome(response: ToolResponse, operation: str) -> Carried:
    return Carried("tool_completed" if response.error is None else "tool_failed", operation)


def _content(response: ToolResponse) -> Any:
    return response.result if response.error is None else {"error": response.error}


def _result(out: Writer, call_id: str, content: Any, *, history: bool = True, label: str | None = None) -> None:
    id = out.define(label or out.new_label("result"))
    fields = {"messageId": id, "toolCallId": call_id, "content": values.embed(content), "role": "tool"}
    out.value({"type": "TOOL_CALL_RESULT", **fields}, history=history)


def _state(out: Writer, phase: Phase, operation: str, response: ToolResponse, late_for: str | None = None) -> None:
    default = {"correlationId": operation, "attempt": "${attempt}", "status": phase}
    if phase == "failed":
        default["error"] = response.error or ""
    states = _tool(out).state
    snapshot = None if states is None else states.get(phase, default)
    if late_for:
        snapshot = values.map_strings(snapshot, lambda text, _: text.replace("${attempt}", f"${{attempt.{late_for}}}"))
    if snapshot is not None:
        out.value({"type": "STATE_SNAPSHOT", "snapshot": snapshot}, history=not late_for, of_tool=True)
    elif out.carry and phase == "running":
        out.event("CUSTOM", name="tool_started", value={})  # Something has to carry the trace event.
