"""The `${...}` values in a case's events. In a compiled event each is a slot, written `${name|mode}`."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from agui_fixture.protocol.sse import dumps

OF_REQUEST = ("threadId", "runId", "trialId", "attempt", "turn", "input", "toolResult")
NAMES = (*OF_REQUEST, "caseId", "operation", "n", "request", "new", "id")
# A `value` is a whole string, and keeps its JSON type. The last two stand inside JSON text, such as arguments.
MODES = ("text", "value", "text-in-json", "value-in-json")
# In a list, this stands for all the messages of the request.
HISTORY = "${history|items}"

# This matches an escaped `${` too, with no groups.
SLOT = re.compile(r'\$\$\{|\$\{([^}"|]*)(?:\|([^}"]*))?\}')
_IN_JSON = re.compile(r'(\$\$\{)|(?<=[:,\[])"\$\{([^}"|]*)\}"(?!:)|\$\{([^}"]*)\}')
_ATOM = re.compile(r"\$\$\{|\$\{[^}]*\}|.", re.DOTALL)


def literal(text: str) -> str:
    """Text that stays as it is in a case file."""
    return text.replace("${", "$${")


def embed(value: Any) -> str:
    """A value as the text of a string field, such as a call's arguments. Its placeholders stay usable."""
    if isinstance(value, str):
        return re.sub(r"(\$\$\{)|\$\{([^}|]*)\}", lambda match: match[1] or f"${{{match[2]}|text}}", value)
    return _IN_JSON.sub(
        lambda match: match[1] or (f"${{{match[2]}|value-in-json}}" if match[2] else f"${{{match[3]}|text-in-json}}"),
        dumps(value),
    )


def split(text: str, count: int) -> list[str]:
    """At most `count` even pieces, none of which ends inside a placeholder."""
    atoms = _ATOM.findall(text)
    count = min(count, len(atoms))
    return ["".join(atoms[len(atoms) * i // count : len(atoms) * (i + 1) // count]) for i in range(count)]


def joined(pieces: list[str]) -> str:
    """One text of these. A `$` at the end of one and a `{` at the start of the next make no placeholder."""
    done, text = [], []
    for piece in pieces:
        end = 0
        for slot in SLOT.finditer(piece):
            text += [piece[end : slot.start()], "${" if slot[1] is None else ""]
            end = slot.end()
            if slot[1] is not None:
                done += [literal("".join(text)), slot[0]]
                text = []
        text.append(piece[end:])
    return "".join([*done, literal("".join(text))])


def map_strings(value: Any, change: Callable[[str, bool], Any]) -> Any:
    """A copy in which each string that holds `${` is changed. `change` is told whether the string is a key."""
    if isinstance(value, str):
        return change(value, False) if "${" in value else value
    if isinstance(value, list):
        return [map_strings(item, change) for item in value]
    if isinstance(value, dict):
        return {
            change(key, True) if "${" in str(key) else key: map_strings(item, change) for key, item in value.items()
        }
    return value


def escaped(value: Any) -> Any:
    """Data that stays as it is in a compiled event."""
    return map_strings(value, lambda text, _: literal(text))


def as_text(value: Any, mode: str) -> str:
    """A value as it stands within a string."""
    if mode == "value-in-json":
        return dumps(value)
    text = value if isinstance(value, str) else "" if value is None else dumps(value)
    return dumps(text)[1:-1] if mode == "text-in-json" else text


def filled(event: Any, values: Mapping[str, Any]) -> Any:
    """A compiled event with a request's values in its slots."""

    def fill(text: str, is_key: bool) -> Any:
        whole = SLOT.fullmatch(text)
        if whole and whole[2] in ("value", "items"):
            return values[whole[1]]
        return SLOT.sub(lambda slot: "${" if slot[1] is None else as_text(values[slot[1]], slot[2]), text)

    result = map_strings(event, fill)
    if isinstance(event, dict) and isinstance(event.get("messages"), list) and event["messages"][:1] == [HISTORY]:
        result["messages"][:1] = values["history"]
    return result
