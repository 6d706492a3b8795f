"""Writes a conversation as a case."""

from collections.abc import Iterator, Sequence
from typing import Any

from agui_fixture.cases import values
from agui_fixture.cases.case import Case
from agui_fixture.cases.forks.labels import REFERENCE
from agui_fixture.cases.forks.literal import StepDocument
from agui_fixture.cases.forks.outline import CallResult, Item, PartEnd, Plain, Together, TurnOutline, Utterance
from agui_fixture.cases.forks.plain import literal_step
from agui_fixture.protocol import order

_KINDS = {"say": order.TEXT, "think": order.THOUGHT, "call": order.CALL}
_TOOL_NEEDS = {"frontend-tool", "named-tool"}
_STOPS = ("error", "finish", "drop", "close")
_HEADS = {"say": {"role": "assistant"}, "think": {"role": "reasoning"}, "call": {}}


def written(base: Case, turns: Sequence[TurnOutline], **keys: Any) -> Case:
    """`base` gives what is not part of any turn, and `keys` go on top."""
    # These needs are dropped, since they depend on a `when` that is left out, or on a `tool` that a fork replaces.
    unmet = ("context", *(_TOOL_NEEDS if "tool" in keys else ()))
    needs = [need for need in dict.fromkeys([*base.needs, *keys.pop("needs", ())]) if need not in unmet]
    document: dict[str, Any] = {"version": 1, "input": base.input}
    document |= base.model_dump(include={"description", "operation"}, exclude_defaults=True)
    document |= {"needs": needs} if needs else {}
    document |= {"tool": {"name": base.tool.name}} if base.tool and _TOOL_NEEDS & {*needs} else {}
    # Other steps may name a label, and labels have changed.
    if all(step.action in _STOPS or step.end == "all" for step in base.on_stop):
        document |= base.model_dump(include={"on_stop"}, mode="json", by_alias=True, exclude_unset=True)
    writer = _Writer()
    document |= {"user": _user(turns), "turns": writer.turns(turns), "expect": {"laws": True}}
    return Case.model_validate(document | keys)


def _user(turns: Sequence[TurnOutline]) -> list[dict[str, Any]]:
    """A gate that a fork has cut off is not opened."""
    items = [item for turn in turns for item in turn.items]
    gates = {item.value["name"] for item in items if isinstance(item, Plain) and item.action == "gate"}
    steps = [step for turn in turns for step in (*turn.before, *turn.after)]
    return [{step.action: step.value} for step in steps if step.action != "release" or step.value in gates]


class _Writer:
    def __init__(self) -> None:
        self._parts: dict[str, Utterance] = {}
        self._labelled: list[dict[str, Any]] = []
        self._used: set[str] = set()
        self._latest_call: str | None = None

    def turns(self, turns: Sequence[TurnOutline]) -> list[dict[str, Any]]:
        documents = [self._turn(turn) for turn in turns]
        values.map_strings(documents, lambda text, _: self._used.update(found[1] for found in REFERENCE.findall(text)))
        for options in self._labelled:
            if options["as"] not in self._used:
                del options["as"]
        return documents

    def _turn(self, turn: TurnOutline) -> dict[str, Any]:
        self._latest_call = None
        head = {**({"when": turn.when} if turn.when else {}), **turn.options}
        if turn.http:
            return {**head, "http": turn.http}
        steps = []
        for item in turn.items:
            first, *rest = self._steps(item)
            trace = None if isinstance(item, PartEnd | Together) or "approval" in first else item.trace
            steps += [{**first, "trace": trace} if trace else first, *rest]
        return {**head, "steps": steps}

    def _steps(self, item: Item) -> Iterator[StepDocument]:
        match item:
            case Utterance(extra=None):
                yield {item.action: self._part(item)}
            case Utterance():
                yield from self._spelt_out(item)
            case Together():
                yield {"call": [self._part(call) for call in item.calls]}
            case PartEnd() if (part := self._parts[item.label]).extra is not None:
                yield _event(_KINDS[part.action].end, part)
            case PartEnd():
                yield {"end": self._use(item.label)}
            case CallResult():
                call = {} if item.call == self._latest_call else {"for": self._use(item.call)}
                yield {"result": self._label({**call, "content": item.content}, item.label)}
            case Plain("approval") if item.value["for"] == [self._latest_call][: bool(self._latest_call)]:
                yield {"approval": {key: value for key, value in item.value.items() if key != "for"}}
            case Plain():
                if item.action in ("approval", "late"):
                    self._used.update(item.value["for"] if item.action == "approval" else [item.value])
                yield {item.action: item.value}

    def _part(self, part: Utterance) -> dict[str, Any]:
        self._parts[part.label] = part
        options: dict[str, Any] = {"text": part.content, "chunks": part.chunks}
        if part.action == "call":
            self._latest_call = part.label
            options = {"name": part.name, "args": part.content, **({"chunks": part.chunks} if part.chunks > 1 else {})}
        more = {"parent": part.parent and self._use(part.parent), "id": part.id, "open": part.open}
        options |= {key: value for key, value in more.items() if value}
        return self._label(options | ({"style": "chunk"} if part.style == "chunk" else {}), part.label)

    def _spelt_out(self, part: Utterance) -> Iterator[StepDocument]:
        self._parts[part.label] = part
        kind = _KINDS[part.action]
        head = {kind.id: part.id or f"${{new.{part.label}}}", **_HEADS[part.action], **(part.extra or {})}
        head |= {"toolCallName": part.name} if part.name else {}
        head |= {"parentMessageId": f"${{id.{part.parent}}}"} if part.parent else {}
        yield _event(kind.start, part, head)
        for delta in values.split(values.embed(part.text), part.chunks):
            yield _event(kind.inside, part, {"delta": delta})
        if not part.open:
            yield _event(kind.end, part)

    def _label(self, options: dict[str, Any], label: str) -> dict[str, Any]:
        self._labelled.append(labelled := {**options, "as": label})
        return labelled

    def _use(self, label: str) -> str:
        self._used.add(label)
        return label


def _event(type: str, part: Utterance, fields: dict[str, Any] | None = None) -> StepDocument:
    owner = {key: value for key, value in (part.extra or {}).items() if key == "subagentRunId"}
    step = literal_step({"type": type, _KINDS[part.action].id: part.wire_id, **owner, **(fields or {})})
    return {step.action: step.value}
