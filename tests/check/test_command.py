"""Set-up errors, known failures and Ctrl-C."""

import os
import signal
import subprocess

import pytest

from agui_fixture.cli.main import main
from agui_fixture.errors import FixtureError
from tests.check import support


@pytest.mark.parametrize(
    ("ui", "message"),
    [
        ({"status": {"error": "p[["}}, "`ui.status.error` is not a CSS selector: `p[[`"),
        ({"input": "#missing"}, "The text box `#missing` did not show"),
    ],
)
def test_set_up_error_names_the_selector_and_has_a_screenshot(check, site, tmp_path, ui, message):
    outcome = check(site.url, "--case", "tool-failure", "--report", "report", ui=ui, timeout="3s", jobs=2)

    assert (outcome.code, outcome.stdout) == (2, "")
    assert message in outcome.stderr
    assert (tmp_path / "report/set-up-error.png").read_bytes().startswith(b"\x89PNG")


def test_a_url_without_a_scheme_is_refused(capsys):
    assert main(["check", "localhost:3000"]) == 2
    assert "Write it like http://localhost:3000" in capsys.readouterr().err


def test_a_missing_browser_gives_the_command(monkeypatch, tmp_path):
    launch = pytest.importorskip("agui_fixture.driver.launch")
    monkeypatch.setenv("PATH", str(tmp_path))
    own = tmp_path / "playwrights-chromium"

    with pytest.raises(FixtureError, match="-m playwright install chromium"):
        launch.find_browser(None, str(own))
    own.touch()
    assert launch.find_browser(None, str(own)) == str(own)
    with pytest.raises(FixtureError, match="no browser at /no/such"):
        launch.find_browser("/no/such", str(own))


def test_an_accepted_failure_does_not_fail_the_check(check, site):
    url, one = f"{site.url}/?bug=throws", ("--case", "stop-mid-stream", "--case", "cut-mid-text")

    outcomes = [check(url, *one, *more) for more in ([], ["--accept"], [])]

    assert [outcome.code for outcome in outcomes] == [1, 0, 0], outcomes[1].stderr
    assert outcomes[2].findings == {"stop-mid-stream": "does-not-apply", "cut-mid-text": ("stuck", "CONNECTION_BROKEN")}


@pytest.mark.parametrize("place", ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"])
def test_a_browser_is_found_where_windows_puts_it(monkeypatch, tmp_path, place):
    launch = pytest.importorskip("agui_fixture.driver.launch")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path))
    (tmp_path / place).parent.mkdir(parents=True)
    (tmp_path / place).touch(mode=0o755)

    assert launch.find_browser(None, "") == str(tmp_path / place)


def test_ctrl_c_writes_what_finished_and_leaves_no_browser(site, tmp_path, chromium_path):
    mark = f"--test-mark={tmp_path}"
    arguments = [support.LOOPBACK_ONLY, mark]
    cases = ("--case", "tool-failure", "--suite", "errors")
    process = support.start(tmp_path, site.url, *cases, "--report", "report", jobs=1, browser_args=arguments)
    assert any(line.endswith(" tool-failure\n") for line in process.stderr)
    assert mark in subprocess.check_output(["ps", "axww"], text=True)

    os.killpg(process.pid, signal.SIGINT)  # As a terminal does.

    outcome = support.Outcome(process)
    assert (outcome.verdicts["tool-failure"], outcome.findings["run-error-then-send"]) == ("pass", "interrupted")
    assert outcome.code == 1
    assert "interrupted" in (tmp_path / "report/results.txt").read_text()
    assert "Traceback" not in outcome.stderr
    assert mark not in subprocess.check_output(["ps", "axww"], text=True)
