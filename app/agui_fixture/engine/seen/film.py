"""The frames of one play, each made whole."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import takewhile
from operator import is_
from typing import NamedTuple

from agui_fixture.model.findings import At
from agui_fixture.model.frames import Frame, Item

# A panel that prints the stream itself is for developers, so it neither shows a reply nor reports an error.
_RAW_EVENT = re.compile(r'"type"\s*:\s*"[A-Z]+_[A-Z_]+"')


class Still(NamedTuple):
    position: int
    frame: Frame
    items: list[Item]

    @property
    def at(self) -> At:
        return self.frame.at

    @property
    def action(self) -> str | None:
        """What the user does next, on the page as it is in this still."""
        return self.at["type"].removeprefix("USER_").lower() if self.frame.moment == "action" else None

    @property
    def rests(self) -> bool:
        return self.frame.moment in ("rest", "later") and not self.frame.streams

    @property
    def visible(self) -> Iterator[Item]:
        return (item for item in self.items if not item.collapsed)

    def text(self) -> str:
        return " ".join(item.text for item in self.visible if item.kind in ("text", "button"))


class Film(list[Still]):
    def __init__(self, frames: Iterable[Frame]) -> None:
        super().__init__()
        items: list[Item] = []
        shown, raw = items, set[int]()
        self._by_turn: dict[int, list[Still]] = {}
        for position, frame in enumerate(frames):
            if frame.items or frame.head + frame.tail != len(items):
                items = [*items[: frame.head], *frame.items, *items[len(items) - frame.tail :]]
                raw.update(id(item) for item in frame.items if _RAW_EVENT.search(item.text))
                shown = [item for item in items if id(item) not in raw] if raw else items
            # Stills in which nothing changed share one list, so that it is read only once.
            still = Still(position, frame, shown)
            self.append(still)
            # The frame of a request has the index of the first event, and is taken before it.
            if not frame.at["type"].startswith(("USER_", "REQUEST")):
                self._by_turn.setdefault(frame.at["turn"], []).append(still)

        self.typed = [still.frame.typed for still in self if still.frame.typed]
        self._actions = [(still.position, still.action) for still in self if still.action]

    def reaching(self, at: At | None) -> int:
        """The position of the first still in which the app had this event. Past the end, if it never did."""
        stills = self._by_turn.get(at["turn"], []) if at else []
        place = bisect_left(stills, at["index"], key=lambda still: still.at["index"]) if at else 0
        return stills[place].position if place < len(stills) else len(self)

    def actions(self, *names: str) -> list[int]:
        return [position for position, action in self._actions if not names or action in names]

    def next_action(self, position: int) -> int:
        """The still just before the user's next action, or else the last one."""
        return next((action for action in self.actions() if action > position), len(self) - 1)

    def next_rest(self, position: int) -> int:
        return next((still.position for still in self[position:] if still.rests), len(self) - 1)


def changed(before: list[Item], after: list[Item]) -> tuple[list[Item], list[Item]]:
    """Gives both lists without their common start and end, which are most of a large page."""
    head = sum(takewhile(bool, map(is_, before, after)))
    tail = sum(takewhile(bool, map(is_, reversed(before[head:]), reversed(after[head:]))))
    return before[head : len(before) - tail], after[head : len(after) - tail]
