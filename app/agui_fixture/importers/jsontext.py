"""Finds JSON inside other text, and changes its values in place."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic_core import from_json

from agui_fixture.importers.capture import DECODER, json_or_text

_START = re.compile(r'[{\[](?=\s*(?:["{\[\d-]|true|false|null))')
_TOKEN = re.compile(r'"((?:[^"\\]++|\\.?)*+)("?)(\s*:)?|-?\d[\d.eE+-]*', re.DOTALL)
_CHARACTER = re.compile(r"(?i:\\ud[89ab]..\\ud[c-f]..)|\\u.{4}|\\?.", re.DOTALL)
_LONGEST_WORD = len(r"\u0000")  # The decoder reports a cut word or escape at its start.


class Found(NamedTuple):
    start: int
    end: int
    value: Any


def values_in(text: str, *, cut: bool = False) -> Iterator[Found]:
    """The outermost objects and arrays. With `cut`, one that the text ends in counts, as far as it goes."""
    position = 0
    while start := _START.search(text, position):
        found = _value_at(text, start.start(), cut)
        position = found.end if found else start.end()
        if found:
            yield found


def _value_at(text: str, start: int, cut: bool, size: int = 1024) -> Found | None:
    # An error counts the lines before it, so the decoder gets a window and not the whole text.
    window = text[start : start + size]
    try:
        value, end = DECODER.raw_decode(window)
        return Found(start, start + end, value)
    except json.JSONDecodeError as error:
        if error.pos < len(window) - _LONGEST_WORD and not error.msg.startswith("Unterminated"):
            return None
    except ValueError:
        return None
    if start + size < len(text):
        return _value_at(text, start, cut, size * 4)
    try:
        return Found(start, len(text), from_json(window.encode(), allow_partial="trailing-strings")) if cut else None
    except ValueError:
        return None


def leaves(value: Any) -> Iterator[Any]:
    """The strings and numbers."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    elif not isinstance(value, bool | None):
        yield value


def rewritten(text: str, old: Any, new: Any) -> str:
    """The JSON text of `old`, with the values of `new`, which has the same shape. The length stays."""
    changes: dict[Any, Any] = {}
    for before, after in zip(leaves(old), leaves(new), strict=True):
        if changes.get(before, before) == before:
            changes[before] = after

    def token(match: re.Match[str]) -> str:
        if match[1] is None:
            number = json_or_text(match[0])
            return match[0] if changes.get(number, number) == number else "0".ljust(len(match[0]))
        if match[3]:
            return match[0]
        before = json_or_text(f'"{match[1]}"')
        is_cut_key = not match[2] and not text[: match.start()].rstrip().endswith(":")
        # A value that the parser dropped, such as the first under a doubled key, was never looked at.
        after = changes.get(before, before if is_cut_key else "")
        if after == before:
            return match[0]
        if len(after) != len(before):
            return f'"{"*" * len(match[1])}{match[2]}'
        characters = zip(_CHARACTER.findall(match[1]), before, after, strict=True)
        return '"' + "".join(raw if was == now else now * len(raw) for raw, was, now in characters) + match[2]

    return _TOKEN.sub(token, text)
