"""What holds for every built-in case, and for seeded recordings."""

import os
import subprocess
import sys
from functools import cache
from random import Random

import pytest

from agui_fixture.cases.catalogue import check_case_id
from agui_fixture.cases.compiler import compile_case
from agui_fixture.cases.forks import App, conversation, forks_of, size, smaller, to_yaml
from agui_fixture.protocol.rules import Reader, first_problem
from tests.forks.recordings import recording
from tests.forks.support import catalogue, expenses, numbered, reloaded, streams

APP = App(restores_thread=True, has_free_field=True)
SEEDS = range(9)
BUILT_IN = [id for id in catalogue().ids if catalogue().get(id).case.turns]
SOURCES = [*BUILT_IN, *SEEDS]


def original(source):
    return recording(source) if isinstance(source, int) else catalogue().get(source).case


@cache
def explored(source):
    plain = conversation(original(source))
    return plain, forks_of(plain, APP)


def is_legal(case):
    return not any(map(first_problem, streams(case)))


def content(case):
    """What a client's subscribers get, with each part's deltas joined at its start."""
    turns = []
    for events in streams(case):
        reader, starts, kept = Reader(), {}, []
        for event in (dict(each) for sent in events for each in reader.take(sent)):
            key = (event["type"][:9], event.get("toolCallId") or event.get("messageId"))
            if isinstance(event.get("delta"), str):
                starts[key]["text"] += event["delta"]
                continue
            if event["type"].endswith("_START"):
                starts[key] = event = {**event, "text": ""}
                # A parent that nothing else names is only an id, and a reasoning block may share its message's id.
                if not any(each.get("messageId") == event.get("parentMessageId") for each in kept):
                    event.pop("parentMessageId", None)
            unsaid = ["messageId"] if event["type"] in ("REASONING_START", "REASONING_END") else []
            for name in [*unsaid, "runId", *["role"] * (event["type"] == "TOOL_CALL_RESULT")]:
                event.pop(name, None)
            kept.append(event)
        turns.append(kept)
    return turns


def test_a_conversation_has_the_events_of_its_original():
    for source in SOURCES:
        case, (plain, _) = original(source), explored(source)
        assert is_legal(plain) == is_legal(case), source
        if is_legal(case):
            # Each turn of a conversation has fresh ids, where a case may repeat one from an earlier turn.
            assert numbered(content(plain)) == numbered(content(case)), source
        assert plain.to_document()["user"] == [step.model_dump() for step in case.user], source
        assert conversation(plain).to_document() == plain.to_document(), source


def test_a_recording_reads_as_shorthands():
    steps = [step for seed in SEEDS for turn in explored(seed)[0].turns for step in turn.steps]
    actions = {step.action for step in steps}
    assert actions >= {"say", "think", "call", "result", "state", "patch", "activity", "approval"}
    assert actions.isdisjoint({"wait", "unchecked", "start", "finish"})
    assert not any(step.trace or "recorded-" in str(step.say or step.call or step.result) for step in steps)


def test_every_fork_compiles_is_legal_and_changes_something():
    for source in SOURCES:
        plain, forks = explored(source)
        played = [
            str([each.to_document().get(key) for key in ("turns", "user", "wire")])
            for each in (plain, *(fork.case for fork in forks))
        ]
        assert len(set(played)) == len(played), source
        assert len({fork.name for fork in forks}) == len(forks), source
        healthy, legal = {key: plain.to_document()[key] for key in ("user", "turns")}, is_legal(plain)
        for fork in forks:
            check_case_id(fork.name)
            compile_case(fork.name, fork.case, checked=True)
            assert (fork.case.description, fork.case.to_document()["healthy"]) == (fork.title, healthy)
            assert not legal or is_legal(fork.case), (source, fork.name)


def test_a_case_and_its_forks_load_back_from_yaml():
    for source in SOURCES:
        for case in (original(source), Random(source).choice(explored(source)[1]).case):
            assert reloaded(case).case.to_document() == case.to_document(), source


def test_smaller_forks_are_smaller_in_order_and_have_the_same_change():
    found = 0
    for source in SOURCES:
        plain, forks = explored(source)
        for fork in Random(source).choices(forks, k=6 if source in SEEDS else 1):
            candidates = smaller(plain, fork, APP)
            sizes = [size(each.case) for each in candidates]
            assert sizes == sorted(sizes) and len(sizes) <= 5 and all(each < size(fork.case) for each in sizes)
            for each in candidates:
                twin = each.case.model_copy(update=dict(each.case.healthy))
                assert (each.family, each.change) == (fork.family, fork.change)
                assert not is_legal(plain) or (is_legal(each.case) and is_legal(twin)), (source, fork.name)
            found += len(candidates)
    assert found > 100


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_ten_times_the_deltas_give_the_same_forks(seed):
    more = forks_of(conversation(recording(seed, deltas=30)), APP)
    assert size(recording(seed, deltas=30)) > 2 * size(recording(seed))
    assert [(fork.name, fork.case.to_document()) for fork in more] == [
        (fork.name, fork.case.to_document()) for fork in explored(seed)[1]
    ]


def test_another_process_makes_the_same_forks():
    code = "from tests.forks.test_properties import digest; print(digest())"
    env = os.environ | {"PYTHONHASHSEED": "1"}
    assert (
        subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True).stdout == digest() + "\n"
    )


def digest():
    forks = [*forks_of(expenses(), APP), *explored(2)[1]]
    return ascii([[fork.name, fork.case.to_document()] for fork in forks] + [to_yaml(forks[0].case)])
