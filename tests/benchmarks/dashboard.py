"""From opening the dashboard in Chromium to its first row, with 500 trials and with 5,000."""

import shutil

from playwright.sync_api import sync_playwright

from tests.benchmarks.harness import BASE, best, fixture, request, serving
from tests.frontends.support import BROWSERS, LOOPBACK_ONLY


def main():
    executable = next(filter(None, map(shutil.which, BROWSERS)))
    with serving(fixture("--pace", 0)) as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=executable, args=[LOOPBACK_ONLY]).new_page()

        def load():
            page.goto(f"http://127.0.0.1:{server.port}/")
            page.wait_for_selector("tbody tr")

        for first, count in ((0, 500), (500, 5000)):
            for number in range(first, count):
                request(server.port, "POST", f"/trials/t{number}{BASE}/tool-failure")
            print(f"dashboard: {best(load, 3):.2f} s with {count} trials")
