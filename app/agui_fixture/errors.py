"""The errors that users see."""

from collections.abc import Iterable
from difflib import get_close_matches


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


def suggest(word: str, known: Iterable[str], count: int = 1) -> str:
    """A sentence that names the nearest of `known`."""
    nearest = get_close_matches(word[:100].lower(), sorted(known), n=count, cutoff=0)
    return f"Nearest: {', '.join(nearest)}." if nearest else "There are none."
