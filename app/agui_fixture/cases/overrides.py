"""Makes the tools of a case look like an app's own."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from agui_fixture.cases.case import Override
from agui_fixture.cases.values import embed

_NAME_KEYS = ("name", "toolCallName")


def tool_names(document: Any, within: str = "") -> Iterator[str]:
    """The name of every tool in a case document: its own, and those that steps and events spell out."""
    if isinstance(document, list):
        for item in document:
            yield from tool_names(item, within)
    elif isinstance(document, dict):
        if (name := _name_of(document, within)) is not None:
            yield name
        for key, value in document.items():
            yield from () if key in ("args", "responses") else tool_names(value, key)
    elif within == "call" and isinstance(document, str):
        yield document


def _name_of(node: dict[str, Any], within: str) -> str | None:
    name = node.get("name" if within in ("tool", "call", "function") else "toolCallName")
    return name if isinstance(name, str) else None


class Overrider:
    """Rewrites a case document from top to bottom, since a call's arguments and result follow its name."""

    def __init__(self, overrides: Mapping[str, Override]) -> None:
        self._overrides = overrides
        self.has_set_result = False
        self._calls: dict[str | None, Override | None] = {}  # By label or id. None stands for the latest call.

    def rewrite(self, node: Any, within: str = "") -> Any:
        if isinstance(node, list):
            return [self.rewrite(item, within) for item in node]
        if within == "call" and isinstance(node, str):
            node = {"name": node}
        if within == "result":
            return self._result(node if isinstance(node, dict) else {"content": node})
        if not isinstance(node, dict):
            return node
        if (name := _name_of(node, within)) is not None:
            return self._named(node, within, self._overrides.get(name))
        if node.get("type") in ("TOOL_CALL_ARGS", "TOOL_CALL_RESULT") or node.get("role") == "tool":
            return self._literal(node)
        return {key: self.rewrite(value, key) if key != "state" else value for key, value in node.items()}

    def _named(self, node: dict[str, Any], within: str, override: Override | None) -> dict[str, Any]:
        if within != "tool":
            self._calls |= dict.fromkeys([None, node.get("as"), node.get("id"), _label(node)], override)
        if override is None:
            return node
        node = {key: override.name or value if key in _NAME_KEYS else value for key, value in node.items()}
        # Arguments that are given as text are broken on purpose, and stay so.
        if override.args is not None and within in ("tool", "call") and not isinstance(node.get("args"), str):
            node["args"] = override.args
        elif override.args is not None and within == "function":
            node["arguments"] = embed(override.args)
        if within == "tool" and "state" in override.model_fields_set:
            node["state"] = override.state
        if within == "tool" and override.result is not None and (old := node.get("responses")):
            responses = old if isinstance(old, list) else [old]
            node["responses"] = [each if each.get("error") else {"result": override.result} for each in responses]
        return node

    def _result(self, node: dict[str, Any]) -> dict[str, Any]:
        override = self._calls.get(node.get("for"))
        if override is None or override.result is None:
            return node
        self.has_set_result = True
        return {**node, "content": override.result}

    def _literal(self, node: dict[str, Any]) -> dict[str, Any]:
        override = self._calls.get(_label(node) or "")
        if override and override.args is not None and _is_object(node.get("delta")):
            return {**node, "delta": embed(override.args)}
        if override and override.result is not None and "content" in node and not node.get("error"):
            self.has_set_result = True
            return {**node, "content": embed(override.result)}
        return node


def _label(node: dict[str, Any]) -> str | None:
    id = node.get("toolCallId")
    return id.removeprefix("${new.").removeprefix("${id.").removesuffix("}") if isinstance(id, str) else None


def _is_object(text: Any) -> bool:
    try:
        return isinstance(json.loads(text), dict)
    except (TypeError, ValueError):
        return False
