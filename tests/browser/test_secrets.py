"""A secret in a real browser's prompt, headers, context and tool results reaches no result, report or log."""

import json

import httpx

from tests.cli.test_serve import serving

SECRET = "s3cr3t-hunter2"
# Puts the secret everywhere that the form itself does not.
PLANT = f"""{{
  const fetchNative = fetch;
  window.fetch = (url, init) => {{
    if (!String(url).endsWith("/run")) return fetchNative(url, init);
    const body = JSON.parse(init.body);
    body.context.push({{ description: "{SECRET}", value: "{SECRET}" }});
    body.forwardedProps.token = body.state.token = "{SECRET}";
    body.messages.unshift({{ id: "old", role: "tool", toolCallId: "{SECRET}", content: "{SECRET}" }});
    const headers = {{ ...init.headers, authorization: "Bearer {SECRET}" }};
    return fetchNative(url, {{ ...init, headers, body: JSON.stringify(body) }});
  }};
}}"""


def test_a_planted_secret_is_nowhere(page, app_url, tmp_path):
    sent = []
    page.add_init_script(PLANT)
    page.on("request", lambda request: sent.append((request.url.rpartition("/")[2], request.post_data or "")))
    with serving("--report", tmp_path) as (process, url, _), httpx.Client(base_url=url) as http:
        http.put("/trials/t", json={"overrides": {"update_profile": {"result": {"key": SECRET}}}})
        runtime = f"{url}/trials/t/agent-ui-debug-fixture/retry-after-failure"
        page.goto(app_url("form", runtimeUrl=runtime, observer=url, bug="takes-late-event"))
        page.fill("input[type=text]", f"My password is {SECRET}")
        page.click("button[type=submit]")
        with page.expect_response(lambda response: response.url.endswith("/run")):
            page.click("button.retry")
        page.evaluate("aguiFixture.done()")
        change = {"toolResponse": {"attempt": 1, "result": SECRET}}
        fork = http.post("/trials/t/fork", json={"caseId": "retry-after-failure", "change": change}).json()
        assert SECRET in http.post(fork["url"]).text

        outputs = [http.get(f"/results?format={name}").text for name in ("json", "table", "junit", "markdown", "html")]
        outputs += [http.get(f"/trials/{fork['id']}/comparison").text, http.post(runtime, json={"tools": SECRET}).text]
        process.terminate()
        outputs += [*process.communicate(timeout=20), *(path.read_text() for path in tmp_path.iterdir())]

    assert json.loads(outputs[0])["results"][0]["diagnosis"]["layer"] == "active-attempt"
    assert {name for name, body in sent if SECRET in body} == {"run"}
    assert [output for output in outputs if SECRET in output] == []
