"""`validate` and `import` blame the producer when it is the producer."""

import pytest

from agui_fixture.cli.main import main
from agui_fixture.protocol import sse
from agui_fixture.protocol.review import Review
from tests.protocol.streams import FINISHED, STARTED

SENTENCE = "The doors open at nine."


def say(*deltas, id="m"):
    content = [{"type": "TEXT_MESSAGE_CONTENT", "messageId": id, "delta": delta} for delta in deltas]
    return [{"type": "TEXT_MESSAGE_START", "messageId": id}, *content, {"type": "TEXT_MESSAGE_END", "messageId": id}]


def call(id, args="{}"):
    return [{"type": "TOOL_CALL_CHUNK", "toolCallId": id, "toolCallName": "save", "delta": args}]


def result(id, content="ok"):
    return [{"type": "TOOL_CALL_RESULT", "toolCallId": id, "messageId": f"{id}-result", "content": content}]


def run(events):
    return [STARTED, *events, FINISHED]


@pytest.mark.parametrize(
    ("events", "index", "words"),
    [
        (say("The doors ", "open at nine.", SENTENCE), 4, "repeats a sentence that was complete at event 3"),
        (say(SENTENCE) + say(SENTENCE, id="n"), 5, "repeats a sentence that was complete at event 2"),
        (say("The doors open at nine", "The doors open at nine"), 3, "repeats a sentence"),
        (say("The ", "The ", "doors", "doors"), 3, "each delta of this message is sent twice"),
        (call("a") + call("b"), 2, "repeats the call at event 1"),
        (call("a") + result("a") + call("b") + result("b"), 3, "repeats the call at event 1"),
        (call("a") + result("a") + call("a"), 3, "the call 'a' was sent before"),
        (call("a") + result("a") + result("a"), 3, "has a result already"),
        (call("a") + result("b"), 2, "no call has that id"),
    ],
)
def test_a_likely_mistake_is_noted_at_its_event(events, index, words):
    [note] = Review().notes(run(events))

    assert note.startswith(f"event {index} ({run(events)[index]['type']}) is legal, and probably wrong")
    assert words in note
    assert "doors" not in note


@pytest.mark.parametrize(
    "events",
    [
        say("Thank you. ", "Thank you."),
        say(f"```\n{SENTENCE}\n{SENTENCE}\n```"),
        say(f"| a | {SENTENCE} |\n| b | {SENTENCE} |\n"),
        [*say(SENTENCE), FINISHED, STARTED, *say(SENTENCE, id="n")],
        call("a", '{"id":1}') + call("b", '{"id":2}'),
        call("a") + result("a", "busy") + call("b") + result("b", "done"),
    ],
)
def test_a_lookalike_is_not_noted(events):
    assert Review().notes(run(events)) == []


def test_a_result_may_answer_a_call_of_an_earlier_stream_or_of_the_request():
    review = Review()

    assert review.notes(run(call("a"))) == review.notes(run(result("a"))) == []
    assert review.notes(run(result("b")), [{"role": "assistant", "toolCalls": [{"id": "b"}]}]) == []


def test_validate_notes_the_event_and_the_rule_and_still_passes(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.yaml").write_text(
        "plays_only: true\nturns: [{steps: [drop]}, {steps: [{event: {type: STEP_STARTED, stepName: plan}}]}]"
    )

    assert main(["validate", "mine.yaml"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "mine.yaml: ok",
        "mine.yaml: note: turn 1, event 0 (RUN_STARTED) is the last, "
        "so the stream ends without RUN_FINISHED or RUN_ERROR.",
        "mine.yaml: note: turn 2, event 2 (RUN_FINISHED) breaks the AG-UI protocol, and clients stop there. "
        "The step 'plan' needs its STEP_FINISHED before the run finishes.",
    ]


def test_import_notes_the_same(tmp_path, capsys):
    capture = tmp_path / "capture.sse"
    capture.write_bytes(sse.encode(run([*say("The doors ", "open at nine.", SENTENCE), *say("Late")[1:]])))

    assert main(["import", str(capture), "-o", str(tmp_path / "case.yaml")]) == 0

    printed = "".join(capsys.readouterr())
    assert "turn 1, event 4 (TEXT_MESSAGE_CONTENT) is legal, and probably wrong" in printed
    assert "turn 1, event 6 (TEXT_MESSAGE_CONTENT) breaks the AG-UI protocol" in printed
