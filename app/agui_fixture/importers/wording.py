"""Keeps what was scrubbed from the streams out of the words that a case takes from the page."""

import json
import re
from collections.abc import Iterable
from typing import Any

from agui_fixture.importers.capture import CapturedFrame, Exchange, items
from agui_fixture.importers.cleaner import masked
from agui_fixture.importers.jsontext import leaves
from agui_fixture.importers.scrub import Scrubber
from agui_fixture.model.session import Session
from agui_fixture.protocol.request import at, text_of

_INPUTS = ("input", "rawEvent")
_PROSE_WORDS = 8
_WORD = re.compile(r"[^\W_]+")


def prompts_of(exchange: Exchange) -> dict[str, str]:
    """What the user has said so far, by the message's id."""
    messages = [each for each in items(at(exchange.request, "messages")) if at(each, "role") == "user"]
    return {str(message.get("id")): text_of(message) for message in messages}


def plain(text: str) -> str:
    """The words alone, since a page draws Markdown and line breaks in its own way. Each has a space on both sides."""
    return f" {' '.join(_WORD.findall(text.casefold()))} "


class Wording:
    def __init__(self, exchanges: list[Exchange], session: Session, scrubber: Scrubber, *, mask: bool) -> None:
        self.mask, self._scrubber = mask, scrubber
        prompts = {text for exchange in exchanges for text in prompts_of(exchange).values()}
        self._typed = {plain(line) for text in [*prompts, *session.secrets.values()] for line in text.splitlines()} - {
            "  "
        }
        before = " ".join(
            _said(each.frames, [frame.value for frame in each.frames], each.refusal) for each in exchanges
        )
        self.said = " ".join(
            _said(each.frames, scrubber.events(each, turn), scrubber.body(each, turn))
            for turn, each in enumerate(exchanges, 1)
        )
        # A short secret is masked where it is named, and is too short to be known again as an echo.
        kept = {word for text in [self.said, *prompts] for word in _WORD.findall(text)}
        self._gone = set(_WORD.findall(before)) - kept

    def was_typed(self, text: str) -> bool:
        """Whether it quotes a prompt or a password, or the start of one, as a thread's title does."""
        words, is_cut = plain(text), text.endswith(("…", "..."))
        return any(line in words or (is_cut and line.startswith(words.rstrip())) for line in self._typed)

    def replayed(self, text: str, place: str) -> str:
        """A text of the page, as the scrubbed streams would draw it."""
        text = text if self.mask else self._scrubber.text(text, place)
        hidden = masked if self.mask else lambda word: "*" * len(word)
        return _WORD.sub(lambda word: hidden(word[0]) if word[0] in self._gone else word[0], text)

    def typed(self, text: str, place: str) -> str:
        return masked(text) if self.mask else self._scrubber.text(text, place)


def _said(frames: list[CapturedFrame], events: Iterable[Any], body: Any) -> str:
    """All that a run's events hold, with the deltas of each part joined."""
    parts: dict[object, list[str]] = {}
    for index, (frame, event) in enumerate(zip(frames, events, strict=True)):
        is_delta = isinstance(at(event, "delta"), str)
        texts = [event["delta"]] if is_delta else [f" {leaf} " for leaf in _drawable(event)]
        parts.setdefault(frame.part or is_delta or index + 2, []).extend(texts)
    return " ".join([*map("".join, parts.values()), json.dumps(body, ensure_ascii=False)])


def _drawable(event: Any) -> Iterable[Any]:
    """A removed input or system prompt is full of the everyday words that the app uses too, so it is passed over."""
    own = {key: value for key, value in event.items() if key not in _INPUTS} if isinstance(event, dict) else event
    return (leaf for leaf in map(str, leaves(own)) if leaf[:1] in "{[" or leaf.count(" ") < _PROSE_WORDS)
