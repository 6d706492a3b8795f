"""Evidence, results and `validate`, at a usual size and at ten times it."""

import json
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.benchmarks.harness import BASE, COMMAND, best, fixture, request, serving
from tests.reporting import CORRECT, DONE

QUERIES = ["trial=t0", "brief=true", *(f"format={name}" for name in ("json", "table", "junit", "markdown", "html"))]


def with_trials(count):
    with serving(fixture("--pace", 0)) as server:
        ask, observing = partial(request, server.port), 0
        for number in range(count):
            ask("POST", f"/trials/t{number}{BASE}/tool-failure")
            reports = [{"runId": f"t{number}", "caseId": "tool-failure", **each} for each in CORRECT["tool-failure"]]
            started = time.perf_counter()
            ask("POST", "/observations", [*reports, {"runId": f"t{number}", "caseId": "tool-failure", **DONE}])
            observing += time.perf_counter() - started
        times = {"POST /observations": observing / count, "first /results": best(partial(ask, "GET", "/results"), 1)}
        return times | {f"/results?{query}": best(partial(ask, "GET", f"/results?{query}"), 3) for query in QUERIES}


def validating(count):
    steps = "".join(f"      - event: {json.dumps({'type': 'CUSTOM', 'name': 'n', 'value': n})}\n" for n in range(count))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "case.yaml")
        path.write_text(f"plays_only: true\nturns:\n  - steps:\n{steps}")
        return best(lambda: subprocess.run([COMMAND, "validate", path], capture_output=True, check=True), 3)


def main():
    small, large = with_trials(1000), with_trials(10_000)
    for name, seconds in small.items():
        print(f"{name}: {seconds * 1000:.1f} ms with 1,000 trials, {large[name] * 1000:.1f} ms with 10,000")
    print(f"validate: {validating(2000):.2f} s for 2,000 events, {validating(20_000):.2f} s for 20,000")
