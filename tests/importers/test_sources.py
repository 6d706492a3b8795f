import base64
import json

import pytest

from agui_fixture.cases.yamlfile import Document
from agui_fixture.cli.main import main
from tests.importers.captures import (
    ASK,
    CALL,
    ERROR,
    FINISH,
    FORMATS,
    RESULT,
    RUN,
    START,
    entry,
    har,
    inspector,
    run_input,
    say,
    sse,
)


def steps(case, turn=0):
    return case.data["turns"][turn]["steps"]


@pytest.mark.parametrize("format", FORMATS)
def test_each_source_replays_with_the_live_ids(format, imported, replay):
    case = imported(FORMATS[format](RUN))
    ids = {"threadId": "live-thread", "runId": "live-run"}
    assert replay(case.text, run_input(**ids)) == [START | ids, *CALL, RESULT, FINISH | ids]
    assert not any("wait" in step for step in steps(case))


@pytest.mark.parametrize("format", FORMATS)
def test_a_bom_crlf_and_blank_lines_change_nothing(format, imported):
    clean = FORMATS[format](RUN)
    expected = imported(clean).text
    for messy in ("\ufeff" + clean, "\n \n" + clean.replace("\n", "\n\n"), clean.rstrip()):
        case = imported(messy, "--force")
        assert (case.code, case.text) == (0, expected)
    if format != "sse":  # There CRLF may be the fault.
        assert imported(clean.replace("\n", "\r\n"), "--force").text == expected


def test_sse_fields_comments_and_multiline_data(imported, replay):
    text = f'HTTP/1.1 200 OK\n\n: hi\nevent: x\nid: 1\ndata:{json.dumps(START)}\n\ndata: {{"type":\ndata: "NEW"}}\n\n'
    assert replay(imported(text).text) == [START, {"type": "NEW"}]


@pytest.mark.parametrize(("format", "place"), [("sse", "line 11"), ("jsonl", "line 6")])
def test_a_cut_last_frame_is_reported_and_left_out(format, place, imported, replay):
    case = imported(FORMATS[format](RUN)[:-9])
    assert f"{place}: " in case.out
    assert "cut short" in case.text
    assert replay(case.text) == RUN[:-1]


def test_a_frame_that_is_not_json_is_kept(imported):
    assert steps(imported(sse(RUN) + "data: [DONE]\n\n"))[-1] == {"raw": "data: [DONE]\n\n"}


@pytest.mark.parametrize(
    ("capture", "cause"),
    [
        (b" \n", "the file is empty"),
        (b"\nhello", "no AG-UI event"),
        (b"PK\x03\x04\xff", "byte 4: not UTF-8"),
        (b'{"log": {\n"entries": [', "line 2, column 13: not valid JSON"),
        (b'{"a": 1}', "no AG-UI event"),
        (b"[]", "no AG-UI event"),
        (b'data: {"type": "message_start"}\n\n', "no AG-UI event"),
        (b'{"log": {"entries": [{}]}}', "none of the 1 entries"),
        (b'{"fixtures": [{"response": {}}]}', "fixtures[0]: this is an LLM fixture"),
        (b'{"agui": {"fixtures": [{"events": [{"type": "RUN_STARTED"}', "not valid JSON"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_bad_file_gets_one_line_and_nothing_is_written(capture, cause, imported, tmp_path):
    case = imported(capture)
    assert (case.code, case.out, case.err.count("\n")) == (2, "", 1)
    assert cause in case.err
    assert [path.name for path in tmp_path.iterdir()] == ["capture.txt"]


def test_a_case_over_the_loaders_limit_is_not_written(imported, monkeypatch):
    monkeypatch.setattr("agui_fixture.limits.CASE_STEPS", 10)
    case = imported(sse(RUN))
    assert (case.code, case.text) == (2, None)
    assert "Capture fewer runs" in case.err


def test_an_existing_file_is_replaced_only_with_force(imported):
    first = imported(sse(RUN))
    second = imported(sse([START, ERROR]))
    assert (second.code, second.text) == (2, first.text)
    assert "No seats" in imported(sse([START, ERROR]), "--force").text


def test_timestamps_become_waits(imported):
    case = imported(sse([START | {"timestamp": 1000}, *say("a"), FINISH | {"timestamp": 1250}]))
    assert [step["wait"] for step in steps(case) if "wait" in step] == ["250ms"]


def test_runs_become_turns_with_a_proposal(imported):
    case = imported(sse([START, *CALL, ERROR, START, *CALL, ASK, START, RESULT, FINISH]))
    assert case.data["user"] == ["send", "retry", "approve"]
    assert case.data["expect"]["trace"] == [
        ["request_received", "tool_failed"],
        ["request_received", "approval_required", "request_received", "tool_completed"],
    ]
    assert case.data["expect"]["ui"] == {"status": ["completed"]}
    assert "# REVIEW" in case.text


@pytest.mark.parametrize(("status", "verdict"), [("error", "pass"), ("running", "fail"), ("completed", "fail")])
def test_the_proposal_judges_a_frontend(status, verdict, imported, upload, server):
    trial, path = upload(imported(sse([START, *CALL, ERROR])).text)
    events = [json.loads(frame[6:]) for frame in server.http.post(path, json=run_input()).text.split("\n\n")[:-1]]
    ids = {"runId": trial, "caseId": "imported"}
    relayed = [event["metadata"]["fixture"] for event in events if "metadata" in event]
    server.http.post("/observations", json=[*relayed, ids | {"ui": {"status": status}}, ids | {"done": True}])
    assert server.http.get("/results", params={"trial": trial, "case": "imported"}).json()["status"] == verdict


def test_a_har_gives_its_runs_and_nothing_else(imported):
    encoded = {
        "mimeType": "text/event-stream",
        "encoding": "base64",
        "text": base64.b64encode(sse(RUN).encode()).decode(),
    }
    case = imported(
        har(
            entry(RUN, url="http://localhost/api/agent/default/connect"),
            entry(RUN, {"method": "agent/connect", "body": run_input()}),
            entry(RUN, run_input(forwardedProps={"toolChoice": {"function": {"name": "copilotkitSuggest"}}})),
            entry([{"choices": []}], {"model": "m", "messages": []}),
            entry([], status=-1, content={}),
            entry([], status=503, content={"text": '{"error": "busy"}'}),
            entry([START], _failureText="net::ERR_INCOMPLETE_CHUNKED_ENCODING"),
            entry([], {"method": "agent/run", "body": run_input()}, content=encoded),
        )
    )
    assert "log.entries[4]: the file has no response body" in case.out
    assert case.data["turns"][0] == {"http": {"status": 503, "body": {"error": "busy"}}}
    assert steps(case, 1)[-1] == "drop"
    assert steps(case, 2)[2] == {"event": CALL[1]}
    assert case.data["user"] == ["send", "retry", "retry"]


def test_aimock_fixtures_become_a_folder(imported, tmp_path):
    fixtures = [
        {"match": {"toolCallId": "c"}, "events": [START, *say("Booked"), FINISH]},
        {"match": {"message": "book", "toolName": "book"}, "events": [START, *CALL, FINISH]},
        {"match": {}, "text": "Hi", "delayMs": 20},
        {"match": {"stateKey": "seat"}, "text": "Never"},
    ]
    case = imported(json.dumps({"agui": {"fixtures": fixtures}}))
    booking, greeting, shadowed = (Document.read(path).data for path in sorted((tmp_path / "case").iterdir()))
    assert [turn["when"] for turn in booking["turns"]] == [{"tools": ["book"]}, {"kind": "tool-result"}]
    assert greeting["turns"][0]["steps"][1::2] == [{"wait": "20ms"}] * 5
    assert shadowed["turns"][0]["when"] == {"state_keys": ["seat"]}
    assert "never plays agui.fixtures[3], because agui.fixtures[2]" in case.out
    assert main(["validate", str(tmp_path / "case")]) == 0


def test_an_inspector_export_is_unwrapped_and_its_losses_reported(imported, replay):
    custom = {"type": "CUSTOM", "name": "n", "value": {"deep": "[Truncated depth]"}}
    rows = inspector([START, custom | {"rawEvent": "[undefined]"}, {"type": "RAW_EVENT"}, FINISH])
    rows[0]["payload"] = {"event": FINISH, "result": "[undefined]"}
    rows[1]["payload"] = {"tick": 1}
    rows[2]["type"] = "CUSTOM_EVENT"
    case = imported(json.dumps(rows))
    assert replay(case.text) == [START, custom, {"type": "RAW", "event": {"tick": 1}}, FINISH]
    assert "[2]: the Inspector replaced deep values" in case.out


@pytest.mark.parametrize("saved", ["Zoë’s Łódź", "ZoÃ«â€™s Å\x81Ã³dÅº"])
def test_a_har_stream_without_a_charset_keeps_its_text(saved, imported):
    content = {"mimeType": "text/event-stream", "text": sse([START, ERROR]).replace("No seats", saved)}
    assert steps(imported(har(entry([], content=content))))[1]["event"]["message"] == "Zoë’s Łódź"


def test_aimock_reads_a_delay_as_javascript_does_and_passes_over_what_it_cannot_play(imported):
    fixtures = [{"match": {}}, {"response": {}}, {"text": "a", "delayMs": "soon"}, {"text": "Hi", "delayMs": "20"}]
    case = imported(json.dumps({"agui": {"fixtures": fixtures}}))
    assert steps(case)[1::2] == [{"wait": "20ms"}] * 5
    for cause in ("[0]: expected `events`", "[1]: this is an LLM fixture", "[2]: `delayMs` should be a number"):
        assert cause in case.out
    assert "never plays" not in case.out
