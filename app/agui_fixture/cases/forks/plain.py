"""The shortest step that sends one event."""

from typing import Any

from agui_fixture.cases.forks.labels import Labels
from agui_fixture.cases.forks.outline import Plain
from agui_fixture.cases.values import HISTORY
from agui_fixture.protocol.events import Event
from agui_fixture.protocol.rules import schema_problem

_RUN_IDS = {"threadId": "${threadId}", "runId": "${runId}"}
_INTERRUPT = {"id", "reason", "message", "toolCallId"}


def plain(event: Event, labels: Labels) -> Plain:
    if event["type"] in ("RUN_STARTED", "RUN_FINISHED"):
        event = {**event, **{key: id for key, id in _RUN_IDS.items() if key in event}}
    if step := _with_labels(event, labels):
        return step
    event = labels.rewritten(event, payload=False)
    return _shorthand(event) or literal_step(event)


def literal_step(event: Event) -> Plain:
    return Plain("unchecked" if schema_problem(event) else "event", event)


def _shorthand(event: Event) -> Plain | None:
    fields = {key: value for key, value in event.items() if key != "type"}
    match event["type"], sorted(fields), fields:
        case "RUN_STARTED", ["runId", "threadId"], _:
            return Plain("start")
        case "RUN_FINISHED", ["runId", "threadId"], _:
            return Plain("finish")
        case "RUN_FINISHED", ["outcome", "runId", "threadId"], {"outcome": {"type": "success" | "cancelled" as how}}:
            return Plain("finish", {"outcome": how})
        case "RUN_ERROR", ["message"] | ["code", "message"], _ if not schema_problem(event):
            return Plain("error", fields)
        case "STATE_SNAPSHOT", ["snapshot"], _:
            return Plain("state", fields["snapshot"])
        case "STATE_DELTA", ["delta"], _ if not schema_problem(event):
            return Plain("patch", fields["delta"])
        case "MESSAGES_SNAPSHOT", ["messages"], {"messages": "${request.messages}"}:
            return Plain("messages", {"add": []})
        case "MESSAGES_SNAPSHOT", ["messages"], {"messages": list(messages)}:
            history = messages[:1] == [HISTORY]
            if not schema_problem({**event, "messages": messages[history:]}):
                return Plain("messages", {"add": messages[1:]} if history else {"add": messages, "history": False})
    return None


def _with_labels(event: Event, labels: Labels) -> Plain | None:
    """The shorthands that name an id by its label."""
    if not event["type"].startswith(("ACTIVITY_", "RUN_FINISHED")) or schema_problem(event):
        return None
    match event:
        case {"type": "ACTIVITY_SNAPSHOT", "messageId": id, "activityType": type, "content": content, **extra} if (
            not extra and not labels.find(id)
        ):
            label = labels.define(id, "activity")[0]
            return Plain("activity", {"type": type, "content": labels.rewritten(content), "as": label})
        case {"type": "ACTIVITY_DELTA", "messageId": id, "activityType": type, "patch": patch, **extra} if (
            not extra and labels.find(id)
        ):
            return Plain("activity", {"type": type, "patch": labels.rewritten(patch), "as": labels.find(id)})
        case {"type": "RUN_FINISHED", "outcome": {"type": "interrupt", "interrupts": interrupts}} if len(event) == 4:
            return _approval(interrupts, labels)
    return None


def _approval(interrupts: list[dict[str, Any]], labels: Labels) -> Plain | None:
    calls = [labels.find(each["toolCallId"]) for each in interrupts if "toolCallId" in each]
    asked = {(each.get("message"), each["reason"]) for each in interrupts}
    simple = all(map(_is_simple, interrupts))
    if not (simple and len(asked) == 1 and all(calls) and (len(calls) or 1) == len(interrupts)):
        return None
    message, reason = asked.pop()
    options = {} if reason == "confirmation" else {"reason": reason}
    return Plain("approval", {"message": message, "for": calls, **options})


def _is_simple(interrupt: dict[str, Any]) -> bool:
    """`approval` writes the binding for TanStack AI by itself."""
    match interrupt:
        case {"metadata": {"tanstack:interruptBinding": {"kind": "generic"}, **more}, **rest} if not more:
            interrupt = rest
    return interrupt.keys() <= _INTERRUPT and "message" in interrupt
