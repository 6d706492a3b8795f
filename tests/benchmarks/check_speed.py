"""Times `check` from its start to its exit: the core suite on the form, and the catalogue on a stock chat."""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path

from agui_fixture.cases.catalogue import Catalogue
from tests.check.support import COPILOTKIT_UI, FORM_UI, built_apps, check


def timed(url, *arguments, ui):
    with tempfile.TemporaryDirectory() as folder:
        began = time.monotonic()
        assert check(Path(folder), url, *arguments, ui=ui).verdicts
        return time.monotonic() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--core-only", action="store_true")
    args = parser.parse_args()
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")
    with built_apps() as origin:
        times = [timed(f"{origin}/form/", ui=FORM_UI) for _ in range(5)]
        print(f"core suite: median {statistics.median(times):.1f} s, from {min(times):.1f} to {max(times):.1f} s")
        if not args.core_only:
            catalogue = Catalogue()
            cases = [id for id in catalogue.ids if "slow" not in catalogue.get(id).case.suites]
            seconds = timed(f"{origin}/chat/", *(f"--case={id}" for id in cases), ui=COPILOTKIT_UI)
            print(f"catalogue: {len(cases)} cases in {seconds:.0f} s, {seconds / len(cases):.2f} s a case")


if __name__ == "__main__":
    main()
