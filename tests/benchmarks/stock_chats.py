"""Runs the catalogue on the stock chats, and writes the table in docs/stock-chats.md.

Each app's report, with its screenshots, goes to FOLDER/<app>/report. An app that has one there is not run again.
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path

from tests.check.support import CHAT_UI, COPILOTKIT_UI, built_apps, check
from tests.frontends.support import HERE

DOC = HERE.parents[1] / "docs/stock-chats.md"
MARK = "<!-- The rest is generated. -->"
APPS = {
    "chat": ("CopilotKit v2", COPILOTKIT_UI, ["@copilotkit/react-core"]),
    "legacy": ("CopilotKit legacy", COPILOTKIT_UI, ["@copilotkit/react-ui", "@copilotkit/react-core"]),
    "assistant": ("assistant-ui", CHAT_UI, ["@assistant-ui/react", "@assistant-ui/react-ag-ui", "@ag-ui/client"]),
}
VERDICTS = ("pass", "fail", "not-observed", "not-run")


def rows_of(app, origin, folder):
    saved = folder / app / "report/results.json"
    if not saved.exists():
        began = time.monotonic()
        outcome = check(folder / app, f"{origin}/{app}/", "--suite", "all", ui=APPS[app][1])
        print(f"{app}: {len(outcome.verdicts)} cases in {time.monotonic() - began:.0f} s")
    return {row["caseId"]: row for row in json.loads(saved.read_text())["results"]}


def table(lines):
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in [lines[0], ["---"] * len(lines[0]), *lines[1:]])


def version(package):
    return f"`{package}` {json.loads((HERE / 'node_modules' / package / 'package.json').read_text())['version']}"


def cell(row):
    return f"**fail** ({row['diagnosis']['layer']})" if row["verdict"] == "fail" else row["verdict"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    folder = parser.parse_args().folder.resolve()
    with built_apps() as origin:
        rows = {app: rows_of(app, origin, folder) for app in APPS}
    totals = [["App", "Versions", *VERDICTS]]
    for app, (name, _, packages) in APPS.items():
        counts = Counter(row["verdict"] for row in rows[app].values())
        totals.append([name, ", ".join(map(version, packages)), *(counts[verdict] for verdict in VERDICTS)])
    cases = [["Case", *(name for name, _, _ in APPS.values())]]
    cases += [[f"`{case}`", *(cell(rows[app][case]) for app in APPS)] for case in rows["chat"]]
    head = DOC.read_text().partition(MARK)[0]
    DOC.write_text(f"{head}{MARK}\n\n## Totals\n\n{table(totals)}\n\n## Every case\n\n{table(cases)}\n")


if __name__ == "__main__":
    main()
