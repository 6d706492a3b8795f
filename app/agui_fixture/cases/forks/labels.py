"""Gives each id of a conversation a label, so that every play makes fresh ones."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from agui_fixture.cases.base import NAME

REFERENCE = re.compile(rf"\$\$\{{|\$\{{(new|id)\.({NAME})\}}")
_ID_FIELDS = ("messageId", "toolCallId", "parentMessageId")
# In the app's own data, a shorter text that equals an id is taken for chance.
_TELLING_LENGTH = 8


class Labels:
    def __init__(self, events: list[Any]) -> None:
        self._mentions = Counter(_strings(events))
        self._recorded = {
            id for event in events if isinstance(event, dict) for id in _ids_of(event) if "${" not in id and id
        }
        self._labels: dict[tuple[int, str], str] = {}
        self._made_in: dict[str, int] = {}
        self._counts: Counter[str] = Counter()
        self.turn = 0

    def new(self, word: str) -> str:
        self._counts[word] += 1
        return f"{word}-{self._counts[word]}"

    def find(self, id: str) -> str | None:
        return self._labels.get(self._key(id))

    def define(self, id: str, word: str) -> tuple[str, str | None]:
        """A new label, and how to write the id if an earlier event had it."""
        label = self.new(word)
        first = self._labels.setdefault(self._key(id), label)
        return label, None if first == label else f"${{id.{first}}}"

    def stands_alone(self, id: str) -> bool:
        return self._mentions[id] == 1 and not (id.startswith("${new.") and self._mentions[id.replace("new", "id", 1)])

    def rewritten(self, value: Any, *, payload: bool = True) -> Any:
        """A copy that refers to ids by label."""
        if isinstance(value, list):
            return [self.rewritten(item, payload=payload) for item in value]
        if isinstance(value, dict):
            return {key: self.rewritten(item, payload=payload or not _names_ids(key)) for key, item in value.items()}
        if not isinstance(value, str):
            return value
        if value in self._recorded and (not payload or len(value) >= _TELLING_LENGTH):
            return self._reference(value)
        return REFERENCE.sub(lambda found: self._reference(found[0]) if found[1] else found[0], value)

    def _reference(self, id: str) -> str:
        label = self.find(id)
        return f"${{id.{label}}}" if label else f"${{new.{self.define(id, 'id')[0]}}}"

    def _key(self, id: str) -> tuple[int, str]:
        """A case may use one label in several turns, for another id in each."""
        found = REFERENCE.fullmatch(id)
        if not (found and found[1]):
            return -1, id
        if found[1] == "new":
            self._made_in[found[2]] = self.turn
        return self._made_in.get(found[2], 0), found[2]


def _names_ids(key: str) -> bool:
    return key in ("id", "messages", "toolCalls", "outcome", "interrupts") or key.endswith(("Id", "Ids"))


def _ids_of(event: dict[str, Any]) -> Iterator[str]:
    ids = [event.get(name) for name in _ID_FIELDS]
    match event:
        case {"outcome": {"interrupts": list(interrupts)}}:
            ids += [each.get("id") for each in interrupts if isinstance(each, dict)]
    return (id for id in ids if isinstance(id, str))


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
