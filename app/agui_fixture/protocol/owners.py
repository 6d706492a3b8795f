"""Which subagent each message and call of a run belongs to. An event that names a subagent must name that one."""

from agui_fixture.protocol.events import Event, RuleError, quoted

Owner = str | None  # None is the agent itself.
Key = tuple[str, str]


class Owners:
    def __init__(self) -> None:
        self._of: dict[Key, Owner] = {}

    def take(self, event: Event) -> None:
        type, tag = event["type"], event.get("subagentRunId")
        if type == "RUN_STARTED":
            for key, owner in _in_messages(event.get("input", {}).get("messages", [])):
                self._of.setdefault(key, owner)
        elif type == "MESSAGES_SNAPSHOT":
            self._of.update(_in_messages(event["messages"]))
        elif type == "TOOL_CALL_RESULT":
            self._of["message", event["messageId"]] = tag
        elif type == "ACTIVITY_SNAPSHOT":
            if event.get("replace", True) or ("activity", event["messageId"]) not in self._of:
                self._of["activity", event["messageId"]] = tag
        elif type == "TOOL_CALL_START":
            self._start_call(event, tag)
        elif subject := self._subject(event):
            self._check(subject, tag)
            if type.endswith("_START"):
                self._of.setdefault(subject, tag)

    def _subject(self, event: Event) -> Key | None:
        if event["type"] == "REASONING_ENCRYPTED_VALUE":
            id = event["entityId"]
            if event["subtype"] == "tool-call":
                return "call", id
            return "message" if ("message", id) in self._of else "reasoning", id
        if event["type"].startswith("TOOL_CALL_"):
            return "call", event["toolCallId"]
        kind = {"TEXT": "message", "REASONING": "reasoning", "ACTIVITY": "activity"}.get(event["type"].split("_")[0])
        return (kind, event["messageId"]) if kind else None

    def _start_call(self, event: Event, tag: Owner) -> None:
        call, parent = ("call", event["toolCallId"]), ("message", event.get("parentMessageId", ""))
        self._check(call, tag)
        if "parentMessageId" in event and parent in self._of:
            self._check(parent, tag)
            tag = self._of[parent]
            if self._of.get(call, tag) != tag:
                raise RuleError(f"The call {quoted(call[1])} must belong to the same agent as its parent message.")
        self._of.setdefault(call, tag)

    def _check(self, key: Key, tag: Owner) -> None:
        if tag is not None and (owner := self._of.get(key, tag)) != tag:
            named = "the agent itself" if owner is None else f"the subagent {quoted(owner)}"
            raise RuleError(f"The {key[0]} {quoted(key[1])} belongs to {named}, and not to {quoted(tag)}.")


def _in_messages(messages: list[Event]) -> list[tuple[Key, Owner]]:
    found: list[tuple[Key, Owner]] = []
    for message in messages:
        kind = message["role"] if message["role"] in ("reasoning", "activity") else "message"
        keys = [(kind, message["id"]), *(("call", call["id"]) for call in message.get("toolCalls", ()))]
        found += [(key, message.get("subagentRunId")) for key in keys]
    return found
