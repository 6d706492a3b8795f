"""From text to markup."""

import re
from collections.abc import Iterable, Mapping
from html import escape

from agui_fixture.text import printable

_CODE = re.compile(r"`([^`]+)`")


def text(words: str) -> str:
    return escape(printable(words))


def prose(words: str) -> str:
    """What stands in backticks becomes code."""
    return _CODE.sub(r"<code>\1</code>", text(words))


def badge(label: str, tone: str) -> str:
    return f'<span class="badge {text(tone)}">{text(label)}</span>'


def link(anchor: str | None, markup: str) -> str:
    """A part that was left out of the page has no anchor."""
    return f'<a href="#{anchor}">{markup}</a>' if anchor else markup


def items(markups: Iterable[str], style: str = "", tag: str = "ul") -> str:
    inner = "".join(f"<li>{markup}</li>" for markup in markups)
    return inner and f'<{tag} class="{style}">{inner}</{tag}>'


def facts(markups: Mapping[str, str]) -> str:
    """An empty one is left out."""
    inner = "".join(f"<dt>{name}</dt><dd>{markup}</dd>" for name, markup in markups.items() if markup)
    return inner and f'<dl class="facts">{inner}</dl>'


def folded(summary: str, markup: str) -> str:
    return markup and f'<details class="stack"><summary>{text(summary)}</summary>{markup}</details>'
