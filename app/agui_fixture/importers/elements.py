"""Proposes `expect.elements` from what a conversation changed on the page."""

import re
from typing import Any

from agui_fixture.importers.wording import Wording
from agui_fixture.model.session import Session, ShownText

# A replay reads each target after each event.
_MOST = 40
_PROSE_LENGTH = 80
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_UNIT = r"(?:ms|s|secs?|seconds?|m|mins?|minutes?|h|hours?)"
# Times, dates, durations and ids differ in a replay, unless the stream itself said them.
_CHANGING = re.compile(
    rf"\d+:\d\d|\d+[-/.]\d+[-/.]\d+|\b{_MONTH} \d+\b|\b\d+\.? {_MONTH}(?!\w)|\b\d[\d.]* ?{_UNIT}\b"
    r"|\b(?:ago|just now|a few seconds|less than a (?:second|minute))\b|#\w*\d\w*|(?<![\w-])(?=[a-z_-]*\d)[\w-]{6,}",
    re.IGNORECASE,
)
# A replay sends this, so the page then shows it more often.
_REPLAY_INPUT = "Hello"


def expected_elements(session: Session, wording: Wording) -> tuple[list[dict[str, Any]], list[str]]:
    """The elements, and notes on what is left out."""
    if not (session.idle and session.last):
        return [], []
    if wording.mask:
        return [], ["the masked output draws another screen, so no elements are proposed."]
    before = {each.text: each.times for each in session.idle.shown}
    new = [each for each in session.last.shown if before.get(each.text) != each.times]
    gone = [
        each._replace(times=0)
        for each in session.idle.shown
        if each.listed and each.text not in session.last.everything
    ]
    # A text's count is wrong if any one of its places differs in a replay.
    unsteady = {each.text for each in [*new, *gone] if not _is_steady(each, wording)}
    counts = {each.text: each.times for each in [*new, *gone] if each.text not in unsteady}
    # Cards and rows are short, and they are where an app's own bugs show.
    chosen = set(sorted(counts, key=lambda text: len(text) > _PROSE_LENGTH)[:_MOST])
    notes = [f"the screen has more new texts than the {_MOST} that are proposed."] * (len(counts) > _MOST)
    return [{"target": _target(text), "count": count} for text, count in counts.items() if text in chosen], notes


def _is_steady(shown: ShownText, wording: Wording) -> bool:
    return (
        any(char.isalnum() for char in shown.text)
        and shown.text != _REPLAY_INPUT
        and not wording.was_typed(shown.block)
        and wording.replayed(shown.block, "screen") == shown.block
        and all(piece in wording.said for piece in _CHANGING.findall(shown.text))
    )


def _target(text: str) -> str:
    return 'text="{}"'.format(re.sub(r'["\\]', r"\\\g<0>", text))
