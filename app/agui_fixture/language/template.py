"""JSON with `${...}` values in it, prepared once so that filling it in is one formatting call."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import Any

# In JSON text: an escaped `${`, a string that is one placeholder, or a placeholder within a string.
PLACEHOLDER = re.compile(r'(\$\$\{)|(?<=[:,\[])"\$\{([^}"|]*)\}"(?!:)|\$\{([^}"]*)\}')
_ATOM = re.compile(r"\$\$\{|\$\{[^}]*\}|.", re.DOTALL)

dumps = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode


def literal(text: str) -> str:
    """Text that stays as it is in a case file."""
    return text.replace("${", "$${")


def embed(value: Any) -> str:
    """A value as the text of a string field, such as a call's arguments. Its placeholders stay usable."""
    if isinstance(value, str):
        return re.sub(r"(\$\$\{)|\$\{([^}|]*)\}", lambda match: match[1] or f"${{{match[2]}|text}}", value)
    return PLACEHOLDER.sub(
        lambda match: match[1] or (f"${{{match[2]}|value-in-json}}" if match[2] else f"${{{match[3]}|text-in-json}}"),
        dumps(value),
    )


def split(text: str, count: int) -> list[str]:
    """At most `count` even pieces, none of which ends inside a placeholder."""
    atoms = _ATOM.findall(text)
    count = min(count, len(atoms))
    return ["".join(atoms[len(atoms) * i // count : len(atoms) * (i + 1) // count]) for i in range(count)]


def fill(value: Any, mode: str) -> bytes:
    """A value as it stands in a slot of this mode."""
    if mode == "items":
        return b"".join(encode(dumps(item)) + b"," for item in value)
    text = dumps(value)
    if mode.startswith("text"):
        text = (text if isinstance(value, str) else dumps("" if value is None else text))[1:-1]
    return encode(dumps(text)[1:-1] if mode.endswith("-in-json") else text)


def encode(text: str) -> bytes:
    # Half of a surrogate pair becomes its JSON escape.
    return text.encode("utf-8", "backslashreplace")


class Template:
    __slots__ = ("_pick", "slots", "text")

    def __init__(self, text: bytes, slots: Sequence[str] = ()) -> None:
        """`text` has `%b` for each of `slots`, which are written `name|mode`."""
        self.text = text
        self.slots = slots
        self._pick: Callable[[Mapping[str, bytes]], Any] = itemgetter(*slots) if slots else lambda _: ()

    def render(self, values: Mapping[str, bytes]) -> bytes:
        rendered: bytes = self.text % self._pick(values)
        return rendered

    @classmethod
    def join(cls, templates: Sequence["Template"]) -> "Template":
        return cls(b"".join(part.text for part in templates), [slot for part in templates for slot in part.slots])
