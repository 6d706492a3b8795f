import json
import random
from itertools import pairwise

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from agui_fixture.cases.loader import load_case
from agui_fixture.importers.answer import Answer
from agui_fixture.importers.capture import CaptureError, Exchange
from agui_fixture.importers.casefile import case_of
from agui_fixture.importers.sources import read_text
from tests.importers.captures import ASK, CALL, ERROR, FINISH, FORMATS, RESULT, RUN, START, run_input, say, sse

TRAPS = ["${runId}", "$${x}", "${", "$", "}", '"', "%b", "no", "~", "1e3", "<<", "*a", " #", ": ", "\n", "\\", "\x85"]
TRAPS += ["\u2028", "\ufeff", "\x00", "\x7f", "\ud83d", "😀", "${history|items}", "k" * 1100]
texts = st.lists(st.sampled_from(TRAPS) | st.text(max_size=3), max_size=3).map("".join)
scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(texts, inner), max_leaves=5)
events = st.one_of(
    st.sampled_from([*CALL, RESULT, ERROR, ASK, FINISH, ERROR | {"code": None}, RESULT | {"metadata": None}]),
    texts.map(lambda text: say(text)[1]),
    values.map(lambda value: {"type": "STATE_SNAPSHOT", "snapshot": value}),
    st.fixed_dictionaries({"type": st.just("FUTURE") | texts, "extra": values}),
    values,
)


@settings(max_examples=100)
@given(stream=st.lists(events, max_size=8), format=st.sampled_from(sorted(FORMATS.keys() - {"inspector"})))
@example(stream=[json.loads("[" * 100 + "]" * 100)], format="sse")
def test_import_then_replay_is_the_identity(stream, format, replay):
    [capture] = read_text(FORMATS[format]([START, *stream]))
    assert replay(case_of(capture, mask=False).text) == [START, *stream]


@given(cuts=st.lists(st.integers(0, 500)))
def test_a_stream_reads_the_same_however_it_arrives(cuts):
    body = ("\ufeff" + sse(RUN).replace("\n", "\r\n").replace("\\u00fc", "ü")).encode()
    exchange = Exchange()
    answer, edges = Answer(exchange), [0, *sorted(cuts), len(body)]
    for start, end in pairwise(edges):
        answer.feed(body[start:end])
    assert answer.close()
    assert ([frame.value for frame in exchange.frames], exchange.crlf) == (RUN, True)


JUNK = [None, True, -1, 1e300, 10**30, "", "x", "\ud800", "${x}", [], {}, [None], [[]], {"type": []}, [{"role": {}}]]


def mutated(value, chance):
    if chance.random() < 0.03:
        return chance.choice(JUNK)
    if isinstance(value, dict):
        return {key: mutated(item, chance) for key, item in value.items() if chance.random() > 0.02}
    return [mutated(item, chance) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize("format", FORMATS)
def test_a_damaged_file_is_refused_or_gives_a_case_that_loads(format):
    chance, loaded = random.Random(format), 0
    snapshot = {"type": "MESSAGES_SNAPSHOT", "messages": run_input()["messages"], "timestamp": 5, "metadata": {}}
    stream = [START | {"input": run_input(), "timestamp": 1}, snapshot, *CALL, ASK, *RUN]
    for _ in range(200):
        damaged = [mutated(event, chance) for event in stream]
        text = FORMATS[format](stream if format == "inspector" else damaged)
        if format not in ("sse", "jsonl"):
            text = json.dumps(mutated(json.loads(text), chance))
        if chance.random() < 0.3:
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(["", "\n", '"', "\x00", "{"]) + text[at + chance.choice([0, 1, 9999]) :]
        try:
            cases = [case_of(capture, mask=chance.random() < 0.5) for capture in read_text(text)]
        except CaptureError:
            continue
        for case in cases:
            loaded += bool(load_case("fuzzed", case.document("fuzzed"), base=None).script().turns)
    assert loaded > 5
