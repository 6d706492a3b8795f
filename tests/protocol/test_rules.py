"""The rules accept what the real `@ag-ui/client` accepts, and read the same events from it."""

import os
import re
from base64 import b64encode

import pytest

from agui_fixture.protocol import sse
from agui_fixture.protocol.events import RuleError
from agui_fixture.protocol.rules import Reader, endings, first_problem, is_valid
from tests.protocol.streams import FINISHED, STARTED, stream, with_each_null, with_each_owner

SEEDS = int(os.environ.get("STREAM_SEEDS", "1500"))
# The client gives THINKING events random ids.
MADE_UP_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f-]{27}|.*-thinking-\d+")


def read(events):
    reader, passed = Reader(), []
    try:
        for event in events:
            passed.extend(reader.take(event))
    except RuleError:
        return False, passed
    return True, passed


def comparable(event):
    if MADE_UP_ID.fullmatch(event.get("messageId", "")):
        return event | {"messageId": "made up"}
    return event | {"input": {"tools": [], "context": []} | event["input"]} if "input" in event else event


@pytest.fixture
def client(http_agent):
    def answers(streams):
        urls = [f"data:text/event-stream;base64,{b64encode(sse.encode(events)).decode()}" for events in streams]
        return [answer for [answer] in http_agent([{"url": url, "method": "GET"} for url in urls])]

    return answers


@pytest.mark.parametrize(
    "make", [lambda: map(stream, range(SEEDS)), with_each_null, with_each_owner], ids=["generated", "nulls", "owners"]
)
def test_the_rules_agree_with_the_real_client(client, make):
    streams = list(make())
    answers = client(streams)

    for events, answer in zip(streams, answers, strict=True):
        accepted, passed = read(events)
        assert accepted == answer["accepted"], (answer["error"], first_problem(events), events)
        assert list(map(comparable, passed)) == list(map(comparable, answer["events"])), events
    assert 0.05 < sum(answer["accepted"] for answer in answers) / len(answers) < 0.95


def test_the_client_accepts_a_run_that_is_ended_anywhere(client):
    legal = [events for events in map(stream, range(150)) if is_valid(events)]
    starts = [events[:length] for events in legal for length in range(1, len(events), 3)]
    starts = [start for start in starts if not is_valid(start) and "THINKING" not in str(start)]

    answers = client([[*start, *endings(start), FINISHED] for start in starts])

    assert len(answers) > 50
    assert [answer["error"] for answer in answers if answer["error"]] == []


def test_a_problem_names_the_event_and_the_rule():
    events = [STARTED, {"type": "NEWER_EVENT"}, {"type": "TOOL_CALL_CHUNK", "toolCallId": "a"}]

    assert first_problem(events) == (
        2,
        "A first chunk needs a `toolCallName`. Any other event ends the chunks before it.",
    )


def test_a_stream_that_stops_breaks_no_rule_at_any_event_and_is_not_valid():
    assert first_problem([STARTED]) is None
    assert (is_valid([STARTED]), is_valid([STARTED, FINISHED])) == (False, True)
