import os
import re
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
FORGETFUL_TESTS = """
import httpx, pytest
from tests.report.support import CASE, DROPS_FAILURE, play

def test_red_never_asks(agui_trial):
    play(agui_trial, DROPS_FAILURE)

def test_red_fails_after_asking(agui_trial):
    play(agui_trial).assert_passes(CASE)
    httpx.post(agui_trial.url(CASE), trust_env=False)

def test_red_is_left_unfinished(agui_server, agui_trial):
    httpx.post(agui_trial.url(CASE), trust_env=False)
    agui_server.observe({"runId": agui_trial.id, "caseId": CASE, "ui": {"status": "running"}})

def test_passes(agui_trial):
    play(agui_trial)

def test_only_wants_a_backend(agui_trial):
    httpx.post(agui_trial.url(CASE), trust_env=False)

def test_expects_the_error(agui_trial):
    with pytest.raises(AssertionError):
        play(agui_trial, DROPS_FAILURE).assert_passes(CASE)

def test_experiment(agui_trial):
    agui_trial.set_up(experiment=True)
    play(agui_trial, DROPS_FAILURE)
"""


def run_pytest(folder, source, *options):
    (folder / "test_user.py").write_text(source)
    root = Path(__file__).parents[1]
    env = os.environ | {"PYTHONPATH": f"{root / 'app'}{os.pathsep}{root}", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-q", "-p", "agui_fixture", *options]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=120).stdout


def test_under_xdist(tmp_path):
    output = run_pytest(tmp_path, USER_TESTS, "-p", "xdist", "-n", "2", "--agui-pace", "0")
    assert "1 failed, 1 passed" in output
    assert "<- first divergence" in output
    assert "tool-failure" in Path(re.search(r"agui-fixture report -+\n(.+)", output)[1]).read_text("utf-8")


def test_a_failed_trial_fails_its_test_unasked(tmp_path):
    output = run_pytest(tmp_path, FORGETFUL_TESTS, "--agui-pace", "0")
    assert "3 failed, 4 passed" in output
    assert output.count("FAILED test_user.py::test_red_") == 3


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
