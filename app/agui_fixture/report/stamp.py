"""When results came about, and with which version."""

from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agui_fixture.model.results import Results


def stamped(results: "Results", ran_at: float | None) -> "Results":
    """`ran_at` is in seconds since 1970, and None if nothing ran."""
    results = {**results, "fixtureVersion": _version()}
    if ran_at is not None:
        results["ranAt"] = datetime.fromtimestamp(ran_at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return results


@cache
def _version() -> str:
    from importlib.metadata import version

    return version("agui-fixture")
