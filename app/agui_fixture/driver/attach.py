"""The same attachment as `check`'s, for a Playwright page that a test drives itself."""

import re

from playwright.sync_api import Page, Route

from agui_fixture.client import Trial
from agui_fixture.model.page import Ui
from agui_fixture.protocol.traffic import describe, is_agent_request, is_info_request, url_pattern


class Attachment:
    """Make it before the page goes to the app. It takes Chromium, and one case for each page."""

    def __init__(self, page: Page, trial: Trial, case: str, ui: Ui, agent_urls: list[str]) -> None:
        self.page, self.trial, self.case = page, trial, case
        self._pattern = url_pattern(agent_urls)
        self.closed = False
        self._stopped: list[str] = []
        attached = trial.attach(case, ui=ui.model_dump(exclude_none=True), agentUrls=agent_urls)
        devtools = page.context.new_cdp_session(page)
        devtools.send("Page.enable")
        devtools.send("Page.setBypassCSP", {"enabled": True})
        # The app may be on a public host, and the fixture is on this machine.
        page.context.grant_permissions(["local-network-access"])
        page.add_init_script(attached["script"])
        page.context.route(re.compile(f"^(?!{re.escape(trial.client.url)}/)"), self._guard)

    def _guard(self, route: Route) -> None:
        request = route.request
        asked = (request.method, request.url, (request.post_data_buffer or b"").decode(errors="replace"))
        if is_agent_request(self._pattern, *asked) and not is_info_request(*asked):
            self._stopped.append(describe(request.method, request.url))
            route.abort("blockedbyclient")
        else:
            route.fallback()

    def assert_passes(self, wait: float = 5) -> None:
        """Lets the page draw all that was sent, closes the trial, and raises an AssertionError unless it passed.

        `wait` is how many seconds the page's first run may take to begin.
        """
        __tracebackhide__ = True
        self.close(wait)
        self.trial.assert_passes(self.case, wait=0)

    def close(self, wait: float = 5) -> None:
        self.closed = True
        self.page.evaluate("(ms) => globalThis.aguiFixturePage?.done(ms)", 1000 * wait)
        for request in self._stopped[:1]:
            obstacle = {
                "code": "unreachable",
                "message": f"{request} could not be sent to the fixture. It was stopped.",
            }
            self.trial.client.observe({"runId": self.trial.id, "caseId": self.case, "obstacle": obstacle})
