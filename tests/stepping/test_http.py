"""Step mode for a frontend that is pointed at the server."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from agui_fixture.cli.settings import Settings
from agui_fixture.client import Client
from agui_fixture.errors import FixtureError
from agui_fixture.protocol import rules, sse
from agui_fixture.report import FORMATS, render
from agui_fixture.server.run import running
from tests.channel.support import ask, joined, names, runtime
from tests.report.support import CASE, play
from tests.stepping.support import Frontend, held, own_case, step_to, until


@pytest.fixture
def client():
    with running(pace=0) as url:
        yield Client(url)


@pytest.fixture
def trial(client):
    trial = client.trial("a/b")
    trial.step("hold")
    return trial


def codes(trial, case):
    [row] = trial.results(case)["results"]
    return row["verdict"], [finding["code"] for finding in row["findings"]]


def report_all_that_is_expected(trial, case):
    [row] = trial.results(case)["results"]
    ids = {"runId": trial.id, "caseId": case}
    trial.client.observe(*row["expected"], {**ids, "ui": {"status": "error", "retry": True, "editable": True}})
    trial.client.observe({**ids, "done": True})


@pytest.mark.parametrize("case", ["tool-failure", "text-reply", "sse-split-frames", "cut-mid-frame"])
def test_stepping_to_the_end_gives_the_bytes_of_an_ordinary_run(client, trial, case):
    def read(is_stepped):
        frontend = Frontend(trial.url(case))
        while is_stepped and not frontend.is_over:
            for hold in trial.step()["held"]:
                trial.step("next", hold["id"])
        until(lambda: frontend.is_over)
        client.forget(trial.id)
        return frontend.data

    assert read(True) == read(False) != b""


def test_each_event_is_shown_before_it_leaves_and_the_trial_can_pass(trial):
    frontend, shown = Frontend(trial.url(CASE)), []
    while "RUN_ERROR" not in frontend.types:
        hold = held(trial)
        assert (hold["caseId"], hold["at"]["index"]) == (CASE, len(shown))
        assert list(sse.decode(frontend.data)) == shown
        shown.append(json.loads(hold["event"]))
        trial.step("next")
        until(lambda: len(frontend.types) >= len(shown))

    assert list(sse.decode(frontend.finish().data)) == shown
    report_all_that_is_expected(trial, CASE)
    assert codes(trial, CASE) == ("pass", [])


def test_a_running_stream_can_be_held_and_then_run_on(client):
    trial = client.trial("t")
    frontend = Frontend(own_case(trial, [{"say": "One"}, {"gate": "g"}, {"say": "Two"}]))
    until(lambda: "TEXT_MESSAGE_END" in frontend.types)
    trial.step("hold")
    trial.release("g")

    assert held(trial)["at"] == {"turn": 1, "index": len(frontend.types), "type": "TEXT_MESSAGE_START"}
    assert trial.step("run-on") == {"trial": "t", "on": False, "held": [], "failed": []}
    assert frontend.finish().types[-1] == "RUN_FINISHED"


@pytest.mark.parametrize("before", ["RUN_STARTED", "TOOL_CALL_END", "RUN_ERROR"])
def test_a_run_that_was_failed_by_hand_is_neither_a_pass_nor_a_failure(client, trial, before):
    frontend = Frontend(trial.url(CASE))
    at = step_to(trial, before)["at"]

    assert trial.step("fail")["failed"] == [CASE]

    events = list(sse.decode(frontend.finish().data))
    assert (len(events), events[-1]["code"], rules.is_valid(events)) == (at["index"] + 1, "FAILED_BY_HAND", True)
    report_all_that_is_expected(trial, CASE)
    assert codes(trial, CASE) == ("not-run", ["by-hand"])
    client.observe({"runId": trial.id, "caseId": CASE, "obstacle": {"code": "crash", "message": "The page froze."}})
    assert codes(trial, CASE) == ("not-run", ["by-hand"])
    play(client.trial("sound"))
    assert client.results(cases=[CASE])["status"] == "not-run"


def test_a_connection_can_be_broken_by_hand(trial):
    frontend = Frontend(trial.url(CASE))
    step_to(trial, "TOOL_CALL_START")
    trial.step("drop")

    with pytest.raises(httpx.RemoteProtocolError):
        frontend.finish()
    assert (frontend.types, codes(trial, CASE)) == (["RUN_STARTED"], ("not-run", ["by-hand"]))


def test_the_real_client_takes_a_failure_by_hand_as_a_run_error(trial, http_agent):
    with ThreadPoolExecutor() as pool:
        running = pool.submit(http_agent, [{"url": trial.url("text-reply")}])
        step_to(trial, "TEXT_MESSAGE_END")
        trial.step("fail")

    [[run]] = running.result()
    assert (run["events"][-1]["code"], run.get("error")) == ("FAILED_BY_HAND", None)


@pytest.mark.parametrize(("action", "code"), [("fail", "FAILED_BY_HAND"), ("drop", "INCOMPLETE_STREAM")])
def test_a_run_on_the_intelligence_channel_is_held_alike(server, action, code):
    trial = Client(server.url).trial(f"stepped-channel-{action}")
    trial.step("hold")
    with joined(ask(server, runtime(server, trial.id, CASE)).json()) as channel:
        step_to(trial, "TOOL_CALL_START")
        trial.step(action)
        pushes = channel.until("RUN_ERROR")

    assert (names(pushes), pushes[-1][1]["code"]) == (["RUN_STARTED", "RUN_ERROR"], code)
    assert codes(trial, CASE) == ("not-run", ["by-hand"])


@pytest.mark.parametrize("before", ["RUN_STARTED", "TEXT_MESSAGE_END"])
def test_stop_ends_a_held_run_in_good_order(client, trial, before):
    frontend = Frontend(url := trial.url("text-reply"))
    step_to(trial, before)
    client.request("POST", f"{url.removeprefix(client.url)}/agent/default/stop/t")
    step_to(trial, "RUN_FINISHED")
    trial.step("next")

    assert rules.is_valid(sse.decode(frontend.finish().data))
    assert ("TEXT_MESSAGE_START" in frontend.types) == (before != "RUN_STARTED")
    assert codes(trial, "text-reply") == ("not-run", ["by-hand"])


def test_an_app_that_gives_up_on_a_held_run_is_not_blamed(trial):
    with httpx.stream("POST", trial.url(CASE), trust_env=False):
        held(trial)

    until(lambda: not trial.step()["held"])
    assert codes(trial, CASE) == ("not-run", ["by-hand"])


def test_a_burst_that_was_taken_apart_proves_nothing(trial):
    frontend = Frontend(trial.url("buffered-burst"))
    step_to(trial, "TEXT_MESSAGE_START")
    trial.step("run-on")

    assert frontend.finish().types[-1] == "RUN_FINISHED"
    assert codes(trial, "buffered-burst") == ("not-run", ["by-hand"])


def test_nothing_of_the_request_is_shown_and_no_event_is_reported(trial):
    copy = {"type": "STATE_SNAPSHOT", "snapshot": {"all": "${request.messages}", "mine": "${request.state}"}}
    url = own_case(trial, [{"say": "You said ${input}"}, {"event": copy}, {"messages": []}])
    frontend, shown = Frontend(url, "my-secret", state={"key": "my-secret"}), ""
    while (hold := held(trial))["at"]["type"] != "RUN_FINISHED":
        shown += hold["event"]
        trial.step("next")
    trial.step("fail")

    assert frontend.finish().data.count(b"my-secret") == 4
    assert ("my-secret" in shown, "${input}" in shown, '"threadId":"t"' in shown) == (False, True, True)
    reports = "".join(render(trial.results("own"), format) for format in FORMATS)
    assert ("my-secret" in reports, "You said" in reports) == (False, False)


def test_no_deadline_runs_out_while_a_person_holds_the_trial():
    turns = [{"gate": {"name": "g", "deadline": "100ms"}}], [{"release": "g"}]
    with running(Settings(retention=2)) as url:
        trial = Client(url).trial("t")
        trial.step("hold")
        first = Frontend(own_case(trial, *turns))
        start = held(trial)
        second = Frontend(trial.url("own"))
        until(lambda: len(trial.step()["held"]) == 2)
        trial.step("next", start["id"])
        time.sleep(2.5)  # This outlasts both the gate's deadline and the retention.

        assert trial.results("own")["results"][0]["gates"] == ["g"]
        trial.step("run-on")
        assert first.finish().types == second.finish().types == ["RUN_STARTED", "RUN_FINISHED"]


def test_clearing_a_trial_lets_its_stream_go(client, trial):
    frontend = Frontend(trial.url(CASE))
    held(trial)
    client.forget(trial.id)

    assert frontend.finish().types[-1] == "RUN_ERROR"
    assert client.request("GET", "/views/stepping") == []


def test_an_action_that_cannot_be_done_says_why(client, trial):
    with pytest.raises(FixtureError, match="Nothing in this trial is held"):
        trial.step("fail")
    with pytest.raises(FixtureError, match="Begin with the action `hold`"):
        client.trial("unknown").step("next")
    with pytest.raises(FixtureError, match="run-on"):
        trial.step("skip")
    Frontend(trial.url(CASE))
    trial.step("next", first := held(trial)["id"])
    with pytest.raises(FixtureError, match=f"The hold {first} is over"):
        trial.step("fail", first)
