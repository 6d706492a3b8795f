"""Reads one play against the healthy runs: what is new in each still, and what tells of trouble."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import compress, count

from agui_fixture.engine.journal import Play
from agui_fixture.engine.seen.film import Still, changed
from agui_fixture.engine.seen.marks import FAILURE_WORDS, SUCCESS_WORDS, Mark, says_wait, squeezed
from agui_fixture.engine.seen.reference import ANSWERS, Reference, Showing
from agui_fixture.engine.seen.story import Failure, ToolCall
from agui_fixture.engine.timeline import Timeline
from agui_fixture.model.frames import Item

# These actions begin a new exchange, whose screen is read apart from what came before.
BEGINNINGS = ("send", "retry", "new_thread")


class View(Showing):
    def __init__(self, play: Play, timeline: Timeline, reference: Reference) -> None:
        super().__init__(play, timeline)
        film = self.film
        self.reference, self.passing = reference, reference.passing
        self.idle = self.mark.of(film[0])
        self.failures = [(film.reaching(failure.at), failure) for failure in self.story.failures]
        self.failures = [(position, failure) for position, failure in self.failures if position < len(film)]
        self.refusals = [position + 1 for position in film.actions("stop", "reject")]
        illegal = [film.reaching(at) for at in self.story.illegal]
        self.troubles = sorted([*(position for position, _ in self.failures), *self.refusals, *illegal])
        calm = film[: min(self.troubles, default=len(film))]
        self._calm = {mark for still in calm for mark in self.mark.of(still)}
        self._quotes = [squeezed(words)[:40] for _, failure in self.failures for words in failure.words]
        self._fresh: dict[tuple[int, int], list[int]] = {}
        self._signals: dict[tuple[int, bool], bool] = {}
        self._signal_places: dict[tuple[int, bool], list[int]] = {}
        self._beginnings = film.actions(*BEGINNINGS)

    @cached_property
    def twins(self) -> list[Showing]:
        """The healthy runs of this very conversation."""
        turns = self.play.loaded.case.to_document().get("healthy", {}).get("turns")
        return [run for run in self.reference.runs if run.play.loaded.case.to_document().get("turns") == turns]

    def beginning(self, position: int) -> int:
        """The still just before the exchange that this one is in."""
        return max((start for start in self._beginnings if start < position), default=0)

    def fresh(self, still: Still, since: int | None = None) -> list[int]:
        """The places of the items that have come since then. Of two that are alike, the later one is the new one."""
        before = self.film[self.beginning(still.position) if since is None else since]
        key = (id(before.items), id(still.items))
        if key not in self._fresh:
            gone, come = changed(before.items, still.items)
            new = Counter(map(_identity, come)) - Counter(map(_identity, gone))
            texts, self._fresh[key] = {text for _, text, _ in new}, []
            for place in reversed([place for place, item in enumerate(still.items) if item.text in texts]):
                new[identity := _identity(still.items[place])] -= 1
                self._fresh[key] += [place] if new[identity] >= 0 else []
            self._fresh[key].reverse()
        return self._fresh[key]

    def failures_in(self, still: Still) -> list[Failure]:
        """The failures that the app has had in this still's exchange."""
        start = self.beginning(still.position)
        return [failure for position, failure in self.failures if start < position <= still.position]

    def _is_troubled(self, position: int) -> bool:
        return bool(self.troubles) and self.troubles[0] <= position

    def is_signal(self, item: Item, position: int) -> bool:
        """Whether the item tells a person that something went wrong."""
        key = (id(item), self._is_troubled(position))
        if key not in self._signals:
            self._signals[key] = not item.collapsed and item.kind not in ("field", "busy") and self._tells(item, key[1])
        return self._signals[key]

    def _tells(self, item: Item, troubled: bool) -> bool:
        if troubled and any(len(quote) > 7 and quote in squeezed(item.text) for quote in self._quotes):
            return True
        mark = self.mark(item)
        if mark is None or mark in self.idle or mark in self.reference.known:
            return False
        if FAILURE_WORDS.search(mark.words.casefold()) and (troubled or mark.kind != "button"):
            return True
        # With no healthy run to compare with, a new line may be the app's usual ending.
        unusual = troubled and bool(self.reference.runs) and mark not in self._calm
        return (mark.alarm and (unusual or mark.kind == "text")) or (unusual and mark.kind == "text")

    def signals(self, still: Still) -> list[int]:
        """The places of the signals that are no part of an earlier exchange's record."""
        key = (id(still.items), self._is_troubled(still.position))
        if key not in self._signal_places:
            told = (self.is_signal(item, still.position) for item in still.items)
            self._signal_places[key] = list(compress(count(), told))
        if not (places := self._signal_places[key]):
            return []
        fresh = [place for place in self.fresh(still) if place not in places]
        prompts = [place for place in fresh if self._is_prompt(still.items[place])]
        content = prompts[-1:] or [place for place in fresh if self._is_content(still.items[place])]
        first = next((place for place, item in enumerate(still.items) if self._is_prompt(item)), len(still.items))
        since = self.beginning(still.position)
        had_exchange = any(start < since for start in self._beginnings)

        def is_history(place: int) -> bool:
            return (
                had_exchange and (place > first or still.items[place].listed) and place < max(content[:1], default=-1)
            )

        return [place for place in places if not is_history(place)]

    def shows_answer(self, still: Still) -> bool:
        """Whether this exchange has drawn anything but the user's message and what any run shows."""
        items = (still.items[place] for place in self.fresh(still))
        return any(self._is_answer(item) for item in items if item.kind in ("text", "button"))

    def _is_answer(self, item: Item) -> bool:
        if self._is_prompt(item):
            return False
        mark, texts = self.mark(item), filter(None, (squeezed(message.text) for message in self.story.messages))
        if self.mark.repeats_stream(item) or any(text in squeezed(item.text) for text in texts):
            return True
        return mark is not None and mark not in self.reference.common

    def _is_prompt(self, item: Item) -> bool:
        return item.kind == "text" and any(item.text.endswith(text) for text in self._prompts)

    @cached_property
    def _prompts(self) -> list[str]:
        return [
            " ".join(still.frame.typed.split()) for still in self.film if still.action == "send" and still.frame.typed
        ]

    def _is_content(self, item: Item) -> bool:
        return item.kind == "text" and (self.mark.repeats_stream(item) or self.is_success(self.mark(item)))

    def is_success(self, mark: Mark | None) -> bool:
        """Whether a healthy run shows this once a tool has succeeded."""
        if mark is None or mark.kind not in ("text", "button"):
            return False
        sounds_like = bool(SUCCESS_WORDS.search(mark.words)) and not FAILURE_WORDS.search(mark.words)
        if not self.reference.runs:
            return sounds_like and mark.kind == "text" and mark not in self.idle and bool(self.story.calls)
        return self.follows_success(mark) and (sounds_like or mark.kind == "text" or "tick" in mark.words.split())

    def follows_success(self, mark: Mark) -> bool:
        return any(mark in self.reference.success.get(call.name, ()) for call in self.story.calls.values())

    def has_succeeded(self, call: ToolCall, position: int) -> bool:
        """A tool that the app declares runs in the page, so the app alone knows how it went."""
        decided = self.decided(call)
        rejected = decided - 1 in self.film.actions("reject")
        if decided > position or rejected or self.film.reaching(call.failure) <= position:
            return False
        if call.name in self.declared and not call.result:
            is_over = call.start["turn"] < self.film[position].at["turn"] or decided - 1 in self.film.actions()
            return is_over or not self.awaits_answer(position)
        return decided - 1 in self.film.actions() or self.film.reaching(call.result) <= position

    def awaits_answer(self, position: int) -> bool:
        """The stream has asked the user, or has called a tool whose prompt shows, and no answer has come."""
        film = self.film
        asked = [film.reaching(at) for at in self.story.asks]
        if self.declared & {call.name for call in self.story.calls.values()}:
            asked += self._prompted
        latest = max((start for start in asked if start <= position), default=None)
        moved_on = film.actions(*ANSWERS, *BEGINNINGS)
        return latest is not None and not any(latest <= action < position for action in moved_on)

    @cached_property
    def _prompted(self) -> list[int]:
        """The stills that have a button which answers the agent."""
        choices = self.reference.choices

        def has_choice(still: Still) -> bool:
            return any(item.kind == "button" and item.text in choices and not item.disabled for item in still.visible)

        return [
            still.position
            for still in self.film
            if {"approve", "reject"} & set(still.frame.offers) or (choices and has_choice(still))
        ]

    def lingering(self, still: Still, places: Iterable[int] | None = None) -> list[Item]:
        """The busy marks, and the text that a healthy run shows only in passing."""
        surplus = self.mark.of(still) - self.idle
        found = []
        for place in range(len(still.items)) if places is None else places:
            item = still.items[place]
            if (mark := self.mark(item)) and mark in surplus and self._lingers(still, place, mark):
                found.append(item)
        return found

    def _lingers(self, still: Still, place: int, mark: Mark) -> bool:
        item, reference = still.items[place], self.reference
        if item.kind == "busy":
            # A card that was finished in a healthy run may keep a moving ornament.
            return mark not in reference.resting or mark in self.idle
        sounds_like = says_wait(item)
        if not reference.runs:
            return item.text.endswith(("…", "...")) and sounds_like and mark in self._calm
        if mark not in self.passing or sounds_like:
            return mark in self.passing
        # A card may keep its heading, or a stand-in for a missing value, and say beside it how the call ended.
        return item.kind == "text" and mark not in reference.placeholders and not self.is_explained(still, place)

    def is_explained(self, still: Still, place: int) -> bool:
        return any(self.is_signal(item, still.position) for item in still.items[max(0, place - 3) : place + 4])


def _identity(item: Item) -> tuple[str, str, bool]:
    return item.kind, item.text, item.collapsed
