"""Runs both images as docker/compose.yaml does. It needs a network of its own, in which it takes fixed ports."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

import yaml

from agui_fixture.client import Client
from tests.benchmarks.memory import descendants
from tests.frontends.support import HERE, AppHandler, StaticServer
from tests.image.buildah import ROOT, Store, run

SERVICES = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())["services"]
USER = 10001
# Chromium guards loopback from a page on a private address, which is what a compose service has.
FRONTEND = "172.18.0.2"


class Frontend(AppHandler):
    """The expenses app, at the root."""

    def translate_path(self, path):
        return super().translate_path("/expenses/index.html" if path.partition("?")[0] == "/" else path)


def volume(store, name):
    (folder := store.folder / name).mkdir()
    os.chown(folder, USER, USER)
    return folder


def try_server(store):
    reports, config = volume(store, "served"), store.config("server")
    inside = store.runner("server", "--volume", f"{reports}:/reports")
    healthy = [*inside, *config["Healthcheck"]["Test"][1:]]
    assert subprocess.run(healthy, capture_output=True).returncode, "The health check passes with no server."
    with subprocess.Popen([*inside, *config["Entrypoint"], *SERVICES["fixture"]["command"]]) as server:
        try:
            while subprocess.run(healthy, capture_output=True).returncode:
                assert server.poll() is None
                time.sleep(0.2)
            assert len(Client(f"http://{FRONTEND}:8420").results(suites=["core"])["results"]) == 3
            [pid] = [
                pid for pid in descendants(server.pid) if Path(f"/proc/{pid}/comm").read_text() == "agui-fixture\n"
            ]
            assert Path(f"/proc/{pid}").stat().st_uid == USER
            os.kill(int(pid), signal.SIGTERM)
            assert server.wait(10) == 0
        finally:
            server.kill()
    assert (reports / "results.json").stat().st_uid == USER
    print(f"server: healthy, serves as uid {USER}, and writes its report on SIGTERM")


def try_browser(store):
    reports, config = volume(store, "checked"), store.config("browser")
    inside = store.runner("browser", "--volume", f"{reports}:/reports", "--add-host", f"frontend:{FRONTEND}")

    def findings(*command):
        done = subprocess.run([*inside, *config["Entrypoint"], *command])
        assert done.returncode in (0, 1) and (reports / "results.json").stat().st_uid == USER
        rows = json.loads((reports / "results.json").read_text())["results"]
        return done.returncode, {finding["code"] for row in rows for finding in row["findings"]}

    _, url, *options = SERVICES["check"]["command"]
    with StaticServer((FRONTEND, 3000), partial(Frontend, directory=HERE / "dist")) as app:
        app.posts = []
        threading.Thread(target=app.serve_forever, daemon=True).start()
        assert findings("check", url, *options) == (0, set())
        code, found = findings("explore", f"{url}/?bug=handler-twice", *options)
        assert code == 1 and "repeated" in found, found
    print(f"browser: `check` passes the sound app at {url}, and `explore` finds a planted bug")


if __name__ == "__main__":
    run("ip", "link", "set", "lo", "up")
    run("ip", "address", "add", FRONTEND, "dev", "lo")
    for attempt in (try_server, try_browser):
        attempt(Store(Path(sys.argv[1])))
