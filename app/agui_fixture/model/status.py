"""From rows to the one status that gates CI."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agui_fixture.model.results import Row, Verdict

WORST_FIRST: "tuple[Verdict, ...]" = ("fail", "pending", "not-observed", "not-run", "pass")


def is_unplayed(row: "Row") -> bool:
    return [finding["code"] for finding in row["findings"]] == ["not-played"]


def is_final(row: "Row") -> bool:
    """A failure may gain a finding until its trial is closed. A case that does not apply has no trial to close."""
    return row["closed"] or row["verdict"] == "not-run"


def standing(row: "Row") -> "Verdict":
    """What a row adds to the status."""
    if row.get("skipped"):
        return "pass"
    if row["known"]:
        return "pass" if is_final(row) else "pending"
    return "fail" if row["fixed"] else row["verdict"]


def decides(row: "Row") -> bool:
    """Skipping every case is no pass."""
    return row["counts"] and not (row.get("skipped") and is_unplayed(row))


def status_of(rows: "Iterable[Row]", evicted: Mapping[str, int], idle_shards: Sequence[str] = ()) -> "Verdict":
    found = {standing(row) for row in rows if decides(row)}
    if evicted:
        found.add("not-observed")
    if idle_shards:
        found.add("not-run")
    return next((verdict for verdict in WORST_FIRST if verdict in found), "not-run")
