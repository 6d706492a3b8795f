"""What every format says about a row. All that comes out of here is printable, and none of it is markup."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import groupby, zip_longest
from typing import TYPE_CHECKING, NamedTuple

from agui_fixture.model.status import WORST_FIRST, decides, is_unplayed, standing
from agui_fixture.report import findings
from agui_fixture.text import command_line, counted, printable

if TYPE_CHECKING:
    from agui_fixture.model.results import Results, Row, TraceEvent, UiState
    from agui_fixture.report.findings import Group

COLUMNS = ("Verdict", "Case", "Trial", "Expected", "Observed", "Index", "UI", "Replay")
LANES = ("#", "Expected", "Emitted", "Observed")
NOTHING = "-"


class LaneLine(NamedTuple):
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
        sides = [counted(len(events), "event") for events in (row["expected"], row["observed"])]
    values = (label(row), row["caseId"], row["runId"] or NOTHING, *sides)
    return [
        printable(str(value)) for value in (*values, row["firstDivergentIndex"], row["ui"]["verdict"], row["replay"])
    ]


def headline(results: Results) -> str:
    return f"{results['status']}: {tally(results)}"


def tally(results: Results) -> str:
    counts = Counter(label(row) for row in worst_first(results))
    return ", ".join(f"{count} {word}" for word, count in counts.items()) or "no results"


def outcome(results: Results, new: list[Group]) -> str:
    """The title of a report whose new findings are these."""
    if new:
        failed = {row["caseId"] for group in new for row in group.cases}
        cases = {row["caseId"] for row in results["results"] if row["counts"]}
        return f"{counted(len(new), 'finding')} in {len(failed):,} of {counted(len(cases), 'case')}"
    if results["status"] == "pass":
        return "No new findings" if any(row["known"] for row in results["results"]) else "No findings"
    if results["status"] == "fail":
        return "A known finding is gone"
    return "Not everything was judged" if any(row["runId"] for row in results["results"]) else "Nothing was played"


def origin(results: Results) -> str:
    """When it ran, on which app and with which version."""
    if "fixtureVersion" not in results:
        return "These results do not say when they ran, or with which version."
    if "ranAt" not in results:
        return printable(f"From agui-fixture {results['fixtureVersion']}.")
    when = results["ranAt"].replace("T", " at ").replace("Z", " UTC")
    app = f" against {results['app']}" if "app" in results else ""
    return printable(f"Ran{app} on {when}, with agui-fixture {results['fixtureVersion']}.")


def alike(rows: Iterable[Row]) -> list[list[Row]]:
    """The trials of one case that ended in the same way are told together."""
    found: dict[object, list[Row]] = {}
    for row in rows:
        told = repr([row["findings"], row["notes"], row.get("baseline"), row.get("pageErrors")])
        shown = (row["firstDivergentIndex"], row["replay"], row.get("screenshot"), row.get("about", {}).get("should"))
        found.setdefault((row["caseId"], label(row), told, shown), []).append(row)
    return list(found.values())


def replay(row: Row) -> tuple[str, str]:
    """How to see a row's run again: advice, a command, or both."""
    if row.get("rerun"):
        return "", printable(row["rerun"])
    if "forkOf" in row:
        return printable(f"This is a fork of the trial {row['forkOf']}. Fork that trial again on the dashboard."), ""
    if row.get("ownCase"):
        return "Run the test or the command that made this trial again. Only that trial has the case.", ""
    command = command_line(["agui-fixture", "check", "APP_URL", "--case", row["caseId"], "--headed"])
    test = "Write a test that plays it" if is_unplayed(row) else f"Rerun the test of the trial {row['runId']}"
    return printable(f"{test}, or put your app's URL into this command."), printable(command)


def replay_text(row: Row) -> str:
    """What the trial's latest fork did. Empty if none was played."""
    if isinstance(row["replay"], int):
        return f"its fork diverges at {row['replay']}"
    return "" if row["replay"] == "not-run" else f"its fork's divergence: {row['replay']}"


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
    return " -> ".join(words for words, _ in groupby(ui_text(state["ui"]) for state in row["ui"]["states"]))


def lane_lines(row: Row) -> list[LaneLine]:
    """Expected and observed pair by index. Each emitted event sits beside the expected one that it carries."""
    names = list(
        dict.fromkeys(event["correlationId"] for event in (*row["expected"], *row["emitted"], *row["observed"]))
    )
    groups = [[name] for name in names] if row.get("byOperation") else [names]
    return [line for group in groups for line in _lines_of(row, group, named=len(names) > 1)]


def _lines_of(row: Row, operations: list[str], named: bool) -> list[LaneLine]:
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
            found += [LaneLine("", "", extra, "") for extra in unsent]
            unsent.clear()
        elif text in unsent:
            *before, sent = unsent[: unsent.index(text) + 1]
            found += [LaneLine("", "", extra, "") for extra in before]
            del unsent[: len(before) + 1]
        found.append(LaneLine(str(index), text, sent, event_text(seen, named), index == marked))
    return found + [LaneLine("", "", extra, "") for extra in unsent]
