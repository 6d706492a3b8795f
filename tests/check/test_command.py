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
    outcome = check(site.url, "--case", "tool-failure", ui=ui, timeout="3s")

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


def test_a_known_failure_does_not_fail_the_check(check, site):
    known = {"case": "tool-failure", "index": "none", "layer": "ui-update", "reason": "No retry yet"}
    ui = {**support.FORM_UI, "actions": {"retry": "button.again"}}

    outcome = check(site.url, "--case", "tool-failure", ui=ui, settings={"known_failures": [known]}, grace="500ms")

    assert (outcome.verdicts, outcome.code) == ({"tool-failure": "fail"}, 0)


def test_ctrl_c_writes_what_finished_and_leaves_no_browser(site, tmp_path, chromium_path):
    mark = f"--test-mark={tmp_path}"
    arguments = [support.LOOPBACK_ONLY, mark]
    cases = ("--case", "tool-failure", "--case", "silent-gap")
    process = support.start(tmp_path, site.url, *cases, ui=support.FORM_UI, jobs=1, browser_args=arguments)
    assert process.stderr.readline().startswith("[1/2] pass")
    assert mark in subprocess.check_output(["ps", "axww"], text=True)

    os.killpg(process.pid, signal.SIGINT)  # As a terminal does.

    outcome = support.Outcome(process)
    assert (outcome.verdicts, outcome.code) == ({"tool-failure": "pass", "silent-gap": "not-run"}, 1)
    assert "interrupted" in (tmp_path / "report/results.txt").read_text()
    assert "Traceback" not in outcome.stderr
    assert mark not in subprocess.check_output(["ps", "axww"], text=True)
