"""Times `check` on other kinds of page, each beside its own floor, at a usual size and at ten times it."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from urllib.request import urlopen

from tests.benchmarks.driving import floor, timed
from tests.benchmarks.harness import tool_case
from tests.check.support import serving
from tests.frontends.support import HERE, NO_TELEMETRY, AppHandler, serve_apps

CASES = 24
ROW = "<tr><td>Merchant {0}</td><td>{0}.50</td><td><span>Travel</span></td></tr>"


class WithTable(AppHandler):
    """Serves the expenses app above a table with as many elements as its query says."""

    def do_GET(self):
        path, _, query = self.path.partition("?nodes=")
        if not query:
            super().do_GET()
            return
        rows = "".join(map(ROW.format, range(int(query.partition("&")[0]) // 5)))
        page = f"{(HERE / f'dist{path}index.html').read_text()}<table>{rows}</table>".encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(page)))
        self.end_headers()
        self.wfile.write(page)


@contextmanager
def next_dev():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        "node",
        "node_modules/next/dist/bin/next",
        "dev",
        "apps/expenses-next",
        "-H",
        "127.0.0.1",
        "-p",
        str(port),
    ]
    options = {"cwd": HERE, "env": os.environ | NO_TELEMETRY, "start_new_session": True}
    url = f"http://localhost:{port}/expenses-next/?"
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), urlopen(url):  # The first request compiles the page.
                    break
                time.sleep(0.1)
            yield url
        finally:
            os.killpg(server.pid, signal.SIGTERM)


def measure(title, url, times, *arguments, **options):
    """A usual case has one tool call and a reply of 20 words."""
    with tempfile.TemporaryDirectory() as name:
        cases = Path(name, "cases")
        cases.mkdir()
        for number in range(CASES):
            (cases / f"case-{number}.yaml").write_text(tool_case(["look_up"] * times, 20 * times, suites="many"))
        least = floor(url, "case-0", "Done", cases=[cases], **options)
        seconds, played = timed(Path(name), url, "--cases", cases, "--suite", "many", *arguments)
    assert played == CASES
    print(
        f"{title}: floor {least:.2f} s, each case {seconds / played:.2f} s: {seconds / played / least:.2f}x", flush=True
    )


def main(only=()):
    with ExitStack() as stack:
        apps = stack.enter_context(serve_apps())
        tables = stack.enter_context(serving(partial(WithTable, directory=HERE / "dist")))
        kinds = {
            "plain": lambda: (apps.url("expenses"), [], {}),
            "report": lambda: (apps.url("expenses"), ["--report", "report"], {}),
            "intelligence": lambda: (
                apps.url("expenses"),
                ["--transport", "intelligence"],
                {"transport": "intelligence"},
            ),
            "next-build": lambda: (apps.url("expenses-next"), [], {}),
            "next-dev": lambda: (stack.enter_context(next_dev()), [], {}),
        }
        for nodes in (1000, 10_000) if "nodes" in only or not only else ():
            measure(f"{nodes} nodes", f"{tables}/expenses/?nodes={nodes}", 1)
        for kind in [kind for kind in kinds if kind in only or not only]:
            url, arguments, options = kinds[kind]()
            for times in (1, 10):
                measure(f"{kind}, size {times}", url, times, *arguments, **options)


if __name__ == "__main__":
    main(sys.argv[1:])
