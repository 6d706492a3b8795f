"""What a team has listed, accepted or skipped, so that it does not fail CI."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, model_validator

from agui_fixture.cases.base import Model, Name, Texts, several
from agui_fixture.engine.baseline import Baseline, compared, is_judged
from agui_fixture.model.codes import Law, Unmet
from agui_fixture.model.findings import Finding, Layer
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
            listed = Counter((each.code, each.turn, each.index) for each in self.findings)
            # Some findings show only when the trial closes.
            return Counter(map(_key, found)) == listed if row["closed"] else Counter(map(_key, found)) <= listed
        lone = len(found) == 1 and found[0]["code"] not in _GRAVE
        return lone and (self.index, self.layer) == (row["firstDivergentIndex"], found[0]["layer"])


class Skip(Model):
    case: Texts = []
    suite: Texts = []
    reason: Annotated[str, Field(min_length=1)]

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if not (self.case or self.suite):
            raise ValueError("give the `case` or the `suite` to skip")
        return self


def reason_to_skip(case: str, suites: Iterable[str], skips: Iterable[Skip]) -> str | None:
    names = {"all", *map(str.lower, suites)}
    return next((skip.reason for skip in skips if case in skip.case or names & set(map(str.lower, skip.suite))), None)


def marked(row: Row, skipped_because: str | None, known_failures: Iterable[KnownFailure], baseline: Baseline) -> Row:
    if skipped_because:
        return {**row, "skipped": True, "reason": skipped_because}
    return compared(_listed(row, known_failures), baseline)


def _key(finding: Finding) -> tuple[str, int, int]:
    return finding["code"], finding["at"]["turn"], finding["at"]["index"]


def _listed(row: Row, known_failures: Iterable[KnownFailure]) -> Row:
    entries = [entry for entry in known_failures if entry.case == row["caseId"] and row["counts"]]
    if not entries or row["verdict"] not in ("pass", "fail") or not is_judged(row):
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
