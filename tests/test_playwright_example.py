"""Copies examples/playwright into an empty project, as a user does, and runs it against the real form."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.frontends.support import HERE, LOOPBACK_ONLY

FORGETFUL = """
import { test } from "./agui-fixture";
test("never asks", ({ agui }) => void agui.url("tool-failure"));
"""


@pytest.fixture
def project(node, tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "examples/playwright", tmp_path, dirs_exist_ok=True)
    (tmp_path / "node_modules").symlink_to(HERE / "node_modules")
    return tmp_path


def test_it_passes_a_sound_case_and_fails_a_bug(project, server, app_url, chromium_path):
    use = {"aguiWait": 1, "launchOptions": {"executablePath": chromium_path, "args": [LOOPBACK_ONLY]}}
    (project / "playwright.config.ts").write_text(f"export default {json.dumps({'use': use, 'workers': 1})};")
    (project / "trailing.spec.ts").write_text(FORGETFUL)
    env = os.environ | {"AGUI_FIXTURE_URL": server.url, "APP_URL": app_url("form", bug="takes-late-event")}
    command = ["node_modules/.bin/playwright", "test", "--reporter=json"]
    done = subprocess.run(command, cwd=project, env=env, capture_output=True, text=True, timeout=180)
    suites = json.loads(done.stdout)["suites"]
    sound, buggy, forgetful = (spec["tests"][0]["results"][0] for suite in suites for spec in suite["specs"])
    assert sound["status"] == "passed", sound
    assert "active-attempt" in buggy["error"]["message"]
    assert "<- first divergence" in buggy["error"]["message"]
    assert "retry-after-failure.html" in [attachment["name"] for attachment in buggy["attachments"]]
    assert "not-run" in forgetful["error"]["message"]


def test_it_type_checks(project):
    command = ["node_modules/.bin/tsc", "--noEmit", "--strict", "--skipLibCheck", "--types", "node", "profile.spec.ts"]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout
