"""A report folder never shows an earlier run's pass for a run that had no verdict."""

import shutil
import socket
from base64 import b64encode
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import pytest

from agui_fixture.cli.main import main
from agui_fixture.report import render, write_reports
from agui_fixture.report.shards import read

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


@pytest.mark.parametrize(
    "rerun",
    [
        lambda: main(["report", str(GREEN), "--report", "out"]),
        lambda: main(["report", "missing.json", "--report", "out"]),
        lambda: write_reports(read(GREEN), Path("out")),  # As `serve` does.
    ],
)
def test_a_rerun_removes_our_pictures_and_no_others(folder, rerun):
    failed = read(GREEN.with_name("interrupted.json"))
    for row in failed["results"]:
        row.update(caseId="../tool:a/b", screenshot=b64encode(b"ours").decode())
    Path("failed.json").write_text(render(failed, "json"))
    main(["report", "failed.json", "--report", "out"])
    [ours] = folder.glob("*.jpg")
    theirs = {"tool-failure.jpg", "logo-0123abcd.jpg", f"logo-{sha256(b'theirs').hexdigest()[:8]}.jpg"}
    for name in theirs:
        (folder / name).write_bytes(b"theirs")
    shutil.copy(ours, folder / "kept.jpg")

    rerun()

    assert {path.name for path in folder.glob("*.jpg")} == {*theirs, "kept.jpg"}
