import subprocess

from playwright.sync_api import expect

from tests.static.support import PHONE, too_wide


def test_the_api_page_works_offline_and_its_examples_run(page, client):
    page.set_viewport_size(PHONE)
    page.goto(f"{client.url}/docs")
    page.get_by_text("/observations", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    expect(page.locator("#viewer textarea")).to_contain_text("tool-failure")
    with page.expect_response("**/observations") as sent:
        page.get_by_role("button", name="Execute").click()
    assert (sent.value.status, too_wide(page)) == (200, [])

    client.forget()
    example = page.locator("pre.example").first.inner_text()
    done = subprocess.run(
        ["bash", "-ec", f"export no_proxy='*'\n{example}"], capture_output=True, text=True, timeout=60
    )
    [row] = client.trial("t1").results("tool-failure")["results"]
    assert (done.returncode, row["verdict"], row["firstDivergentIndex"]) == (0, "fail", 3)


def test_every_field_of_an_observation_is_described(server):
    schemas = server.http.get("/openapi.json").json()["components"]["schemas"]
    assert [name for name, field in schemas["Observation"]["properties"].items() if "description" not in field] == []
