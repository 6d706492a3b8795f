"""Runs `agui-fixture check` and `explore` as a user does. The tests and the benchmarks share it."""

import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

from tests.frontends.support import LOOPBACK_ONLY, NO_TELEMETRY, StaticServer

FORM_UI = {
    "status": {"running": ".spinner", "error": "[role=alert]", "completed": ".saved", "awaiting_approval": ".approval"},
    "actions": {"retry": "button.retry", "approve": "button.yes", "reject": "button.no"},
}


@contextmanager
def serving(handler):
    with StaticServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://localhost:{server.server_port}"
        server.shutdown()


def cases(*ids):
    return [word for id in ids for word in ("--case", id)]


def start(folder: Path, url, *arguments, command="check", ui=None, settings=None, **check):
    """The command, started in `folder` with these settings."""
    folder.mkdir(parents=True, exist_ok=True)
    written = {"ui": ui, "check": {"browser_args": [LOOPBACK_ONLY], **check}, **(settings or {})}
    (folder / "agui-fixture.yaml").write_text(json.dumps(written))
    return subprocess.Popen(
        [sys.executable, "-m", "agui_fixture", command, url, "--format", "json", *map(str, arguments)],
        cwd=folder,
        env=os.environ | NO_TELEMETRY,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


class Outcome:
    def __init__(self, process):
        self.stdout, self.stderr = process.communicate(timeout=900)
        self.code = process.returncode
        is_json = self.stdout.startswith("{")
        self.rows = {row["caseId"]: row for row in json.loads(self.stdout)["results"]} if is_json else {}

    @property
    def verdicts(self):
        assert self.rows, self.stderr
        return {case: row["verdict"] for case, row in self.rows.items()}

    @property
    def findings(self):
        """For each row that is no pass, its first finding's code and event."""
        assert self.rows, self.stderr
        firsts = {case: row["findings"][0] for case, row in self.rows.items() if row["findings"]}
        return {
            case: (each["code"], each["at"]["type"]) if "at" in each else each["code"] for case, each in firsts.items()
        }

    @property
    def problems(self):
        """Every finding other than that a case does not apply."""
        assert self.rows, self.stderr
        found = ((case, finding) for case, row in self.rows.items() for finding in row["findings"])
        return [(case, finding) for case, finding in found if finding["code"] != "does-not-apply"]


def check(*arguments, **options):
    return Outcome(start(*arguments, **options))
