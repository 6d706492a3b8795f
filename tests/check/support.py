"""Runs `agui-fixture check` as a user does. The tests and the benchmarks share it."""

import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from tests.frontends.support import HERE, LOOPBACK_ONLY, NO_TELEMETRY, QuietHandler, StaticServer

FORM_UI = {
    "status": {"running": ".spinner", "error": "[role=alert]", "completed": ".saved", "awaiting_approval": ".approval"},
    "actions": {"retry": "button.retry", "approve": "button.yes", "reject": "button.no"},
}
# These are the app's own buttons: no stock chat has them.
CHAT_UI = {"actions": {"approve": ".approval button.yes", "reject": ".approval button.no"}}
COPILOTKIT_UI = {"actions": {**CHAT_UI["actions"], "new_thread": "button.new-chat"}}


@contextmanager
def serving(handler):
    with StaticServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://localhost:{server.server_port}"
        server.shutdown()


def built_apps():
    return serving(partial(QuietHandler, directory=HERE / "dist"))


def start(folder: Path, url, *arguments, ui=None, settings=None, **check):
    """The command, started in `folder` with these settings. Its reports go to `folder / "report"`."""
    folder.mkdir(parents=True, exist_ok=True)
    written = {"ui": ui, "check": {"browser_args": [LOOPBACK_ONLY], **check}, **(settings or {})}
    (folder / "agui-fixture.yaml").write_text(json.dumps(written))
    command = [sys.executable, "-m", "agui_fixture", "check", url, "--format", "json", "--report", "report"]
    return subprocess.Popen(
        [*command, *arguments],
        cwd=folder,
        env=os.environ | NO_TELEMETRY,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


class Outcome:
    def __init__(self, process):
        self.stdout, self.stderr = process.communicate(timeout=1800)
        self.code = process.returncode
        self.rows = {row["caseId"]: row for row in json.loads(self.stdout)["results"]} if self.stdout else {}

    @property
    def verdicts(self):
        assert self.rows, self.stderr
        return {case: row["verdict"] for case, row in self.rows.items()}


def check(*arguments, **options):
    return Outcome(start(*arguments, **options))
