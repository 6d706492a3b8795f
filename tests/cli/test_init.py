import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import jsonschema_rs
import pytest
import yaml

from agui_fixture.cli import init
from agui_fixture.cli.main import main
from agui_fixture.cli.settings import load_settings

RELEASED = Path(__file__).parents[1] / "released/agui-fixture.yaml"


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    (tmp_path / "web app").mkdir()
    monkeypatch.chdir(tmp_path / "web app")


def job():
    return yaml.safe_load(Path("..", init.WORKFLOW_FILE).read_bytes())["jobs"]["agent-ui"]


def step(name):
    return next(step["run"] for step in job()["steps"] if step.get("name") == name)


def test_it_writes_settings_that_load_and_the_schema_that_they_name(capsys):
    assert main(["init"]) == 0
    assert "agui-fixture check http://localhost:3000 --accept" in capsys.readouterr().out
    text = Path("agui-fixture.yaml").read_text()
    validator = jsonschema_rs.validator_for(json.loads(Path(text.split("$schema=")[1].split()[0]).read_bytes()))
    uncommented = text.replace("# cases", "cases").replace("# skip", "skip").replace("#   -", "  -")
    Path("agui-fixture.yaml").write_text(uncommented)
    assert load_settings().skip[0].case == ["approval-required"]
    for valid in (uncommented, RELEASED.read_text()):
        validator.validate(yaml.safe_load(valid))
    assert not validator.is_valid({"skip": [{"case": "a"}]})


def test_it_keeps_what_is_there():
    main(["init"])
    files = [Path("agui-fixture.yaml"), Path("..", init.WORKFLOW_FILE)]
    for file in files:
        file.write_text("# Mine")
    assert main(["init"]) == 0
    assert [file.read_text() for file in files] == ["# Mine"] * 2


def test_the_job_fits_the_repository():
    Path("../pnpm-lock.yaml").touch()
    main(["init"])
    assert job()["defaults"]["run"]["working-directory"] == "web app"
    assert "pnpm install" in step("Install")


@pytest.mark.parametrize(
    ("url", "source"),
    [
        ("https://git.example/a.git", "git+https://git.example/a.git@abc"),
        ("https://token@git.example/a.git", "${{ vars.AGUI_FIXTURE_SOURCE }}"),
        ("file:///home/ada/a", "${{ vars.AGUI_FIXTURE_SOURCE }}"),
    ],
)
def test_the_job_installs_this_commit_only_from_a_public_address(monkeypatch, url, source):
    origin = json.dumps({"url": url, "vcs_info": {"vcs": "git", "commit_id": "abc"}})
    monkeypatch.setattr(init, "distribution", lambda _: SimpleNamespace(read_text=lambda _: origin))
    main(["init"])
    assert job()["env"]["AGUI_FIXTURE_SOURCE"] == source


def test_the_job_waits_for_its_own_app_and_takes_no_other():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    start = f"echo $$ > pid && exec '{sys.executable}' -m http.server --bind 127.0.0.1 {port}"
    main(["init", f"http://127.0.0.1:{port}/?a=1&b=2", "--start", start])
    command, env = ["bash", "-e", "-c", step("Start the app")], os.environ | job()["env"] | {"no_proxy": "*"}
    try:
        assert [subprocess.run(command, env=env, timeout=150).returncode for _ in range(2)] == [0, 1]
    finally:
        os.kill(int(Path("pid").read_text()), 15)


@pytest.mark.parametrize("arguments", [["localhost:3000"], ["http://ada:secret@localhost"], ["--start", "a\nb"]])
def test_bad_input_writes_nothing(arguments):
    assert (main(["init", *arguments]), os.listdir()) == (2, [])
