"""Locales that lack a character, output that cannot be written, and shells."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from agui_fixture.text import command_line

COMMAND = [sys.executable, "-m", "agui_fixture"]
RESULTS = Path(__file__).parents[1] / "released/mixed.json"
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
CASE = "description: Café 日本\nsuites: mine\nturns: [{steps: [say: é]}]\nexpect: {text: {shows: é}}"


@pytest.mark.parametrize(
    ("locale", "arguments", "shown"),
    [
        (ASCII, "cases --cases . --suite mine", rb"Caf\xe9 \u65e5\u672c"),
        ({"PYTHONIOENCODING": "cp1252"}, "cases --cases . --suite mine", b"Caf\xe9 \\u65e5\\u672c"),
        (ASCII, "report saved.json --report out", rb"Caf\xe9"),
        (ASCII, "report saved.json --format markdown", "Café".encode()),
    ],
)
def test_a_locale_that_lacks_a_character_shows_its_escape(tmp_path, locale, arguments, shown):
    (tmp_path / "mine.yaml").write_text(CASE, "utf-8")
    (tmp_path / "saved.json").write_text(RESULTS.read_text().replace('"stuck"', json.dumps("Café")))
    done = subprocess.run([*COMMAND, *arguments.split()], cwd=tmp_path, env=os.environ | locale, capture_output=True)
    assert (done.stderr, shown in done.stdout) == (b"", True)


@pytest.mark.parametrize(
    ("redirect", "cause"), [("> /dev/full", "No space left on device"), ("", "Broken pipe"), (">&-", "it is closed")]
)
def test_output_that_cannot_be_written_is_one_line(server, trial, redirect, cause):
    command = ["sh", "-c", f'exec "$@" {redirect}', "sh", *COMMAND, "results", "--server", server.url, "--trial", trial]
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (done.returncode, done.stderr) == (2, f"agui-fixture: Cannot write the output: {cause}.\n")


def test_a_hint_reaches_a_posix_shell_word_for_word():
    words = ["http://localhost:3000/?a=1&b=$HOME", 'Ada\'s "cases"']
    line = command_line(["printf", r"%s\n", *words], "linux")
    assert subprocess.check_output(["sh", "-c", line], text=True).splitlines() == words


def test_a_hint_is_quoted_for_powershell():
    words = [r"C:\Program Files\python.exe", "-m", r"tests\cases", "http://a/?b=1&c=$d"]
    assert command_line(words, "win32") == r'& "C:\Program Files\python.exe" -m tests\cases "http://a/?b=1&c=`$d"'
