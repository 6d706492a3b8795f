import base64
import hashlib
import time
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.check import support
from tests.frontends.support import HERE, QuietHandler

APP = Path(__file__).parent / "app"
LOGIN_PAGE = b'<!doctype html><input name="user"><input type="password">'
WEBSOCKET_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
TEXT_FRAME = b"\x81"


class Backend(QuietHandler):
    """Serves the Vue app under a strict Content-Security-Policy, and notes every run that reaches it."""

    def __init__(self, site, *arguments):
        self.site = site
        super().__init__(*arguments, directory=APP)

    def translate_path(self, path):
        vue = HERE / "node_modules/vue/dist/vue.runtime.global.prod.js"
        return str(vue) if path == "/vue.js" else super().translate_path(path)

    def end_headers(self):
        self.send_header("Content-Security-Policy", "default-src 'self'; img-src data:")
        super().end_headers()

    def answer(self, body=b""):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Cache-Control", "no-store")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        delay, self.site.first_delay = self.site.first_delay, 0
        time.sleep(delay)
        if self.path.startswith("/visit/"):
            self.site.visits.append(self.path.removeprefix("/visit/"))
            self.answer()
        elif self.path == "/first-time" and not self.site.was_asked:
            self.site.was_asked = True
            self.answer()
        elif self.path == "/socket":
            self.accept_socket()
        elif self.site.needs_login and "session=ada" not in self.headers.get("Cookie", ""):
            self.answer(LOGIN_PAGE)
        else:
            super().do_GET()

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.site.runs.append(self.path)
        self.answer()

    def accept_socket(self):
        digest = hashlib.sha1((self.headers["Sec-WebSocket-Key"] + WEBSOCKET_GUID).encode()).digest()
        self.send_response(101)
        self.send_header("Upgrade", "websocket")
        self.send_header("Connection", "Upgrade")
        self.send_header("Sec-WebSocket-Accept", base64.b64encode(digest).decode())
        self.end_headers()
        if self.rfile.read(1) == TEXT_FRAME:
            self.site.runs.append(self.path)
        self.close_connection = True


@pytest.fixture
def site(node):
    site = SimpleNamespace(runs=[], visits=[], needs_login=False, first_delay=0, was_asked=False)
    with support.serving(partial(Backend, site)) as site.url:
        yield site


@pytest.fixture
def check(tmp_path, chromium_path):
    pytest.importorskip("playwright")
    # A second tab costs a second cold load of the app, which a run of a few cases does not earn back.
    return partial(support.check, tmp_path, jobs=1)
