"""A real CopilotKit form, on another origin, earns the right verdict in Chromium.

No test here sets a Playwright route: with one set, Playwright would answer the CORS preflights itself.
"""

import httpx
import pytest

CORE_CASES = ["tool-failure", "retry-after-failure", "approval-required"]
# What the user waits for after each action. Every action but the first is a click on "Try again".
OUTCOMES = {
    "tool-failure": ["[role=alert]"],
    "retry-after-failure": ["[role=alert]", ".saved"],
    "approval-required": [".approval"],
}
each_case = pytest.mark.parametrize("case", CORE_CASES)


class Form:
    """The profile form, pointed at one case of one trial."""

    def __init__(self, page, app_url, server_url, trial, case):
        self.page, self.app_url, self.server_url = page, app_url, server_url
        self.trial, self.case = trial, case
        self.path = f"/trials/{trial}/agent-ui-debug-fixture/{case}"
        self.page_errors, self.requests = [], []
        page.on("pageerror", lambda error: self.page_errors.append(error))
        page.on("request", lambda request: self.requests.append(request))

    def open(self, **query):
        defaults = {"runtimeUrl": self.server_url + self.path, "observer": self.server_url}
        query = {name: value for name, value in (defaults | query).items() if value is not None}
        self.page.goto(self.app_url("form", **query))

    def submit(self):
        self.page.fill("input[type=text]", "Change my display name to Ada")
        self.page.click("button[type=submit]")

    def play(self):
        first, *rest = OUTCOMES[self.case]
        self.submit()
        self.page.wait_for_selector(first)
        for outcome in rest:
            self.page.click("button.retry")
            self.page.wait_for_selector(outcome)

    def reload(self, outcome):
        """Reloads, and waits until the replayed thread shows `outcome` again."""
        with self.page.expect_response(lambda response: response.url.endswith("/connect")):
            self.page.reload()
        self.page.wait_for_selector(outcome)

    def row(self, wait=0):
        query = {"trial": self.trial, "case": self.case, "wait": wait}
        (row,) = httpx.get(f"{self.server_url}/results", params=query, timeout=30).json()["results"]
        return row

    def finish(self):
        self.page.evaluate("aguiFixture.done()")
        return self.row()

    def assert_passes(self):
        row = self.finish()
        assert (row["verdict"], row["firstDivergentIndex"]) == ("pass", "none"), row
        assert self.page_errors == []
        return row


@pytest.fixture
def form(page, app_url, server, trial, case):
    return Form(page, app_url, server.url, trial, case)


@each_case
def test_correct_form_passes_with_real_preflights(form, case):
    responses = []
    devtools = form.page.context.new_cdp_session(form.page)
    devtools.on("Network.responseReceived", lambda event: responses.append(event))
    devtools.send("Network.enable")

    form.open()
    form.play()

    row = form.assert_passes()
    assert row["sensor"] == "app"
    assert row["toolExecutions"] == {"tool-failure": 1, "retry-after-failure": 2}.get(case, 0)
    preflights = {each["response"]["url"]: each["response"] for each in responses if each["type"] == "Preflight"}
    preflight = preflights[f"{form.server_url}{form.path}/agent/default/run"]
    assert preflight["status"] in (200, 204)
    assert form.server_url.endswith(f":{preflight['remotePort']}")


@each_case
def test_single_route_transport_and_client_sensor(form):
    form.open(transport="single", sensor="client")
    form.play()

    assert form.assert_passes()["sensor"] == "client"
    assert {each.url for each in form.requests if form.path in each.url} == {form.server_url + form.path}


@each_case
def test_strict_mode(form):
    form.open(strict=1, threadId=form.trial)
    form.play()

    form.assert_passes()
    assert form.page.get_attribute("html", "data-mounts") == "2"


@each_case
def test_behind_the_real_runtime(form, runtime_url):
    form.open(runtimeUrl=runtime_url(form.path, "single"))
    form.play()

    form.assert_passes()
    assert not [each.url for each in form.requests if each.url.startswith(form.server_url + form.path)]


@pytest.fixture(params=["direct", "behind-runtime"])
def replaying_form(request, form):
    """A form with an explicit thread, which it restores through /connect on every load."""
    if request.param == "direct":
        form.open(threadId=form.trial)
    else:
        form.open(threadId=form.trial, runtimeUrl=request.getfixturevalue("runtime_url")(form.path))
    return form


@each_case
def test_reload_replays_the_thread(replaying_form, case):
    replaying_form.play()
    assert replaying_form.row(wait=20)["verdict"] == "pass"  # The last stream has ended.
    replaying_form.reload(OUTCOMES[case][-1])

    replaying_form.assert_passes()


@pytest.mark.parametrize("case", ["retry-after-failure"])
def test_reload_between_the_failure_and_the_retry(replaying_form):
    replaying_form.submit()
    replaying_form.page.wait_for_selector("button.retry")
    replaying_form.reload("button.retry")
    replaying_form.page.click("button.retry")
    replaying_form.page.wait_for_selector(".saved")

    replaying_form.assert_passes()


@pytest.mark.parametrize(
    ("bug", "case", "shows", "index", "layer"),
    [
        ("drops-failure", "tool-failure", "[role=alert]", 2, "adapter"),
        ("stays-running", "tool-failure", ".spinner", 3, "ui-update"),
        ("no-retry", "tool-failure", "[role=alert]", "none", "ui-update"),
        ("runs-tool-early", "approval-required", ".approval", 2, "approval-gate"),
        ("resumes-early", "approval-required", "form", 2, "approval-gate"),
        ("success-early", "approval-required", ".saved", 2, "approval-gate"),
    ],
)
def test_planted_bug_fails_at_its_layer(form, bug, shows, index, layer):
    form.open(bug=bug)
    form.submit()
    form.page.wait_for_selector(shows)

    row = form.finish()
    assert (row["verdict"], row["firstDivergentIndex"], row["diagnosis"]["layer"]) == ("fail", index, layer), row


@pytest.mark.parametrize("case", ["retry-after-failure"])
def test_late_event_that_overwrites_the_success_fails(form):
    form.open(bug="takes-late-event")
    form.submit()
    with form.page.expect_response(lambda response: response.url.endswith("/run")):
        form.page.click("button.retry")

    row = form.finish()
    assert (row["verdict"], row["diagnosis"]["layer"]) == ("fail", "active-attempt"), row
    assert row["firstDivergentIndex"] == 8
    assert form.page.is_visible("[role=alert]")


@pytest.mark.parametrize("case", ["tool-failure"])
@pytest.mark.parametrize("query", [{"bug": "reports-nothing"}, {"observer": None}], ids=["silent", "absent"])
def test_form_that_reports_nothing_is_not_observed(form, query):
    form.open(**query)
    form.play()

    row = form.row()
    assert (row["verdict"], row["firstDivergentIndex"]) == ("not-observed", "not-observed"), row
    assert form.page.evaluate("'aguiFixture' in globalThis") == ("bug" in query)
