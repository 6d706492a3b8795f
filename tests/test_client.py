import httpx
import pytest

from agui_fixture.client import Client
from agui_fixture.errors import FixtureError
from tests.report.support import CASE, DROPS_FAILURE, HOSTILE, play

SUCCEEDS = {"toolResponse": {"attempt": 1, "result": {"saved": True}}}


@pytest.fixture
def client(server):
    return Client(server.url)


def test_a_failed_assertion_shows_the_first_divergence(client, trial):
    play(client.trial(trial)).assert_passes(CASE)
    with pytest.raises(AssertionError, match=r"2 +1:tool_failed .* 1:ui_rendered +<- first divergence"):
        play(client.trial(f"{trial}-bad"), DROPS_FAILURE).assert_passes(CASE)
    with pytest.raises(AssertionError, match="not-run"):
        client.trial(trial).assert_passes(CASE, "approval-required", wait=0)


def test_a_fork_diverges_at_2_and_leaves_its_original(client, trial):
    original = play(client.trial(trial + HOSTILE))
    [before] = original.results(CASE)["results"]
    fork = original.fork(CASE, SUCCEEDS)
    httpx.post(fork.url(CASE), trust_env=False)
    assert fork.comparison()["firstDivergentIndex"] == 2
    assert original.results(CASE)["results"] == [{**before, "replay": 2}]
    assert client.forget(original.id) == 1


@pytest.mark.parametrize(("change", "taken"), [({}, False), ({**SUCCEEDS, "input": "Hi"}, False), (SUCCEEDS, True)])
def test_a_refused_fork_raises(client, trial, change, taken):
    with pytest.raises(FixtureError, match="in use" if taken else "exactly one") as raised:
        play(client.trial(trial)).fork(CASE, change, id=trial if taken else None)
    assert raised.value.status == (409 if taken else 422)


def test_a_trial_of_its_own_making(client, trial):
    own = client.trial(trial)
    own.set_up(experiment=True)
    url = own.put_case(
        "own",
        {"version": 1, "input": "Hi", "plays_only": True, "turns": [{"steps": [{"gate": "go"}, {"say": "Hello"}]}]},
    )
    own.release("go")
    assert own.case("own")["input"] == "Hi"
    assert "RUN_FINISHED" in httpx.post(url, trust_env=False).text


def test_it_ignores_a_proxy(server, monkeypatch):
    monkeypatch.setenv("http_proxy", "not a proxy")
    client = Client(f"{server.url}/")
    client.health()
    assert CASE in [case["id"] for case in client.cases()["cases"]]


def test_a_wrong_url_is_named(app_url):
    with pytest.raises(FixtureError, match="not a server's URL"):
        Client("localhost:8420")
    with pytest.raises(FixtureError, match="is not agui-fixture"):
        Client(app_url("form").removesuffix("/?")).results()
