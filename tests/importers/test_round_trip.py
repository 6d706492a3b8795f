"""One conversation through the real CopilotKit runtime, captured twice and replayed into the real page."""

from contextlib import nullcontext

from tests.frontends.support import TIMEOUT_MS

AGENT = """
tool:
  name: update_profile
  args: {name: Zoë 😀}
  responses: [{error: Zoë’s profile is locked}, {result: {saved: true}}]
turns:
  - steps: [call, {execute: {takes: 50ms}}]
  - steps: [{call: {as: asked}}, approval]
  - steps: [{execute: {for: asked, takes: 50ms}}]
plays_only: true
"""
PROMPT = "My PRIVATE request"


def converse(context, url, prompt, captured=False):
    """Sends, retries and approves. Gives what the page showed after each."""
    context.set_default_timeout(TIMEOUT_MS)
    page, shown = context.new_page(), []
    page.goto(url)
    page.fill("input[name=request]", prompt)
    for button, marker in (("[type=submit]", "[role=alert]"), (".retry", ".approval"), (".yes", ".saved")):
        # A HAR gets a body only once its request has finished.
        with page.expect_request_finished(lambda request: request.url.endswith("/run")) if captured else nullcontext():
            page.click(f"button{button}")
        shown.append(page.inner_text(marker))
    return shown


def test_a_recording_and_a_har_replay_alike(
    browser, app_url, runtime_url, server, upload, recorder, imported, tmp_path
):
    recording, har = recorder(runtime_url(upload(AGENT)[1])), tmp_path / "session.har"
    with browser.new_context(record_har_path=har, record_har_url_filter=f"{recording.url}/**") as context:
        live = converse(context, app_url("form", runtimeUrl=recording.url), PROMPT, captured=True)
    assert live[0] == "Zoë’s profile is locked"

    traces = []
    for case in (recording.path.read_text(encoding="utf-8"), imported(har.read_bytes()).text):
        assert "PRIVATE" not in case
        assert "user: [send, retry, approve]" in case
        trial, path = upload(case)
        with browser.new_context() as context:
            shown = converse(context, app_url("form", runtimeUrl=server.url + path, observer=server.url), "Hello")
            results = server.http.get("/results", params={"trial": trial, "case": "imported", "wait": 20}).json()
        assert shown == live
        assert results["status"] == "pass", results
        traces.append([(event["attempt"], event["kind"]) for event in results["results"][0]["observed"]])
    assert traces[0] == traces[1]
