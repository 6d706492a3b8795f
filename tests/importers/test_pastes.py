import json

import pytest

from tests.importers.captures import ERROR, FINISH, FORMATS, RUN, START, inspector, run_input, say, sse

EVENTS = [START, *say('a "quoted" } brace'), ERROR]
AROUND = {
    "fence": lambda lines: "It fails {every time}:\n```json\n[\n" + ",\n".join(lines) + "\n]\n```\n",
    "list": lambda lines: "".join(f"{n}. `{json.dumps(json.loads(line), indent=2)}`\n" for n, line in enumerate(lines)),
    "log": lambda lines: "".join(f'[12:00] [app] {{"type": "delta"}} sent {{"chunk": {line}}}\n' for line in lines),
    "quote": lambda lines: "".join(f'> data: {line}  <- 5" too late\n>\n' for line in lines),
    "devtools": lambda lines: "".join(f"message\t{line}\t10:00:01\n" for line in lines),
    "docker": lambda lines: "".join(json.dumps({"log": f"data: {line}\n"}) + "\n" for line in lines),
    "one-line": lambda lines: " ".join(f"data:{line}" for line in lines),
    "no-blank-lines": lambda lines: "".join(f"data: {line}\n" for line in lines),
    "commas": lambda lines: ",\n// then\n".join(lines),
}


@pytest.mark.parametrize("shape", AROUND)
def test_events_are_found_in_any_text(shape, imported, replay):
    case = imported(AROUND[shape]([json.dumps(event) for event in EVENTS]))
    assert replay(case.text) == EVENTS
    assert "picked out of other text" in case.out
    assert "cut short" not in case.out


@pytest.mark.parametrize("format", ["har", "aimock-config", "conformance"])
def test_a_pasted_file_is_read_as_itself(format, imported):
    assert imported(f"```json\n{FORMATS[format](RUN)}\n```").text == imported(FORMATS[format](RUN), "--force").text


def test_a_long_event_is_found(imported, replay):
    events = [START, *say("é\n" * 5000), FINISH]
    assert replay(imported(f"See this\n{sse(events)}").text) == events


@pytest.mark.parametrize("broken", ['{"type": "STATE_SNAPSHOT", "snapshot": {...}}', "{oops"])
def test_a_broken_event_is_left_out_with_its_line(broken, imported, replay):
    case = imported(f"{json.dumps(START)}\n{broken}\n{json.dumps(FINISH)}")
    assert replay(case.text) == [START, FINISH]
    assert "line 2: an event is cut short or is not JSON" in case.out


def test_a_fragment_is_opened_and_closed(imported, replay):
    case = imported(sse(say("Good", " day")[1:3]))
    assert replay(case.text) == [START, *say("Good", " day"), FINISH]
    assert "adds 2 before them and 2 after" in case.out
    assert case.data["expect"]["trace"] == [["request_received"]]
    assert case.data["expect"]["ui"] == {"status": ["completed", "idle"]}


def test_a_fault_within_a_fragment_is_kept(imported, replay):
    start, content, end = say("late")
    case = imported(sse([end, content, FINISH]))
    assert replay(case.text) == [START, start, end, content, FINISH]
    assert "breaks the AG-UI protocol" in case.out


@pytest.mark.parametrize("around", ["{}", "The row is ```{}```"])
def test_one_inspector_row_is_unwrapped(around, imported, replay):
    state = {"type": "STATE_SNAPSHOT", "snapshot": {"seat": 12}}
    assert replay(imported(around.format(json.dumps(inspector([state])[0]))).text) == [START, state, FINISH]


def test_the_prompt_in_a_pasted_curl_command_is_private(imported):
    command = f"curl localhost -d '{json.dumps(run_input('PRIVATE prompt'))}'\n"
    case = imported(command + sse([START, *say("You said PRIVATE prompt"), *RUN[1:]]))
    assert (case.code, "PRIVATE" in case.text) == (0, False)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("RUN_STARTED -> TOOL_CALL_ARGS (delta: '{\"a\": 1}') -> RUN_FINISHED", "lists event names without their JSON"),
        ("Console:\n{ type: 'RUN_STARTED', runId: 'r' }", "line 2: no event is whole JSON"),
    ],
)
def test_events_without_their_json_are_refused(text, cause, imported):
    case = imported(text)
    assert (case.code, case.text) == (2, None)
    assert cause in case.err
