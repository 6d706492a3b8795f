"""What every format says about a row. All that comes out of here is printable, and none of it is markup."""

from __future__ import annotations

from collections import Counter
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from agui_fixture.model.status import WORST_FIRST, decides, standing
from agui_fixture.report import findings
from agui_fixture.text import printable

if TYPE_CHECKING:
    from agui_fixture.model.results import Results, Row, TraceEvent, UiState

COLUMNS = ("Verdict", "Case", "Trial", "Expected", "Observed", "Index", "UI", "Replay")
LANES = ("#", "Expected", "Emitted", "Observed")
NOTHING = "-"


class Step(NamedTuple):
    """One line across the three lanes."""

    position: str
    expected: str
    emitted: str
    observed: str
    diverges: bool = False


def label(row: Row) -> str:
    word = next((mark for mark in ("skipped", "known", "fixed") if row.get(mark)), row["verdict"])
    return word if row["counts"] else f"{word} (not counted)"


def tone(row: Row) -> str:
    """The colour of a row's label. A row that is excused must not look like a pass."""
    return "known" if row["known"] or row.get("skipped") else standing(row)


def is_red(row: Row) -> bool:
    return row["counts"] and standing(row) != "pass"


def worst_first(results: Results) -> list[Row]:
    return sorted(results["results"], key=lambda row: (not row["counts"], WORST_FIRST.index(standing(row))))


def title(row: Row) -> str:
    return printable(row["caseId"] if row["runId"] is None else f"{row['caseId']} [{row['runId']}]")


def cells(row: Row) -> list[str]:
    """Under COLUMNS: the two events at the divergence, or else how long each list is."""
    if divergence := row["divergence"]:
        sides = [event_text(divergence["expected"]), event_text(divergence["observed"])]
    else:
        sides = [f"{len(events)} event{'s' * (len(events) != 1)}" for events in (row["expected"], row["observed"])]
    values = (label(row), row["caseId"], row["runId"] or NOTHING, *sides)
    return [
        printable(str(value)) for value in (*values, row["firstDivergentIndex"], row["ui"]["verdict"], row["replay"])
    ]


def headline(results: Results) -> str:
    counts = Counter(label(row) for row in worst_first(results))
    return f"{results['status']}: {', '.join(f'{count} {word}' for word, count in counts.items()) or 'no results'}"


def status_notes(results: Results) -> list[str]:
    """What keeps the status from passing and has no row."""
    notes = [
        printable(f"{case}: {count} trial(s) were forgotten without a pass. Raise --max-trials or --retention.")
        for case, count in results["evicted"].items()
    ]
    notes += [printable(f"The shard {name} played nothing.") for name in results.get("idleShards", [])]
    if not any(map(decides, results["results"])):
        notes.append("No row counts towards the status, and that is not a pass.")
    return notes


def explanation(row: Row) -> str:
    """Why a row is not a plain pass; empty when it is."""
    return " ".join([*map(findings.placed, findings.told(row)), *_listing(row)])


def remarks(row: Row) -> list[str]:
    """What there is to say about a row beside its findings."""
    return [*_listing(row), *(printable(f"Note: {note}") for note in row["notes"])]


def _listing(row: Row) -> list[str]:
    gone = row["baseline"]["gone"] if "baseline" in row else []
    parts = [f"An accepted finding is gone, so run with --accept: {findings.sentence(each)}" for each in gone]
    if row["fixed"] and "reason" in row:
        parts.append("This known failure passes now. Remove it from `known_failures`.")
    if "reason" in row:
        parts.append(printable(f"{'Skipped' if row.get('skipped') else 'Listed'} because: {row['reason']}"))
    return parts


def browser_notes(row: Row) -> list[tuple[str, str]]:
    """What `check` adds to a row, as labels and texts."""
    notes: list[tuple[str, str]] = [("Sensor", row["sensor"] or "")] if "rerun" in row else []
    notes += [("Page error", error) for error in row.get("pageErrors", [])]
    notes += [("Screenshot", row.get("screenshotFile", "")), ("Rerun", row.get("rerun", ""))]
    return [(name, printable(text)) for name, text in notes if text]


def event_text(event: TraceEvent | None, operation: bool = False) -> str:
    if event is None:
        return NOTHING
    prefix = f"{event['correlationId']} " if operation else ""
    return printable(f"{prefix}{event['attempt']}:{event['kind']}{' (late)' if event.get('late') else ''}")


def ui_text(ui: UiState) -> str:
    parts: list[str] = [" + ".join([ui["status"], *ui.get("also", [])])]
    parts += [f"attempt {ui['attempt']}"] if "attempt" in ui else []
    parts += ["retry offered"] if ui.get("retry") else []
    parts += ["editable"] if ui.get("editable") else []
    return ", ".join(parts)


def ui_history(row: Row) -> str:
    return " -> ".join(ui_text(state["ui"]) for state in row["ui"]["states"])


def steps(row: Row) -> list[Step]:
    """Expected and observed pair by index. Each emitted event sits beside the expected one that it carries."""
    names = list(
        dict.fromkeys(event["correlationId"] for event in (*row["expected"], *row["emitted"], *row["observed"]))
    )
    groups = [[name] for name in names] if row.get("byOperation") else [names]
    return [step for group in groups for step in _steps_of(row, group, named=len(names) > 1)]


def _steps_of(row: Row, operations: list[str], named: bool) -> list[Step]:
    expected, emitted, observed = (
        [event for event in lane if event["correlationId"] in operations]
        for lane in (row["expected"], row["emitted"], row["observed"])
    )
    divergence = row["divergence"]
    culprit = divergence and (divergence["expected"] or divergence["observed"])
    marked = divergence["index"] if divergence and culprit and culprit["correlationId"] in operations else None
    unsent, found = [event_text(event, named) for event in emitted], []
    for index, (wanted, seen) in enumerate(zip_longest(expected, observed)):
        text, sent = event_text(wanted, named), ""
        if wanted is None:
            found += [Step("", "", extra, "") for extra in unsent]
            unsent.clear()
        elif text in unsent:
            *before, sent = unsent[: unsent.index(text) + 1]
            found += [Step("", "", extra, "") for extra in before]
            del unsent[: len(before) + 1]
        found.append(Step(str(index), text, sent, event_text(seen, named), index == marked))
    return found + [Step("", "", extra, "") for extra in unsent]
