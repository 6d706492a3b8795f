"""A new project installs the wheel and the packed package, and follows docs/ci.md word for word."""

import shutil
import sys
from functools import partial

import pytest

from tests.cli.test_ci_recipe import block
from tests.frontends.support import HERE, AppHandler
from tests.npm.support import ROOT, Project
from tests.test_install import Venv

MOST_LINES = 15


@pytest.fixture(scope="module")
def project(node, wheel, tmp_path_factory):
    venv = Venv(home := tmp_path_factory.mktemp("team"), with_pip=False)
    (pip := venv.python.with_name("pip")).write_text(
        f'#!/bin/sh\nexec "{sys.executable}" -m pip --python "{venv.python}" "$@" --no-deps\n'
    )
    pip.chmod(0o755)
    project = Project(home, {name: value for name, value in venv.env.items() if not name.startswith("AGUI_")})
    shutil.copy(wheel, project.folder)
    project.succeeds(f'npm pack "{ROOT / "js"}"')
    project.succeeds(block("sh", "npm install"))
    venv.borrow_dependencies()
    return project


def write_test(project, language, runner):
    """The first line of the block names its file."""
    source = block(language, runner)
    assert len(source.splitlines()) <= MOST_LINES
    project.write(source.splitlines()[0].removeprefix("// "), source)


class Home(AppHandler):
    """Puts one app at `/`."""

    def do_GET(self):
        if self.path != "/":
            super().do_GET()
            return
        self.send_response(302)
        self.send_header("Location", self.server.home)
        self.send_header("Content-Length", "0")
        self.end_headers()


def test_playwright_is_green_and_then_red(project, backend, chromium_path):
    backend.RequestHandlerClass = partial(Home, directory=HERE / "dist")
    project.configure_playwright(chromium_path, baseURL=f"http://localhost:{backend.server_port}")
    write_test(project, "ts", "agui-fixture/playwright")
    command = block("sh", "--workers 2")

    backend.home = backend.url("expenses")
    green = project.succeeds(command)
    assert "using 2 workers" in green
    assert "2 passed" in green

    backend.home = backend.url("expenses", bug="spinner-stays")
    red = project.shell(command)
    assert red.returncode == 1
    assert all(words in red.output for words in ("1 failed", "1 passed", "still shows", "RUN_ERROR")), red.output
    assert not [post for post in backend.posts if "copilotkit" in post.path]


def test_vitest_is_green_and_then_red(project):
    shutil.copytree(HERE / "apps/form", project.folder / "src")
    shutil.copytree(HERE / "apps/shared", project.folder / "shared")
    write_test(project, "tsx", "agui-fixture/vitest")
    command = block("sh", "npx vitest")

    project.configure_vitest()
    assert "1 passed" in project.succeeds(command)

    project.configure_vitest("http://localhost/?bug=stays-running")
    red = project.shell(command)
    assert red.returncode == 1
    assert "the UI shows `running`" in red.output, red.output
