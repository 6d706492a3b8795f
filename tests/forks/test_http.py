"""Forks of a recording over HTTP, and `tool.responses` on one."""

import pytest

from agui_fixture.cases.forks import Change, fork
from agui_fixture.cli.main import main
from tests.forks.recordings import imported, recording
from tests.forks.support import EXPENSES, catalogue, loaded, streams, types
from tests.importers.captures import CALL, FINISH, RESULT, START, say, sse
from tests.reporting import DONE, Frontend, ui

BOOKING = imported(sse([START, *CALL, RESULT, *say("Seat ", "12."), FINISH]))
OTHER_CALL = [
    {**event, "toolCallId": "d", **({"toolCallName": "pay"} if at == 0 else {})} for at, event in enumerate(CALL)
]
TWO_TOOLS = imported(sse([START, *CALL, RESULT, *OTHER_CALL, {**RESULT, "messageId": "s", "toolCallId": "d"}, FINISH]))


@pytest.fixture
def forked(server, trial):
    """Plays a case's first turn, and asks for a fork of it."""

    def ask(change, source=BOOKING):
        server.http.put(f"/trials/{trial}/cases/own", content=source).raise_for_status()
        Frontend(server.http, trial, "own").run()
        return server.http.post(f"/trials/{trial}/fork", json={"caseId": "own", "change": change})

    return ask


def judged(server, made, status):
    """The events of a fork's first turn, and the verdict on a frontend that relays them and ends on this status."""
    app = Frontend(server.http, made.json()["id"], "own")
    events = app.run()
    app.report(*(event["metadata"]["fixture"] for event in events if "metadata" in event), ui(status), DONE)
    return events, app.row()["verdict"]


def unmarked(events):
    """A broken turn keeps its trace events, but not its checkpoints or the mark of a late event."""
    traces = [event.get("metadata", {}).get("fixture") for event in events]
    own = [trace if trace and trace["attempt"] == traces[0]["attempt"] else None for trace in traces]
    return [{**event, "metadata": trace} for event, trace in zip(events, own, strict=True)]


def contents(events):
    return [event["content"] for event in events if event["type"] == "TOOL_CALL_RESULT"]


@pytest.mark.parametrize(("status", "verdict"), [("error", "pass"), ("running", "fail"), ("completed", "fail")])
@pytest.mark.parametrize(
    "change", [{"at": {"turn": 1, "index": 3}, "then": "run-error"}, {"fork": "t1-error-after-book-args"}]
)
def test_a_recording_breaks_after_its_call_and_is_judged_by_that(server, forked, change, status, verdict):
    made = forked(change)
    events, found = judged(server, made, status)
    assert (types(events), found) == (["RUN_STARTED", *types(CALL), "RUN_ERROR"], verdict)
    divergence = server.http.get(f"/trials/{made.json()['id']}/comparison").json()["divergence"]
    assert (divergence["index"], divergence["expected"]["kind"]) == (1, "tool_completed")


@pytest.mark.parametrize("source", ["tool-success", "retry-after-failure", "approval-denied", "stop-then-send", 1])
def test_a_case_breaks_after_any_event_and_is_the_same_until_then(source):
    case = recording(source) if source == 1 else catalogue().get(source).case
    whole, tried = streams(case), 0
    for at, events in enumerate(whole):
        # What follows a hang is the answer to Stop.
        for index in range(len(events) - (2 if (source, at) == ("stop-then-send", 0) else 1)):
            then = ("run-error", "drop", "close", "stop")[index % 4]
            broken = fork(case, Change(at={"turn": at + 1, "index": index}, then=then))
            played, tried = streams(broken), tried + 1
            before = [*played[:at], played[at][: index + 1]]
            assert list(map(unmarked, before)) == list(map(unmarked, [*whole[:at], events[: index + 1]]))
            rest = types(played[at][index + 1 :])
            assert rest[-1:] == {"run-error": ["RUN_ERROR"], "stop": ["RUN_FINISHED"]}.get(then, [])
            assert (broken.user[-1].action == "stop") == (then == "stop")
    assert tried > 6


@pytest.mark.parametrize(
    ("response", "content", "kind", "status"),
    [
        ({"result": {"seat": "${row}"}}, '{"seat":"${row}"}', "tool_completed", "completed"),
        ({"error": "Full"}, '{"error":"Full"}', "tool_failed", "error"),
    ],
)
def test_a_recordings_result_is_changed(server, forked, response, content, kind, status):
    events, verdict = judged(server, forked({"toolResponse": response}), status)
    assert (contents(events), events[4]["metadata"]["fixture"]["kind"], verdict) == ([content], kind, "pass")


def test_one_of_several_tools_is_named(server, forked):
    events, _ = judged(server, forked({"toolResponse": {"tool": "pay", "result": "paid"}}, TWO_TOOLS), "idle")
    assert contents(events) == ['{"seat": 12}', "paid"]


@pytest.mark.parametrize(
    ("change", "source", "message"),
    [
        ({"at": {"index": 1}}, BOOKING, "`at` and `then` go together"),
        ({"at": {"index": 1}, "then": "drop", "input": "x"}, BOOKING, "exactly one of"),
        ({"at": {"turn": 2, "index": 0}, "then": "drop"}, BOOKING, "has 1 turn(s), not 2"),
        ({"at": {"index": 9}, "then": "drop"}, BOOKING, "last such event has index 8"),
        ({"fork": "t1-eror-at-start"}, BOOKING, "t1-error-at-start"),
        ({"toolResponse": {"result": {"seat": 12}}}, BOOKING, "has this value already"),
        ({"toolResponse": {"attempt": 2, "result": 1}}, BOOKING, "no tool has a result in attempt 2"),
        ({"toolResponse": {"result": 1}}, TWO_TOOLS, "give `tool`, as one of book, pay"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_change_that_cannot_be_made_is_refused(forked, change, source, message):
    reply = forked(change, source)
    assert (reply.status_code, message in reply.json()["message"]) == (422, True), reply.text


def test_every_listed_fork_can_be_made_and_played_without_a_frontend(server, trial, forked):
    forked({"input": "Another"}, EXPENSES)
    listed = server.http.get(f"/trials/{trial}/cases/own/forks").json()["forks"]
    assert listed[0] == {
        "name": "t1-error-after-search_receipts-args",
        "family": "break",
        "title": "In turn 1, the run fails once the call of `search_receipts` is complete.",
        "turn": 1,
        "subject": "search_receipts",
    }
    for each in listed:
        made = server.http.post(f"/trials/{trial}/fork", json={"caseId": "own", "change": {"fork": each["name"]}})
        server.http.post("/views/play", params={"fork": made.json()["id"]}).raise_for_status()
        assert server.http.get(f"/trials/{made.json()['id']}/comparison").json()["changed"]["name"] == each["name"]


def test_a_comparison_passes_over_ui_rendered_where_the_fork_is_not_told_of_it(server, trial):
    Frontend(server.http, trial, "retry-after-failure").play()
    body = {"caseId": "retry-after-failure", "change": {"at": {"turn": 2, "index": 4}, "then": "run-error"}}
    app = Frontend(server.http, server.http.post(f"/trials/{trial}/fork", json=body).json()["id"], body["caseId"])
    app.report(*(event["metadata"]["fixture"] for _ in range(2) for event in app.run() if "metadata" in event))
    divergence = server.http.get(f"/trials/{app.trial}/comparison").json()["divergence"]
    assert (divergence["index"], divergence["expected"]["kind"]) == (6, "tool_completed")


def test_responses_replace_the_results_of_a_recording():
    [events] = streams(loaded(f"{TWO_TOOLS}\ntool: {{name: pay, responses: {{error: Declined}}}}").case)
    assert contents(events) == ['{"seat": 12}', '{"error":"Declined"}']


@pytest.mark.parametrize("tool", ["name: bok", "name: book, args: {}"])
def test_responses_that_are_never_sent_get_a_note_and_change_nothing(tmp_path, capsys, tool):
    path = tmp_path / "own.yaml"
    path.write_text(f"{BOOKING}\ntool: {{{tool}, responses: {{error: Full}}}}", encoding="utf-8")
    assert main(["validate", str(path)]) == 0
    assert "note: `tool.responses` is never sent" in capsys.readouterr().out
    assert streams(loaded(path.read_text("utf-8")).case) == streams(loaded(BOOKING).case)
