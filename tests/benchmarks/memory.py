"""The memory of `check` and `explore` as they play 1,000 cases: the command's own, and its browser's. Linux only."""

import re
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from tests.benchmarks.harness import megabytes, tool_case
from tests.check.support import start
from tests.frontends.support import serve_apps

CASES = 1000
CALLS = 76  # Each gives 13 forks.
SAMPLED = (100, 250, 500, 750, 1000)


def descendants(pid):
    for task in Path(f"/proc/{pid}/task").glob("*"):
        with suppress(OSError):
            for child in (task / "children").read_text().split():
                yield child
                yield from descendants(child)


def shared_out(pid):
    """Chromium's processes share most of their pages, so each counts its part of them."""
    with suppress(OSError, TypeError):
        return int(re.search(r"Pss:\s*(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1]) / 1024
    return 0


def check(folder, apps):
    (folder / "cases").mkdir()
    for number in range(CASES):
        (folder / f"cases/case-{number}.yaml").write_text(tool_case(["look_up"], suites="many", input=f"Find {number}"))
    return start(folder, apps.url("expenses"), "--cases", "cases", "--suite", "many")


def explore(folder, apps):
    (folder / "long.yaml").write_text(tool_case(f"tool_{number}" for number in range(CALLS)))
    return start(folder, apps.url("vue"), "long.yaml", command="explore")


def main(names=("check", "explore")):
    for name in names:
        with serve_apps() as apps, tempfile.TemporaryDirectory() as folder:
            process, samples = {"check": check, "explore": explore}[name](Path(folder), apps), []
            for line in process.stderr:
                done = int(re.match(r"\[?(\d*)", line)[1] or 0)
                if done in SAMPLED:
                    browser = sum(map(shared_out, descendants(process.pid)))
                    samples.append(f"{megabytes(process.pid, 'VmRSS'):.0f} + {browser:.0f} MB at {done}")
                    print(samples[-1], file=sys.stderr, flush=True)
                if done == CASES or line.startswith(f"{done}/{done} "):
                    break
            process.terminate()
            process.communicate()
        assert len(samples) == len(SAMPLED), line
        print(f"{name}, the command + its browser: {', '.join(samples)}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or ("check", "explore"))
