"""Users' cases: `extends`, overrides, folders and per-trial cases."""

import json
import time
from contextlib import contextmanager
from types import SimpleNamespace

import httpx

from agui_fixture.cli.settings import load_settings
from agui_fixture.server.run import running
from tests.cases.conftest import Played, events_of

OVERRIDE = {"name": "forecast", "args": {"q": 1}, "result": [2], "state": {"running": None, "completed": {"s": 3}}}


def saying(text):
    return f"plays_only: true\nturns: [{{steps: [say: {text}]}}]\n"


@contextmanager
def project(folder, settings):
    (folder / "agui-fixture.yaml").write_text(json.dumps(settings))
    with (
        running(load_settings(folder / "agui-fixture.yaml")) as url,
        httpx.Client(base_url=url, trust_env=False) as http,
    ):
        yield SimpleNamespace(url=url, http=http)


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not (value := condition()):
        assert time.monotonic() < deadline, "the change was never picked up"
        time.sleep(0.02)
    return value


def assert_overridden(events):
    def fields(type, name):
        return [event[name] for event in events if event["type"] == type]

    assert fields("TOOL_CALL_START", "toolCallName") == ["forecast"]
    assert "".join(fields("TOOL_CALL_ARGS", "delta")) == '{"q":1}'
    assert fields("TOOL_CALL_RESULT", "content") == ["[2]"]
    assert fields("STATE_SNAPSHOT", "snapshot") == [{"s": 3}]
    kinds = [event["metadata"]["fixture"]["kind"] for event in events if "metadata" in event]
    assert kinds == ["request_received", "tool_started", "tool_completed"]


def test_extends_merges_mappings_replaces_lists_and_removes_nulls(load):
    case = load("""
        extends: tool-failure
        tool: {args: {other: 1}}
        turns: [{steps: [call]}]
        expect: {ui: {retry: null, never: null}}
    """)
    _, start, args, _, last = case.events()
    assert (start["toolCallName"], args["delta"], last["type"]) == ("update_profile", '{"other":1}', "RUN_FINISHED")
    assert case.row()["ui"]["expected"] == {"status": "error", "editable": True}


def test_overrides_for_one_trial(server, trial):
    assert server.http.put(f"/trials/{trial}", json={"overrides": {"get_weather": OVERRIDE}}).is_success
    assert_overridden(Played(server, trial, "tool-success").events())
    assert "get_weather" in Played(server, f"{trial}-other", "tool-success").post().text


def test_overrides_in_the_settings(tmp_path):
    with project(tmp_path, {"overrides": {"get_weather": OVERRIDE}}) as server:
        assert_overridden(Played(server, "t", "tool-success").events())


def test_an_override_of_no_tool_names_the_nearest(server, trial):
    reply = server.http.put(f"/trials/{trial}", json={"overrides": {"get_wether": {"name": "x"}}})
    assert reply.status_code == 422
    assert "Nearest: get_weather." in reply.json()["message"]


def test_a_trials_own_case_is_for_that_trial_only(server, trial):
    case = {"plays_only": True, "turns": [{"steps": [{"say": "private"}]}]}
    assert server.http.put(f"/trials/{trial}/cases/mine", json=case).status_code == 201
    assert Played(server, trial, "mine").text() == "private"
    assert Played(server, f"{trial}-other", "mine").post().status_code == 404


def test_a_broken_case_is_refused_with_its_line(server, trial):
    reply = server.http.put(f"/trials/{trial}/cases/mine", content="input: Hi\nturn: []")
    assert reply.status_code == 422
    assert reply.json()["message"] == "mine:2: turn: unknown key 'turn'. Nearest: turns."


def test_a_folder_is_reloaded_and_a_broken_edit_keeps_the_last_good_version(tmp_path):
    (tmp_path / "cases").mkdir()

    def save(source):
        (tmp_path / "draft").write_text(source)
        (tmp_path / "draft").replace(tmp_path / "cases/mine.yaml")

    save(saying("one"))
    with project(tmp_path, {"cases": "cases"}) as server:

        def served():
            return events_of(server.http.get("/agent-ui-debug-fixture/mine").text)[2]["delta"]

        def problems():
            return server.http.get("/cases").json()["problems"]

        assert served() == "one"
        save(saying("two"))
        wait_for(lambda: served() == "two")

        save(saying("three") + "inptu: Hi\n")
        [problem] = wait_for(problems)
        assert problem.endswith("mine.yaml:3: inptu: unknown key 'inptu'. Nearest: input.")
        assert served() == "two"

        save(saying("four"))
        wait_for(lambda: served() == "four")
        assert problems() == []
