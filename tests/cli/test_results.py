import json
import socket
import subprocess
import sys

import pytest

from agui_fixture.cli.main import main
from agui_fixture.client import Client
from tests.report.support import CASE, DROPS_FAILURE, GOOD, play


@pytest.mark.parametrize(
    ("kinds", "status", "code"), [(GOOD, "pass", 0), (DROPS_FAILURE, "fail", 1), ((), "not-run", 1)]
)
def test_it_exits_0_only_on_a_pass(server, trial, capsys, kinds, status, code):
    if kinds:
        play(Client(server.url).trial(trial), kinds)
    assert main(["results", "--server", server.url, "--trial", trial, "--case", CASE, "--format", "json"]) == code
    assert json.loads(capsys.readouterr().out)["status"] == status


def test_no_server_is_one_line(capsys):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert main(["results", "--url", f"http://127.0.0.1:{deaf.getsockname()[1]}"]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert "No server answers" in line


def test_it_loads_no_dependency(server, trial):
    command = [sys.executable, "-X", "importtime", "-m", "agui_fixture", "results", "--url", server.url]
    done = subprocess.run([*command, "--trial", trial], capture_output=True, text=True)
    assert "not-run" in done.stdout
    assert [name for name in ("pydantic", "fastapi", "typing_extensions", "httpx") if name in done.stderr] == []
