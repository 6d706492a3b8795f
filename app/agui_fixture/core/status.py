"""From rows to the one status that gates CI."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agui_fixture.core.document import Row, Verdict
    from agui_fixture.settings import KnownFailure

WORST_FIRST: "tuple[Verdict, ...]" = ("fail", "pending", "not-observed", "not-run", "pass")


def standing(row: "Row") -> "Verdict":
    """What a row adds to the status, known failures considered."""
    return "pass" if row["known"] else "fail" if row["fixed"] else row["verdict"]


def status_of(rows: "Iterable[Row]", evicted: Mapping[str, int]) -> "Verdict":
    found = {standing(row) for row in rows if row["counts"]}
    if evicted:
        found.add("not-observed")
    return next((verdict for verdict in WORST_FIRST if verdict in found), "not-run")


def mark_known(row: "Row", known_failures: "Iterable[KnownFailure]") -> None:
    row["known"] = row["fixed"] = False
    row.pop("reason", None)
    layer = row["diagnosis"] and row["diagnosis"]["layer"]
    for listed in known_failures:
        if listed.case == row["caseId"] and row["counts"]:
            known = row["verdict"] == "fail" and (listed.index, listed.layer) == (row["firstDivergentIndex"], layer)
            if known or row["verdict"] == "pass":
                row["known"], row["fixed"], row["reason"] = known, not known, listed.reason
                return
