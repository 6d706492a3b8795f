"""Pytest fixtures for real clients: the built apps, Chromium, CopilotKit's runtime and the HttpAgent."""

import json
import os
import shutil
import subprocess
import threading
from collections.abc import Callable, Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlencode

import pytest

HERE = Path(__file__).parent
NO_TELEMETRY = {"COPILOTKIT_TELEMETRY_DISABLED": "true", "DO_NOT_TRACK": "1", "SCARF_ANALYTICS": "false"}
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
TIMEOUT_MS = 20_000


class QuietHandler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, format, *args):
        pass


class StaticServer(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, client_address):
        """A page that closes in the middle of a download resets its connections."""


@pytest.fixture(scope="session")
def node() -> str:
    """The path of Node, once the npm package is installed."""
    path = shutil.which("node")
    if not path:
        pytest.skip("Node is not on PATH")
    if not (HERE / "node_modules").is_dir():
        pytest.skip("tests/frontends/node_modules is missing: run `npm ci` in tests/frontends")
    return path


@pytest.fixture(scope="session")
def app_url() -> Iterator[Callable[..., str]]:
    """`app_url("form", bug="no-retry")` is a built app's address, on an origin of its own."""
    if not (HERE / "dist/form/index.html").is_file():
        pytest.skip("the apps are not built: with Node, run `npm ci && npm run build` in tests/frontends")
    with StaticServer(("127.0.0.1", 0), partial(QuietHandler, directory=HERE / "dist")) as static:
        threading.Thread(target=static.serve_forever, args=(0.05,), daemon=True).start()
        yield lambda app, **query: f"http://localhost:{static.server_port}/{app}/?{urlencode(query)}"
        static.shutdown()


@pytest.fixture(scope="session")
def runtime_url(node, server) -> Iterator[Callable[..., str]]:
    """`runtime_url(path, transport)` is the real runtime's address in front of the fixture's `path`."""
    with subprocess.Popen(
        [node, HERE / "runtime.mjs", server.url],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | NO_TELEMETRY,
    ) as process:
        origin = process.stdout.readline().strip()
        assert origin.startswith("http://"), f"runtime.mjs did not start; it printed {origin!r}"
        yield lambda path, transport="rest": f"{origin}/{transport}{path}"
        process.terminate()


@pytest.fixture(scope="session")
def http_agent(node) -> Callable[[list[dict]], list[list[dict]]]:
    """Runs jobs through the real HttpAgent in one process. http-agent.mjs describes jobs and results."""

    def run(jobs):
        command = [node, HERE / "http-agent.mjs"]
        done = subprocess.run(command, input=json.dumps(jobs), capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


@pytest.fixture(scope="session")
def chromium_path() -> str:
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not path:
        pytest.skip(f"no browser on PATH: looked for {', '.join(BROWSERS)}")
    return path


@pytest.fixture(scope="session")
def browser(chromium_path):
    """One Chromium that can resolve only loopback.

    Playwright's sync API keeps an event loop running in this thread for as long as the browser lives, so a
    test that calls `asyncio.run` must do it in another thread or process.
    """
    sync_api = pytest.importorskip("playwright.sync_api")
    with sync_api.sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=chromium_path, args=[LOOPBACK_ONLY])
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A page with storage of its own."""
    with browser.new_context() as context:
        context.set_default_timeout(TIMEOUT_MS)
        yield context.new_page()
