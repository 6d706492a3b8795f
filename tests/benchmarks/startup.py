"""From start to the first played turn, beside a bare FastAPI app, and the time of the quick commands."""

import compileall
import subprocess

from tests.benchmarks.harness import BASE, COMMAND, HERE, bare, best, fixture, serving


def started(command, first):
    with serving(command, first) as server:
        return server.startup


def main():
    compileall.compile_dir(HERE.parents[1] / "app", quiet=1)  # As pip does on a normal install.
    sides = [(fixture("--pace", 0), ("POST", f"{BASE}/tool-failure")), (bare("fastapi"), ("GET", "/health"))]
    ours, theirs = map(min, zip(*([started(*side) for side in sides] for _ in range(7)), strict=True))
    print(f"start to first turn: {ours:.3f} s, bare FastAPI {theirs:.3f}: {ours / theirs:.2f}x")
    with serving(fixture()) as server:
        for options in (["--help"], ["results", "--url", f"http://127.0.0.1:{server.port}"]):
            seconds = best(lambda options=options: subprocess.run([COMMAND, *options], capture_output=True))
            print(f"{options[0]}: {seconds:.3f} s")
