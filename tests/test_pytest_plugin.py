import os
import subprocess
import sys
from pathlib import Path

USER_TESTS = """
from tests.report.support import CASE, DROPS_FAILURE, play

def test_good(agui_trial):
    play(agui_trial).assert_passes(CASE)

def test_bad(agui_trial):
    play(agui_trial, DROPS_FAILURE).assert_passes(CASE)
"""


def run_pytest(folder, source, *options):
    (folder / "test_user.py").write_text(source)
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1]), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-q", "-p", "agui_fixture", *options]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=120).stdout


def test_under_xdist(tmp_path):
    output = run_pytest(tmp_path, USER_TESTS, "-p", "xdist", "-n", "2", "--agui-pace", "0")
    assert "1 failed, 1 passed" in output
    assert "<- first divergence" in output


def test_it_reads_the_projects_settings(tmp_path):
    listed = "known_failures: [{case: tool-failure, index: 2, layer: adapter, reason: Ticket 12}]"
    (tmp_path / "agui-fixture.yaml").write_text(listed)
    output = run_pytest(tmp_path, USER_TESTS)
    assert "1 failed, 1 passed" in output
    assert "This known failure passes now" in output


def test_with_a_running_server(tmp_path, server):
    source = f"def test_url(agui_server): assert agui_server.url == {server.url!r}"
    assert "1 passed" in run_pytest(tmp_path, source, f"--agui-url={server.url}")


def test_a_run_that_does_not_use_it_loads_nothing_more(tmp_path):
    source = """
import sys
def test_modules():
    loaded = {name for name in sys.modules if name.startswith(("agui_fixture", "pydantic", "playwright"))}
    assert loaded == {"agui_fixture", "agui_fixture.pytest_plugin"}
"""
    assert "1 passed" in run_pytest(tmp_path, source)
