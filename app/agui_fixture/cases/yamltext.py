"""Writes a case as a file that a person would have written."""

import re
from typing import Any, get_args

import yaml
from yamlcore import CoreDumper

from agui_fixture.cases.case import Case
from agui_fixture.cases.steps import Word
from agui_fixture.protocol.sse import dumps

_WIDTH = 120
_SHORT = 80  # A value whose JSON is longer takes several lines.
# A plain value stands for this option of a step.
_FIRST_OPTION = {
    "say": "text",
    "think": "text",
    "call": "name",
    "execute": "for",
    "late": "for",
    "result": "content",
    "error": "message",
    "approval": "message",
    "finish": "outcome",
    "gate": "name",
    "hang": "deadline",
    "trace": "kind",
}
_TIMES = ("pace", "takes", "after", "deadline")
_SECTIONS = ("tool", "user", "turns", "on_stop", "connect", "expect", "healthy")


class _Lines(dict[str, Any]):
    """A mapping that has a line for each key, however short it is."""


class _Dumper(CoreDumper):  # type: ignore[misc]
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def choose_scalar_style(self) -> str:
        style: str = super().choose_scalar_style()
        return '"' if style == "'" else style


def _mapping(dumper: _Dumper, value: dict[str, Any]) -> yaml.Node:
    flow = not isinstance(value, _Lines) and len(dumps(value)) <= _SHORT
    node: yaml.Node = dumper.represent_mapping("tag:yaml.org,2002:map", list(value.items()), flow_style=flow)
    return node


def _sequence(dumper: _Dumper, value: list[Any]) -> yaml.Node:
    flow = not any(isinstance(item, _Lines) for item in value) and len(dumps(value)) <= _SHORT
    node: yaml.Node = dumper.represent_sequence("tag:yaml.org,2002:seq", value, flow_style=flow)
    return node


def _text(dumper: _Dumper, value: str) -> yaml.Node:
    node: yaml.Node = dumper.represent_scalar("tag:yaml.org,2002:str", value, None if value.isprintable() else '"')
    return node


for _type, _represent in ((dict, _mapping), (_Lines, _mapping), (list, _sequence), (str, _text)):
    _Dumper.add_representer(_type, _represent)


def to_yaml(case: Case) -> str:
    """Text that loads back to the same case."""
    text = ""
    for key, value in _short(case.to_document()).items():
        section = yaml.dump(_Lines({key: value}), Dumper=_Dumper, allow_unicode=True, width=_WIDTH)
        text += f"\n{section}" if key in _SECTIONS and text else section
    return text


def _short(node: dict[str, Any]) -> _Lines:
    """Shortens a case, a turn or a `repeat`, and goes only where steps are, since all else may be the user's data."""
    lines = _Lines(node)
    for key, value in node.items():
        if key in ("turns", "branches"):
            lines[key] = [_Lines(sorted(_short(turn).items(), key=lambda item: item[0] == "steps")) for turn in value]
        elif key in ("steps", "on_stop", "connect") and value:
            lines[key] = [_step(step) for step in value]
        elif key in ("healthy", "expect", "tool") and value:
            lines[key] = _short(value) if key == "healthy" else _Lines(value)
        elif key == "user" and any(isinstance(step, dict) for step in value):
            lines[key] = [_Lines(step) if isinstance(step, dict) else step for step in value]
    return lines


def _step(step: dict[str, Any]) -> Any:
    lines = _Lines({action: _value(action, value) for action, value in step.items()})
    match list(lines.items()):
        case [(action, value)] if action in get_args(Word) and not value:
            return action
    return lines


def _value(action: str, value: Any) -> Any:
    if action == "wait":
        return _time(value)
    if action == "repeat":
        return _short(value)
    if action == "call":
        return _options(action, value[0]) if len(value) == 1 else [_options(action, call) for call in value]
    return _options(action, value) if action in _FIRST_OPTION and isinstance(value, dict) else value


def _options(action: str, options: dict[str, Any]) -> Any:
    first = _FIRST_OPTION[action]
    ordered = sorted(options.items(), key=lambda item: (item[0] != first, item[0] != "args"))
    options = {key: _time(value) if key in _TIMES else value for key, value in ordered}
    if first == "text" and len(options.get("text", ())) == 1:
        options["text"] = options["text"][0]
    return options[first] if list(options) == [first] and isinstance(options[first], str) else options


def _time(text: str) -> str:
    return re.sub(r"^0\.0*(\d+)s$", r"\1ms", text.replace(".000s", "s"))
