"""`--accept`: takes a run's findings into the baseline."""

import sys
from pathlib import Path

from agui_fixture.cli.settings import load_settings
from agui_fixture.engine.baseline import accept, compared
from agui_fixture.model.results import Results
from agui_fixture.model.status import status_of
from agui_fixture.server.baseline_file import BaselineFile, write_baseline
from agui_fixture.text import printable


def accepted(results: Results, config: Path | None) -> Results:
    """Writes the baseline, and gives the results as a server that reads it would."""
    rows = results["results"]
    if any(finding["code"] == "interrupted" for row in rows for finding in row["findings"]):
        _say("The run was interrupted, so nothing was accepted.")
        return results
    path = load_settings(config).baseline
    assert path, "load_settings always names one"
    baseline, refused = accept(rows, BaselineFile(path).baseline)
    write_baseline(path, baseline)
    _say(f"{path} now holds {sum(map(len, baseline.values()))} finding(s) of {len(baseline)} case(s). Commit it.")
    for case, why in refused.items():
        _say(f"{case} was not accepted: {why}")
    rows = [compared(row, baseline) for row in rows]
    return {**results, "results": rows, "status": status_of(rows, results["evicted"], results.get("idleShards", []))}


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr)
