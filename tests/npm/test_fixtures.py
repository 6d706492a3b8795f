"""The fixtures for Playwright Test and Vitest. The tests in specs/ say in their titles how they must end."""

import json
import re
import shutil
import time
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from tests.check.conftest import Backend
from tests.check.support import serving
from tests.frontends.support import QuietHandler
from tests.npm.support import SPECS, Project


class Stranger(QuietHandler):
    def do_GET(self):
        body = b'{"status": "pass", "results": []}'
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def project(node, tmp_path):
    project = Project(tmp_path).install_packed()
    shutil.copytree(SPECS, project.folder / "tests")
    return project


def assert_as_titled(errors, count):
    assert len(errors) == count
    for title, error in errors.items():
        words = title.partition(" => ")[2]
        assert words in error if words else error == "", f"{title}\n{error}"


def test_playwright(project, chromium_path, server, app_url):
    site = SimpleNamespace(runs=[], visits=[], needs_login=False, first_delay=0)
    with serving(partial(Backend, site)) as url, serving(Stranger) as stranger:
        project.configure_playwright(chromium_path, baseURL=url)
        urls = {"AGUI_FIXTURE_URL": server.url, "FORM_URL": app_url("form"), "STRANGER_URL": stranger}
        done = project.shell("npx playwright test fixture.spec --reporter json", **urls)

    results = {spec["title"]: spec["tests"][0]["results"][0] for spec in json.loads(done.stdout)["suites"][0]["specs"]}
    assert_as_titled({title: result.get("error", {}).get("message", "") for title, result in results.items()}, 13)
    for title, result in results.items():
        if title.startswith(("reads elements", "never asks", "fails after")):
            assert "agui-fixture.html" in [each["name"] for each in result["attachments"]]
    assert site.runs == []


def test_vitest(project):
    ui = {"status": {"running": ".running", "error": ".error", "completed": ".done"}, "actions": {"retry": "button"}}
    project.write("agui-fixture.yaml", json.dumps({"ui": ui}))
    project.configure_vitest()
    # Under `run`, the last report shows whether a later test spoilt an earlier one's pass.
    tests = "npx vitest run fixture.test --environment jsdom --reporter json --outputFile tests.json"
    done = project.shell(f"npx agui-fixture run --format json -- {tests}")

    assert done.returncode == 3, done.output
    results = json.loads((project.folder / "tests.json").read_text())["testResults"][0]["assertionResults"]
    errors = {result["title"]: "".join(result["failureMessages"][:1]) for result in results}
    assert_as_titled(errors, 9)
    rows = json.loads(done.stdout)["results"]
    assert [row["verdict"] for row in rows if row["caseId"].startswith("inline-")] == ["pass", "pass"]
    reports = re.findall(r"^Report: (.+)$", "\n".join(errors.values()), re.MULTILINE)
    assert ["tool-failure" in Path(path).read_text("utf-8") for path in reports] == [True] * 3


def test_a_workers_server_ends_with_a_worker_that_is_killed(project):
    script = """
        const { url } = await (await import("./node_modules/agui-fixture/lib/command.js")).openServer({});
        process.stdout.write((await fetch(url + "/health")).url, () => process.kill(process.pid, "SIGKILL"));
    """
    project.write("worker.mjs", script)
    url = project.shell("node worker.mjs").stdout
    assert url.startswith("http://127.0.0.1:")

    deadline = time.monotonic() + 60
    with pytest.raises(httpx.TransportError):
        while time.monotonic() < deadline:
            httpx.get(url, trust_env=False)
            time.sleep(0.05)


def test_the_types(project):
    project.write(
        "tests/wrong.ts", 'import { test } from "agui-fixture/playwright";\ntest("", ({ agui }) => agui.step(1));'
    )
    done = project.shell("npx tsc --noEmit --strict --skipLibCheck --types node --module preserve tests/*.ts")
    assert re.findall(r"^(\S+)\(.*error", done.stdout, re.MULTILINE) == ["tests/wrong.ts"], done.output
