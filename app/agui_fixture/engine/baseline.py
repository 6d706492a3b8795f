"""The findings that a team has accepted, by case, and what they make of a row."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from agui_fixture.model.findings import Finding
from agui_fixture.model.results import Row
from agui_fixture.model.status import is_final

Baseline = Mapping[str, Sequence[Finding]]


class Acceptance(NamedTuple):
    baseline: Baseline
    refused: dict[str, str]  # Why each of these cases keeps the entries that it had.


def is_judged(row: Row) -> bool:
    """Missing evidence may hide any fault, so no list can cover it."""
    return all("at" in finding or finding["code"] == "does-not-apply" for finding in row["findings"])


def compared(row: Row, baseline: Baseline) -> Row:
    """The row may have been compared with an earlier baseline. What the settings say of it stands."""
    if not row["counts"] or row.get("skipped") or _is_listed(row):
        return row
    row = {**row, "known": False, "fixed": "reason" in row}
    row.pop("baseline", None)
    accepted = baseline.get(row["caseId"])
    if not accepted or not is_judged(row):
        return row
    new = [finding for finding in row["findings"] if finding not in accepted]
    # Some findings show only when the trial closes.
    gone = [finding for finding in accepted if finding not in row["findings"]] if is_final(row) else []
    fixed = row["fixed"] or bool(gone and not new)
    return {**row, "known": not (new or gone), "fixed": fixed, "baseline": {"new": new, "gone": gone}}


def accept(rows: Sequence[Row], baseline: Baseline) -> Acceptance:
    """Only the cases of these rows change, so a run of some cases keeps the entries of the others."""
    by_case: dict[str, list[Row]] = {}
    for row in rows:
        if row["counts"] and not row.get("skipped"):
            by_case.setdefault(row["caseId"], []).append(row)
    accepted, refused = dict(baseline), {}
    for case, trials in by_case.items():
        found = [[] if _is_listed(row) else row["findings"] for row in trials]
        if unjudged := next((row for row in trials if not is_judged(row)), None):
            code = next(finding["code"] for finding in unjudged["findings"] if "at" not in finding)
            refused[case] = f"`{code}` cannot be accepted. Mend its cause, or list the case under `skip`."
        elif not all(map(is_final, trials)):
            refused[case] = "its trial is still open, and may gain a finding. Accept again once it has closed."
        elif any(findings != found[0] for findings in found):
            refused[case] = "its trials have different findings. Give each test a case of its own, with `extends`."
        else:
            accepted[case] = found[0]
    return Acceptance({case: findings for case, findings in accepted.items() if findings}, refused)


def _is_listed(row: Row) -> bool:
    """Only `known_failures` gives a reason."""
    return row["known"] and "reason" in row
