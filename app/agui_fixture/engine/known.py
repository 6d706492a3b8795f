"""Failures that a team has listed, so that they do not fail CI."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, model_validator

from agui_fixture.cases.base import Model, Name, several
from agui_fixture.model.findings import Finding, Law, Layer, Unmet
from agui_fixture.model.results import Row

# An entry by `index` and `layer` cannot say which finding it means, so it never covers one of these.
_GRAVE = ("crash", "false-success", "ungated")


class KnownFinding(Model):
    code: Literal[Law, Unmet]
    turn: NonNegativeInt
    index: NonNegativeInt


class KnownFailure(Model):
    case: Name
    findings: Annotated[list[KnownFinding], several(KnownFinding)] = []
    index: NonNegativeInt | Literal["none", "not-observed"] | None = None
    layer: Layer | None = None
    reason: Annotated[str, Field(min_length=1)]

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if {self.index is None, self.layer is None} != {bool(self.findings)}:
            raise ValueError("give `findings`, each with the `code`, `turn` and `index` that the failing row shows")
        return self

    def covers(self, row: Row) -> bool:
        found = row["findings"]
        if self.findings:
            return sorted(map(_key, found)) == sorted((each.code, each.turn, each.index) for each in self.findings)
        lone = len(found) == 1 and found[0]["code"] not in _GRAVE
        return lone and (self.index, self.layer) == (row["firstDivergentIndex"], found[0]["layer"])


def _key(finding: Finding) -> tuple[str, int, int]:
    return finding["code"], finding["at"]["turn"], finding["at"]["index"]


def marked(row: Row, known_failures: Iterable[KnownFailure]) -> Row:
    entries = [entry for entry in known_failures if entry.case == row["caseId"] and row["counts"]]
    if not entries or row["verdict"] not in ("pass", "fail"):
        return row
    if row["verdict"] == "pass":
        return {**row, "fixed": True, "reason": entries[0].reason}
    listing = ", ".join("{{code: {}, turn: {}, index: {}}}".format(*_key(finding)) for finding in row["findings"])
    entry = next((entry for entry in entries if entry.covers(row)), None)
    if entry is None:
        note = f"No entry in `known_failures` lists exactly these: `findings: [{listing}]`."
        return {**row, "notes": [*row["notes"], note]}
    notes = (
        [] if entry.findings else [f"In `known_failures`, replace `index` and `layer` with `findings: [{listing}]`."]
    )
    return {**row, "known": True, "reason": entry.reason, "notes": [*row["notes"], *notes]}
