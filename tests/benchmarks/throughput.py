"""Runs per second and peak memory, beside aimock on the same events."""

import json
import tempfile
from pathlib import Path
from statistics import median

from tests.benchmarks.harness import BASE, HERE, fixture, megabytes, request, serving, text_case, wrk
from tests.reporting import frames

ROUNDS, SECONDS = 3, 3
AIMOCK = HERE.parent / "frontends/aimock.mjs"


def compare(folder, case):
    with serving(fixture("--pace", 0, "--cases", folder)) as ours:
        events = frames(request(ours.port, "POST", f"{BASE}/{case}").decode())
        (folder / "events.json").write_text(json.dumps(events))
        with serving(lambda port: ["node", AIMOCK, str(port), folder / "events.json"]) as theirs:
            body = {"threadId": "t", "runId": "r", "messages": [{"id": "u", "role": "user", "content": "go"}]}
            assert len(frames(request(theirs.port, "POST", "/agui", body).decode())) == len(events)
            sides = [(ours, f"{BASE}/{case}"), (theirs, "/agui")]
            # The sides take turns, and the first round warms both up.
            rounds = [[wrk(side.port, path, SECONDS)[1] for side, path in sides] for _ in range(ROUNDS + 1)][1:]
            rate, their_rate = map(median, zip(*rounds, strict=True))
            memory, their_memory = megabytes(ours.pid), megabytes(theirs.pid)
    print(
        f"{case}, {len(events)} events: {rate:.0f} runs/s, aimock {their_rate:.0f}: {rate / their_rate:.2f}x; "
        f"peak {memory:.0f} MB, aimock {their_memory:.0f}: {memory / their_memory:.2f}x"
    )


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "short.yaml").write_text(text_case(8))
        (folder / "long.yaml").write_text(text_case(1996))
        for case in ("short", "tool-failure", "long"):
            compare(folder, case)
