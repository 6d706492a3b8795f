"""Pytest fixtures for real clients: the built apps, Chromium, CopilotKit's runtime and the HttpAgent."""

import json
import os
import shutil
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import pytest

HERE = Path(__file__).parent
NO_TELEMETRY = {"COPILOTKIT_TELEMETRY_DISABLED": "true", "DO_NOT_TRACK": "1", "SCARF_ANALYTICS": "false"}
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
TIMEOUT_MS = 20_000
RUNTIME_AGENTS = {"/api/copilotkit": "default", "/api/copilotkit/expenses": "accountant"}
APP_ROUTES = ("/api/expenses", "/api/reports", "/api/analytics")


class QuietHandler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, format, *args):
        pass


class StaticServer(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, client_address):
        """A page that closes in the middle of a download resets its connections."""


class Post(NamedTuple):
    path: str
    body: str


class AppHandler(QuietHandler):
    """The apps' own backend: their files, their runtimes' `/info` and their API. It has no agent."""

    def do_GET(self):
        runtime, _, route = urlsplit(self.path).path.rpartition("/")
        if route == "info" and runtime in RUNTIME_AGENTS:
            self.send_info(runtime)
        else:
            super().do_GET()

    def do_POST(self):
        path = urlsplit(self.path).path
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")
        if path in RUNTIME_AGENTS and asks_for_info(body):
            self.send_info(path)
            return
        self.server.posts.append(Post(path, body))
        if path in APP_ROUTES:
            self.send_json(200, {"ok": True})
        else:
            self.send_json(404, {"error": "Not found"})

    def send_info(self, runtime):
        name = RUNTIME_AGENTS[runtime]
        agents = {name: {"name": name, "description": "", "className": "HttpAgent"}}
        self.send_json(200, {"version": "1.85.0", "mode": "sse", "agents": agents, "telemetryDisabled": True})

    def send_json(self, status, value):
        body = json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def asks_for_info(body: str) -> bool:
    try:
        return json.loads(body)["method"] == "info"
    except (ValueError, KeyError, TypeError):
        return False


class AppServer(StaticServer):
    """Serves the built apps. `posts` holds every POST that reached it, other than a request for `/info`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), partial(AppHandler, directory=HERE / "dist"))
        self.posts: list[Post] = []

    def url(self, app: str, **query) -> str:
        return f"http://localhost:{self.server_port}/{app}/?{urlencode(query)}"


@contextmanager
def serve_apps() -> Iterator[AppServer]:
    with AppServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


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
def built_dist() -> None:
    if not (HERE / "dist/form/index.html").is_file():
        pytest.skip("the apps are not built: with Node, run `npm ci && npm run build` in tests/frontends")


@pytest.fixture(scope="session")
def app_url(built_dist) -> Iterator[Callable[..., str]]:
    """`app_url("form", bug="no-retry")` is a built app's address, on an origin of its own."""
    with serve_apps() as server:
        yield server.url


@pytest.fixture
def backend(built_dist) -> Iterator[AppServer]:
    """The built apps on a server of this test's own, so that `backend.posts` holds only what this test caused."""
    with serve_apps() as server:
        yield server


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
