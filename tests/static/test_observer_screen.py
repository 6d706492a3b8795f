"""What observer.js says about the screen, as the real server judges it."""

import pytest

from agui_fixture.client import Client

HIDES = {"turns": [{"steps": [{"say": "Hi"}]}], "expect": {"text": {"hides": "top secret"}}}
LIKE_JSDOM = "delete HTMLElement.prototype.innerText; delete HTMLScriptElement.prototype.innerText"
TAKE_TURN = """async (url) => {
  const stream = aguiFixture.stream("wire");
  const text = await (await fetch(url, { method: "POST" })).text();
  for (const frame of text.trim().split("\\n\\n")) stream.event(JSON.parse(frame.slice(6)));
  stream.end();
}"""


@pytest.fixture
def judged(page, server, trial):
    def judged(body, before="", after=""):
        handle = Client(server.url).trial(trial)
        page.goto(f"{server.url}/health")
        page.set_content(f'<script src="/observer.js"></script><body>{body}')
        page.evaluate(f"() => {{ {before} }}")
        page.evaluate(TAKE_TURN, handle.put_case("mine", HIDES))
        page.evaluate(f"async () => {{ {after}; await aguiFixture.done(); }}")
        [row] = handle.results("mine")["results"]
        return [finding["code"] for finding in row["findings"]]

    return judged


@pytest.mark.parametrize(
    ("body", "codes"),
    [
        ("<p>top <b>sec</b>ret</p>", ["wrong-text"]),
        ("<div>top</div><div>secret</div>", ["wrong-text"]),
        (
            "<p hidden>top secret</p><p style='visibility: hidden'>top secret</p>"
            "<details><summary>More</summary>top secret</details><script>'top secret'</script>",
            [],
        ),
    ],
)
def test_hides_is_judged_without_inner_text(judged, body, codes):
    assert judged(body, before=LIKE_JSDOM) == codes


def test_a_root_that_never_matches_is_no_pass(judged):
    assert judged("top secret", before="aguiFixture.configure({ root: '#typo' })") == ["not-reported"]


@pytest.mark.parametrize(
    ("after", "codes"),
    [
        ("reportError(new Error()); document.body.innerHTML = ''", ["crash"]),
        ("reportError(new Error()); document.body.innerHTML = '<input>'", []),
        ("reportError(new Error())", []),
        ("document.body.innerHTML = ''", []),
    ],
)
def test_a_page_that_throws_and_goes_blank_has_crashed(judged, after, codes):
    assert judged("<p>Welcome</p>", after=after) == codes
