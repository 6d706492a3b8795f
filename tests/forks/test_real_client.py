"""The real `@ag-ui/client` makes the same messages and state of a case, its conversation and its same-content forks."""

import uuid

import pytest

from agui_fixture.cases.forks import App, DeclaredTool, conversation, forks_of, from_tools
from agui_fixture.cases.forks.reading import read
from agui_fixture.engine.replay import is_valid
from tests.forks.recordings import recording
from tests.forks.support import catalogue, expense_forks, expenses, numbered
from tests.forks.test_properties import BUILT_IN, SEEDS

REQUESTS = {"message": {"say": "Go on"}, "resume": {"answer": True}, "tool-result": {"respond": "yes"}}


@pytest.fixture
def reduced(server, http_agent):
    """For each case, what the client holds after each turn."""

    def job(case):
        document, trial = case.to_document(), uuid.uuid4().hex
        for turn in document["turns"]:
            for branch in turn.get("branches") or [turn]:
                branch.pop("when", None)
        document |= {
            "needs": [],
            "healthy": None,
            "expect": {"laws": True, "checkpoints": document["expect"].get("checkpoints", {})},
        }
        server.http.put(f"/trials/{trial}/cases/case", json=document).raise_for_status()
        url = f"{server.url}/trials/{trial}/agent-ui-debug-fixture/case"
        return {"url": url, "threadId": "thread", "turns": [REQUESTS[turn.kind] for turn in read(case)]}

    def play(cases):
        results = http_agent(list(map(job, cases)))
        return [[numbered([each["error"], each["messages"], each["state"]]) for each in turns] for turns in results]

    return play


def sound_cases():
    for id in BUILT_IN:
        loaded = catalogue().get(id)
        plain = conversation(loaded.case)
        holds = any(step.action in ("hang", "gate", "drop", "close") for turn in plain.turns for step in turn.steps)
        if is_valid(loaded) and not holds and "slow" not in loaded.case.suites:
            yield id, plain


def test_same_content_forks_end_on_the_same_messages_and_state(reduced):
    declared = from_tools([DeclaredTool("paint", {"colour": "red"}, "frontend")], {"rows": [{"title": "One"}]})
    sources = [*sound_cases(), ("expenses", expenses()), ("declared", declared)]
    sources += [(seed, conversation(recording(seed))) for seed in SEEDS]
    cases = {}
    for source, plain in sources:
        same = [fork for fork in forks_of(plain, App()) if fork.family == "same-content" and fork.name != "all-burst"]
        cases |= {(source, None): plain, **{(source, fork.name): fork.case for fork in same}}
    held = dict(zip(cases, reduced(cases.values()), strict=True))
    assert len({name for _, name in held}) == 9
    assert not any(error for (source, _), turns in held.items() if source in SEEDS for error, _, _ in turns)
    assert [key for key in held if held[key] != held[key[0], None]] == []


def test_a_conversation_ends_as_its_recording_does(reduced):
    cases = [case for seed in SEEDS for case in (recording(seed), conversation(recording(seed)))]
    held = reduced(cases)
    for old, new in zip(held[::2], held[1::2], strict=True):
        assert [_without_message_ids(turn) for turn in old] == [_without_message_ids(turn) for turn in new]


def _without_message_ids(turn):
    """A call whose parent nothing else names has a message with the call's own id."""
    error, messages, state = turn
    calls = [call["id"] for message in messages for call in message.get("toolCalls", ())]
    told = [
        (
            each["role"],
            each.get("content"),
            [call["function"] for call in each.get("toolCalls", ())],
            calls.index(each["toolCallId"]) if "toolCallId" in each else None,
        )
        for each in messages
    ]
    return error, told, state


def test_the_comparison_sees_a_changed_result(reduced):
    healthy, changed = reduced([expenses(), expense_forks()["t1-search_receipts-result-no-items"].case])
    assert healthy[0] != changed[0]
