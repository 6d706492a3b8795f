"""A mark is what remains of an item once the stream's own words, ids and numbers are taken out of it."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from agui_fixture.engine.seen.film import Still, changed
from agui_fixture.engine.seen.story import Story
from agui_fixture.model.frames import Item

FAILURE_WORDS = re.compile(
    r"\b(errors?|fail(ed|ure|s)?|wrong|unable|unavailable|could ?n.?o?t|did ?n.?o?t|cannot|interrupted|incomplete"
    r"|stopped|cancell?ed|aborted|timed out|retry|try again)\b"
)
SUCCESS_WORDS = re.compile(
    r"\b(done|saved|success(ful(ly)?)?|succeeded|completed?|finished|added|created|updated|deleted|sent|submitted"
    r"|approved|accepted|confirmed|booked|launched)\b"
)
# A tick or a past tense says that a thing was done, unless it says only that the user answered.
DEED_WORDS = re.compile(
    r"\b(tick|paid|(?!answered|responded|replied|received|recorded|resolved|reviewed|decided|selected|handled|closed"
    r"|noted|used|called)[a-z]{3,}ed)\b"
)
_PROGRESS_WORDS = re.compile(
    r"(…|\.\.\.)$|^\W*[A-Z][a-z]{2,}ing\b"
    r"|(?i:\b(in progress|please wait|running|loading|working|pending|executing|calling)\b)"
)
_WORD = re.compile(r"[^\W_]+")
_PAYLOAD = re.compile(r'^\s*[{\[]|"\s*:\s*["\d{\[tfn]')
_LONGEST_MARK = 60
# A card may tell its outcome by a sign alone.
_SIGNS = {**dict.fromkeys("✓✔✅", "tick"), **dict.fromkeys("✗✘❌⚠", "cross")}


class Mark(NamedTuple):
    kind: str
    words: str
    alarm: bool
    green: bool


def squeezed(text: str) -> str:
    """Markdown and layout change spaces and punctuation, so only letters and digits are compared."""
    return "".join(_WORD.findall(text.casefold()))


def says_wait(item: Item) -> bool:
    return item.kind == "busy" or (item.kind in ("text", "button") and bool(_PROGRESS_WORDS.search(item.text)))


def is_payload(text: str) -> bool:
    return bool(_PAYLOAD.search(text))


class Marker:
    """Knows what one play's streams said."""

    def __init__(self, story: Story) -> None:
        self._spoken = "|".join(map(squeezed, story.spoken()))
        self._raw = "".join([*story.spoken(), *story.said])
        self._phrases: dict[str, list[list[str]]] = {}
        for text in story.said:
            if words := _WORD.findall(text.casefold()):
                self._phrases.setdefault(words[0][:2], []).append(words)
        self._marks: dict[int, Mark | None] = {}  # By the identity of an item, which the film keeps alive.
        self._counts: dict[int, Counter[Mark]] = {}
        self._latest: tuple[list[Item], Counter[Mark]] = [], Counter()

    def __call__(self, item: Item) -> Mark | None:
        """None for an item that only repeats the stream."""
        if id(item) not in self._marks:
            words = item.text if item.kind in ("icon", "busy") else self._own_words(item.text)
            self._marks[id(item)] = (
                Mark(item.kind, words, item.alarm, item.green) if words or item.kind != "text" else None
            )
        return self._marks[id(item)]

    def count(self, items: Iterable[Item]) -> Counter[Mark]:
        return Counter(filter(None, map(self, items)))

    def of(self, still: Still) -> Counter[Mark]:
        if id(still.items) not in self._counts:
            items, counts = self._latest
            gone, come = changed(items, still.items)
            self._counts[id(still.items)] = counts = counts - self.count(gone) + self.count(come)
            self._latest = still.items, counts
        return self._counts[id(still.items)]

    def is_spoken(self, text: str) -> bool:
        """Whether the text is a message, or the beginning of one. A short word may be the app's own by chance."""
        plain = squeezed(text)
        return f"|{plain}" in f"|{self._spoken}" or (len(plain) > 11 and plain in self._spoken)

    def repeats_stream(self, item: Item) -> bool:
        """A clock or an id has no mark either, though the stream did not say it."""
        words = _WORD.findall(item.text)
        said = any(map(str.isalpha, words)) or (bool(words) and self.is_spoken(item.text))
        return said and self(item) is None

    def _own_words(self, text: str) -> str:
        signs = [_SIGNS[sign] for sign in sorted(_SIGNS.keys() & text) if sign not in self._raw]
        if is_payload(text) or self.is_spoken(text):
            return "" if squeezed(text) else " ".join(signs)
        words, own, position = _WORD.findall(text.casefold()), list[str](), 0
        while position < len(words) and len(own) < _LONGEST_MARK:
            word = words[position]
            quoted = max((_quoted(words, position, phrase) for phrase in self._phrases.get(word[:2], ())), default=0)
            if not quoted and word.isalpha():
                own.append(word)
            position += quoted or 1
        return " ".join([*signs, *own])


def _quoted(words: list[str], start: int, phrase: list[str]) -> int:
    """How many words from `start` on quote the phrase. A value that still streams is cut short at the line's end."""
    count = 0
    for word, said in zip(words[start : start + len(phrase)], phrase, strict=False):
        if word != said:
            return count + 1 if start + count + 1 == len(words) and said.startswith(word) else 0
        count += 1
    return count
