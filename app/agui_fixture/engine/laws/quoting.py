"""How a finding quotes the page."""

from agui_fixture.model.frames import Item
from agui_fixture.text import without_secrets


def quote(text: str) -> str:
    plain = without_secrets(text)
    return f'"{plain if len(plain) <= 80 else plain[:79] + "…"}"'


def name(item: Item) -> str:
    """An item, as the subject of a sentence."""
    if item.kind == "busy":
        return "A spinner in a collapsed part" if item.collapsed else "A spinner"
    if item.kind == "icon":
        return "An error icon"
    return quote(item.text) + (" (collapsed)" if item.collapsed else "")
