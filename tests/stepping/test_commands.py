"""`check --step` and `open`, in a browser that the test looks into as a person would."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from agui_fixture.cli.main import main
from agui_fixture.client import Client
from tests.check.conftest import site  # noqa: F401
from tests.check.support import Outcome, cases
from tests.frontends.support import LOOPBACK_ONLY, NO_TELEMETRY, TIMEOUT_MS
from tests.static.support import button

expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture
def start(tmp_path, browser):
    """`start(*words)` runs the command. It gives its `process`, `read_to`, `type` and `page`."""

    def start(*words):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        arguments = [LOOPBACK_ONLY, "--headless=new", f"--remote-debugging-port={port}"]
        (tmp_path / "agui-fixture.yaml").write_text(json.dumps({"check": {"browser_args": arguments}}))
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "-m", "agui_fixture", *words]
        process = stack.enter_context(
            subprocess.Popen(command, cwd=tmp_path, env=os.environ | NO_TELEMETRY, text=True, **pipes)
        )
        stack.callback(process.terminate)

        def read_to(text):
            seen = ""
            for line in process.stderr:
                if text in line:
                    return line
                seen += line
            pytest.fail(f"The command ended without saying {text!r}:\n{seen}")

        def page():
            other = stack.enter_context(browser.browser_type.connect_over_cdp(f"http://127.0.0.1:{port}"))
            [found] = [page for context in other.contexts for page in context.pages if page.url.startswith("http")]
            return found

        def type(keys):
            print(keys, file=process.stdin, flush=True)

        return SimpleNamespace(process=process, read_to=read_to, type=type, page=page)

    with ExitStack() as stack:
        yield start


def test_check_steps_by_terminal_and_by_route_and_never_judges_a_failure_by_hand(start, site):  # noqa: F811
    words = cases("retry-after-failure", "tool-failure", "approval-required")
    check = start("check", site.url, "--step", "--format", "json", *words)
    server = Client(check.read_to("dashboard").split()[-1])
    check.read_to("retry-after-failure: held before USER_SEND")
    page = check.page()
    check.type("f")
    check.read_to("`f` is not a choice here")
    check.type("")
    check.read_to("held before RUN_STARTED (turn 1, event 0)")
    [state] = server.request("GET", "/views/stepping")
    assert page.get_by_text("Saving").count() == 0
    server.trial(state["trial"]).step("next")
    check.read_to('"toolCallName":"update_profile"')
    expect(page.get_by_text("Saving")).to_be_visible()
    check.type("f")
    check.read_to("held before VERDICT")
    expect(page.get_by_text("Failed")).to_be_visible()

    check.type("")
    check.read_to("[1/3] not-run")
    while "VERDICT" not in check.read_to("tool-failure: held before"):
        check.type("")
    check.type("")

    outcome = Outcome(check.process)  # This ends the input, so the last case runs on.
    assert outcome.verdicts == {"retry-after-failure": "not-run", "tool-failure": "pass", "approval-required": "pass"}
    assert (outcome.code, outcome.findings, site.runs) == (1, {"retry-after-failure": "by-hand"}, [])


def test_open_leaves_the_app_in_the_last_state_and_a_reload_brings_it_back(start, backend):
    opened = start("open", backend.url("expenses"), "--case", "human-tool-waits")
    opened.read_to("The page is at the end of")
    page, statuses = opened.page(), []
    page.on("response", lambda response: statuses.append(response.status))
    assert page.evaluate("Date.now()") / 1000 - time.time() < 60

    with page.expect_response(lambda response: "?stepped" in response.url):  # The app resumes after its write.
        button(page, "Approve").click()
    page.evaluate("setTimeout(() => location.reload())")
    opened.read_to("The page is at the end of")

    expect(page.get_by_text("Clear out my old drafts")).to_have_count(1)
    expect(button(page, "Approve")).to_be_enabled()
    assert (200 in statuses, 409 in statuses, backend.posts) == (True, False, [])
    page.close()
    assert opened.process.wait(60) == 0


def test_open_names_a_case_that_does_not_exist(capsys):
    assert main(["open", "http://localhost:3000", "--case", "tool-failur"]) == 2
    assert "tool-failure" in capsys.readouterr().err
