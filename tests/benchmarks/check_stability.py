"""Runs `check`'s core suite again and again while one core is kept busy. The verdicts must not vary."""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.check.support import FORM_UI, built_apps, check


def summary(outcome):
    rows = outcome.rows.values()
    return tuple((row["caseId"], row["verdict"], row["firstDivergentIndex"]) for row in rows) or outcome.stderr


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--bug", default="", help="a planted bug of the form")
    args = parser.parse_args()
    busy = subprocess.Popen([sys.executable, "-c", "while True: pass"])
    try:
        with built_apps() as origin, tempfile.TemporaryDirectory() as folder:
            url = f"{origin}/form/?bug={args.bug}"
            found = Counter(summary(check(Path(folder), url, ui=FORM_UI)) for _ in range(args.runs))
    finally:
        busy.kill()
    for verdicts, count in found.items():
        print(f"{count} runs: {verdicts}")
    return int(len(found) > 1 or isinstance(next(iter(found)), str))


if __name__ == "__main__":
    sys.exit(main())
