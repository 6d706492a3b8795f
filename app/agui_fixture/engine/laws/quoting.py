"""How a finding quotes the page."""

from agui_fixture.engine.seen.view import View
from agui_fixture.model.frames import Item
from agui_fixture.text import without_secrets


def quote(text: str) -> str:
    plain = without_secrets(text)
    return f'"{plain if len(plain) <= 80 else plain[:79] + "…"}"'


def subject(view: View, item: Item) -> str:
    """An item without what the stream put in it."""
    mark = view.mark(item)
    if item.kind == "busy" or item.green:
        return "a green icon" if item.green else "a spinner"
    return without_secrets(mark.words)[:60] if mark and mark.words else "the stream's words"


def name(item: Item) -> str:
    """An item, as the subject of a sentence."""
    if item.kind == "busy":
        return "A spinner in a collapsed part" if item.collapsed else "A spinner"
    if item.kind == "icon":
        return "A green icon" if item.green else "An error icon"
    return quote(item.text) + (" (collapsed)" if item.collapsed else "")
