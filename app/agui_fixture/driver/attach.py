"""The same attachment as `check`'s, for a Playwright page that a test drives itself."""

import re
from contextlib import suppress
from typing import Any, cast

from playwright.sync_api import Error, Page, Route

from agui_fixture.client import Trial
from agui_fixture.model.findings import At
from agui_fixture.protocol.traffic import describe, fits, origin_of

READ_ELEMENTS = "(elements) => elements.slice(0, 1000).map(aguiFixturePage.describe)"


class Attachment:
    """Make it before the page goes to the app. It takes Chromium, and one case for each page."""

    def __init__(self, page: Page, trial: Trial, case: str, **options: Any) -> None:
        """`options` are those of the attach route."""
        self.page, self.trial, self.case = page, trial, case
        self._closed = False
        self._stopped: list[str] = []
        self._attached = trial.attach(case, pauses=True, **options)
        devtools = page.context.new_cdp_session(page)
        devtools.send("Page.enable")
        devtools.send("Page.setBypassCSP", {"enabled": True})
        # The app may be on a public host, and the fixture is on this machine.
        page.context.grant_permissions(["local-network-access"])
        if self._attached["targets"]:
            page.expose_function("aguiFixturePause", self._read_elements)
        page.add_init_script(self._attached["script"])
        page.context.route(re.compile(f"^(?!{re.escape(trial.client.url)}/)"), self._guard)

    def _guard(self, route: Route) -> None:
        request = route.request
        asked = (request.method, request.url, (request.post_data_buffer or b"").decode(errors="replace"))
        if fits(self._attached["agentRequests"], *asked) and not fits(self._attached["infoRequests"], *asked):
            self._stopped.append(describe(request.method, request.url))
            route.abort("blockedbyclient")
        else:
            route.fallback()

    def _read_elements(self, at: At, _lines: list[str] | None = None) -> None:
        with suppress(Error):  # What could not be read is missing, and the judge says so.
            locators = (self.page.locator(target).filter(visible=True) for target in self._attached["targets"])
            self._report(elements={"at": at, "found": [each.evaluate_all(READ_ELEMENTS) for each in locators]})

    def _report(self, **observation: Any) -> None:
        self.trial.client.observe({"runId": self.trial.id, "caseId": self.case, **observation})

    def step(self, until: str | None = None, wait: float = 10) -> At:
        """Lets a `held` stream's next event through, or all up to one of this type. Returns once it is drawn."""
        script = "([until, ms]) => aguiFixturePage.next(until ?? undefined, ms)"
        return cast("At", self.page.evaluate(script, [until, 1000 * wait]))

    def release(self, gate: str | None = None) -> None:
        """Opens one of the case's gates. Without a name, it lets a `held` stream run."""
        if gate is None:
            self.page.evaluate("aguiFixturePage.free()")
            return
        self.page.evaluate("(gate) => globalThis.aguiFixturePage?.release(gate)", gate)
        self.trial.release(gate)

    def assert_passes(self, wait: float = 5) -> None:
        """Lets the page draw all that was sent, closes the trial, and raises an AssertionError unless it passed.

        `wait` is how many seconds the page's first run may take to begin.
        """
        __tracebackhide__ = True
        self.close(wait)
        self.trial.assert_passes(self.case, wait=wait if self.page.is_closed() else 0)

    def close(self, wait: float = 5, *, ending: bool = False) -> None:
        """`ending` says that the test is over."""
        is_open = not self.page.is_closed() and self.page.url.startswith("http")
        if is_open and self._closed and ending:
            self.page.evaluate("globalThis.aguiFixturePage?.doneAgain()")
        elif is_open:
            # A page on an origin that the server refuses cannot report that itself.
            self.trial.client.request("GET", "/health", headers={"Origin": origin_of(self.page.url)})
            self.page.evaluate("(ms) => globalThis.aguiFixturePage?.done(ms)", 0 if self._stopped else 1000 * wait)
        self._closed = True
        for request in self._stopped[:1]:
            message = f"{request} could not be sent to the fixture. It was stopped."
            self._report(obstacle={"code": "unreachable", "message": message})
