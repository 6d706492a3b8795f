"""Times `check` and `explore` from command to exit, beside the floor: a warm page load, one send and one reply."""

import json
import os
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

import yaml
from playwright.sync_api import sync_playwright

from agui_fixture.driver.launch import LEAN_ARGS
from agui_fixture.server.options import ServerOptions
from agui_fixture.server.run import running
from tests.check.support import check
from tests.explore.support import MARCH
from tests.frontends.support import BROWSERS, LOOPBACK_ONLY, serve_apps

LOADS = 12
IS_HYDRATED = "Object.keys(document.querySelector('textarea') ?? {}).some((key) => key.startsWith('__reactProps'))"


def floor(url, case="text-reply", last_words="", **options):
    """`options` are the server's. Without `last_words`, any reply will do."""
    path = next(filter(None, map(shutil.which, BROWSERS)))
    with running(ServerOptions(**options), pace=0) as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=path, args=[*LEAN_ARGS, LOOPBACK_ONLY]).new_page()
        times = []
        for number in range(LOADS):
            began = time.monotonic()
            runtime = f"{server}/trials/t{number}/agent-ui-debug-fixture/{case}"
            query = urlencode({"runtimeUrl": runtime, "threadId": f"thread-{number}"})
            page.goto(f"{url}&{query}", wait_until="commit")
            page.wait_for_function(IS_HYDRATED)
            page.get_by_test_id("copilot-chat-textarea").fill("Hello")
            page.get_by_test_id("copilot-send-button").click()
            page.get_by_test_id("copilot-assistant-message").filter(has_text=last_words).last.wait_for()
            times.append(time.monotonic() - began)
    return median(times[2:])


def timed(folder, url, *arguments, command="check"):
    """The seconds, and how many rows were played."""
    began = time.monotonic()
    outcome = check(folder, url, *arguments, command=command)
    assert not outcome.problems, outcome.problems
    return time.monotonic() - began, list(outcome.verdicts.values()).count("pass")


def with_words(folder, words):
    """The conversation, with so many deltas in each text."""
    case = yaml.safe_load(MARCH.read_text())
    for step in (step for turn in case["turns"] for step in turn["steps"] if "say" in step):
        step["say"] += " and more" * (words // 2)
    (path := folder / f"words-{words}.yaml").write_text(json.dumps(case))
    return path


def main():
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")
    with serve_apps() as apps, tempfile.TemporaryDirectory() as name:
        folder, url, least = Path(name), apps.url("expenses"), floor(apps.url("expenses"))
        print(f"floor: {least:.2f} s")
        print(f"core suite: {median(timed(folder, url)[0] for _ in range(3)):.1f} s", flush=True)
        for title, command, arguments in (
            ("check --suite all", "check", ["--suite", "all"]),
            ("explore, 6 deltas a text", "explore", [MARCH]),
            ("explore, 60 deltas a text", "explore", [with_words(folder, 54)]),
        ):
            seconds, played = timed(folder, url, *arguments, command=command)
            print(f"{title}: {played} in {seconds:.0f} s, each {seconds / played / least:.2f}x the floor", flush=True)
