"""A report folder never shows an earlier run's pass for a run that had no verdict."""

import shutil
import socket
from contextlib import suppress
from pathlib import Path

import pytest

from agui_fixture.cli.main import main

GREEN = Path(__file__).parents[1] / "released/passed.json"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["report", str(GREEN), "--report", "out"]) == 0
    (tmp_path / "out/mine.txt").touch()
    return tmp_path / "out"


@pytest.fixture
def held_port():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        yield deaf.getsockname()[1]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    "command",
    [
        "results --server http://127.0.0.1:{port} --report out",
        "results --format yaml --report=out",
        "report missing.json --report out",
        "check localhost:3000 --report out",
        "run --report out -- no-such-command",
    ],
)
def test_a_command_that_cannot_run_leaves_no_report(folder, held_port, command):
    with suppress(SystemExit):
        assert main(command.format(port=held_port).split()) == 2
    assert list(contents(folder)) == ["mine.txt"]


@pytest.mark.parametrize("command", ["serve --port {port} --report out", "results --report out --help"])
def test_serve_and_help_leave_the_last_report_alone(folder, held_port, command):
    before = contents(folder)
    with suppress(SystemExit):
        assert main(command.format(port=held_port).split()) == 2
    assert contents(folder) == before


def test_report_never_removes_a_file_that_it_was_given(folder):
    shutil.copy(GREEN, folder / "results.json")
    assert main(["report", "out/results.json", "missing.json", "--report", str(folder)]) == 2
    assert contents(folder) == {"mine.txt": b"", "results.json": GREEN.read_bytes()}
