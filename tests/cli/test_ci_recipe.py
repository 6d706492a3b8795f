"""The shell of docs/ci.md, run as the page has it. A stand-in for `npx` plays the part of the team's tests."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
import yaml

from agui_fixture.cli.main import main
from agui_fixture.server.run import running
from tests.reporting import CORRECT, Frontend

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/ci.md").read_text("utf-8")
PLAYS = f"""exec "{sys.executable}" -c '
import httpx, os
from tests.reporting import CORRECT, Frontend
for case in CORRECT:
    Frontend(httpx.Client(base_url=os.environ["AGUI_FIXTURE_URL"], trust_env=False), "ci-1", case).play()
print("3 passed")'"""


def block(language, holding):
    return next(text for text in re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL) if holding in text)


def workflow_step():
    steps = yaml.safe_load(block("yaml", "agui-fixture run"))["jobs"]["agent-ui"]["steps"]
    return next(step["run"] for step in steps if "agui-fixture run" in step.get("run", ""))


@pytest.fixture
def last_jobs_server():
    """It has a pass for every core case, under the trial id that this job uses too."""
    with running(pace=0) as url, httpx.Client(base_url=url, trust_env=False) as http:
        for case in CORRECT:
            Frontend(http, "ci-1", case).play()
        yield url


@pytest.fixture
def shell(tmp_path, last_jobs_server):
    def shell(script, **programs):
        for name, body in {"agui-fixture": f'exec "{sys.executable}" -m agui_fixture "$@"', **programs}.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / name).chmod(0o755)
        env = os.environ | {
            "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": os.pathsep.join(map(str, [ROOT / "app", ROOT])),
            "GITHUB_STEP_SUMMARY": "summary.md",
            "AGUI_FIXTURE_URL": last_jobs_server,
            "SHARD": "1",
        }
        script = script.replace("http://127.0.0.1:8420", last_jobs_server)
        return subprocess.run(["sh", "-c", script], cwd=tmp_path, env=env, timeout=120).returncode

    return shell


@pytest.mark.parametrize(("tests", "code", "status"), [("true", 1, "not-run"), (PLAYS, 0, "pass")], ids=["none", "all"])
def test_the_workflow_judges_only_its_own_tests(shell, tmp_path, tests, code, status):
    assert shell(workflow_step(), npx=tests) == code
    assert (tmp_path / "summary.md").read_text().startswith(f"## agui-fixture {status}: 3 {status}\n")


def test_a_shard_whose_tests_fail_is_red(shell):
    assert shell(block("sh", "--shard"), npx="exit 1") != 0


@pytest.mark.parametrize("command", ["check", "explore"])
def test_the_matrix_is_green_only_with_every_shard(shell, tmp_path, last_jobs_server, command):
    steps = yaml.safe_load(block("yaml", "matrix"))["jobs"]["report"]["steps"]
    step = next(step["run"] for step in steps if command in step.get("run", ""))
    results = httpx.get(f"{last_jobs_server}/results", trust_env=False).json()
    for part, code in ((1, 2), (2, 0)):
        (tmp_path / f"{command}-{part}.json").write_text(json.dumps({**results, "shard": [part, 2]}))
        assert shell(step) == code


def test_compose_stops_when_it_cannot_have_the_port(shell):
    assert shell(block("sh", "docker compose"), docker='test "$2" != up') == 2


def test_a_built_in_port_that_is_held_runs_no_test(last_jobs_server, tmp_path, capsys):
    port = last_jobs_server.rpartition(":")[2]
    assert main(["run", "--port", port, "--", "touch", str(tmp_path / "ran")]) == 2
    assert "Cannot listen" in capsys.readouterr().err
    assert not (tmp_path / "ran").exists()


def test_a_cancelled_job_ends_its_tests_and_gives_no_verdict(tmp_path):
    command = [sys.executable, "-m", "agui_fixture", "run", "--", "sh", "-c", "echo started; exec sleep 600"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline() == "started\n"
        process.send_signal(signal.SIGTERM)
        out, err = process.communicate(timeout=60)  # The pipe stays open for as long as `sleep` lives.
    assert (process.returncode, out, "interrupted" in err) == (2, "", True)
