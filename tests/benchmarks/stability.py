"""Runs `check --suite all` or `explore` again and again with every core kept busy. The verdicts must not vary."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.check.support import check
from tests.explore.support import MARCH
from tests.frontends.support import serve_apps


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=("check", "explore"))
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--app", default="expenses", help="one of tests/frontends")
    parser.add_argument("--bug", default="", help="a planted bug of that app")
    parser.add_argument("--busy", type=int, default=os.cpu_count(), help="how many busy loops run beside it")
    args = parser.parse_args()
    arguments = [MARCH] if args.command == "explore" else ["--suite", "all"]
    busy = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(args.busy)]
    seen = Counter()
    try:
        with serve_apps() as apps, tempfile.TemporaryDirectory() as folder:
            for _ in range(args.runs):
                outcome = check(Path(folder), apps.url(args.app, bug=args.bug), *arguments, command=args.command)
                seen.update((case, verdict, outcome.findings.get(case)) for case, verdict in outcome.verdicts.items())
                print(dict(Counter(outcome.verdicts.values())), flush=True)
    finally:
        for process in busy:
            process.kill()
    varying = {row: count for row, count in seen.items() if count != args.runs}
    print(f"{args.runs} runs; rows that varied: {varying or 'none'}")
    return int(bool(varying))


if __name__ == "__main__":
    sys.exit(main())
