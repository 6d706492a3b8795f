"""The errors that users see."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_LISTED = 30


class FixtureError(Exception):
    """The user's input cannot be used. The message names the cause and the remedy."""

    def __init__(self, message: str, *, status: int = 422, title: str = "Invalid input") -> None:
        super().__init__(message)
        self.status = status
        self.title = title


def not_found(what: str, message: str) -> FixtureError:
    return FixtureError(message, status=404, title=f"{what} not found")


def conflict(message: str) -> FixtureError:
    return FixtureError(message, status=409, title="Conflict")


def over_limit(message: str, status: int = 413) -> FixtureError:
    return FixtureError(message, status=status, title="Limit exceeded")


def nearest(word: str, known: Iterable[str], count: int = 1) -> list[str]:
    """Those of `known` that `word` may be a slip for."""
    by_folded = {name.lower(): name for name in sorted(known)}
    return [by_folded[match] for match in get_close_matches(word[:100].lower(), by_folded, n=count)]


def suggest(word: str, known: Iterable[str], count: int = 1) -> str:
    """A sentence that names the nearest of `known`. If none is near, it names all of a short list."""
    names = list(known) if isinstance(known, list | tuple) else sorted(known)
    if near := nearest(word, names, count):
        return f"Nearest: {', '.join(near)}."
    if len(names) > _MOST_LISTED:
        return "None has a name like that."
    return f"Choose from: {', '.join(names)}." if names else "There are none."
