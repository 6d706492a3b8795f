"""The same attachment as `check`'s, for a Playwright page that a test drives itself."""

import re

from playwright.sync_api import Page, Route

from agui_fixture.cli.settings import Settings
from agui_fixture.client import Trial
from agui_fixture.driver.script import page_script
from agui_fixture.driver.traffic import describe, is_agent_request, url_pattern

_POLL_MS = 50


class Attachment:
    """Make it before the page goes to the app. It takes Chromium, and one case for each page."""

    def __init__(self, page: Page, trial: Trial, case: str, settings: Settings) -> None:
        self.page, self.trial, self.case = page, trial, case
        self._pattern = url_pattern(settings.check.agent_urls)
        self._stopped: list[str] = []
        trial.case(case)  # An unknown case is refused now.
        devtools = page.context.new_cdp_session(page)
        devtools.send("Page.enable")
        devtools.send("Page.setBypassCSP", {"enabled": True})
        page.add_init_script(page_script(trial, case, settings))
        page.context.route(re.compile(f"^(?!{re.escape(trial.client.url)}/)"), self._guard)

    def _guard(self, route: Route) -> None:
        request = route.request
        body = (request.post_data_buffer or b"").decode(errors="replace")
        if is_agent_request(self._pattern, request.method, request.url, body):
            self._stopped.append(describe(request.method, request.url))
            route.abort("blockedbyclient")
        else:
            route.fallback()

    def assert_passes(self, wait: float = 5) -> None:
        """Gives the page `wait` seconds to match, closes the trial, and raises an AssertionError unless it passed."""
        __tracebackhide__ = True
        for _ in range(int(wait * 1000 / _POLL_MS)):
            if self.trial.results(self.case)["status"] in ("pass", "fail"):
                break
            self.page.wait_for_timeout(_POLL_MS)  # Routes are served only during Playwright's calls.
        self.page.evaluate("aguiFixtureCheck.done()")
        if self._stopped or self.page.evaluate("aguiFixtureCheck.look()")["dropped"]:
            request = self._stopped[0] if self._stopped else "A run over a WebSocket"
            raise AssertionError(f"agui-fixture: {request} could not be sent to the fixture. It was stopped.")
        self.trial.assert_passes(self.case, wait=0)
