"""What each fork of a three-exchange conversation sends, and which requests it allows."""

import json
from collections import Counter

import pytest

from agui_fixture.cases.forks import App, DeclaredTool, conversation, forks_of, from_tools, size, smaller, to_yaml
from tests.forks.support import APP, EXPENSES, expense_forks, expenses, loaded, reloaded, streams, types
from tests.reporting import DONE, Frontend


def sent(case, turn, type, field):
    return [event[field] for event in streams(case)[turn - 1] if event["type"] == type]


def actions(case):
    return case.to_document()["user"]


def named(text, app=None):
    return {fork.name: fork for fork in forks_of(conversation(loaded(text).case), app or App())}


def test_the_list_is_tight_and_opens_with_every_family_and_tool():
    forks = list(expense_forks().values())
    assert Counter(fork.family for fork in forks) == {"break": 43, "tools": 22, "same-content": 9, "user": 8}
    assert [fork.family for fork in forks[:4]] == ["break", "tools", "same-content", "user"]
    assert {fork.subject for fork in forks[:8]} == {"search_receipts", "add_expense", "submit_report", "rows"}


def test_an_app_gets_no_fork_that_it_cannot_play():
    names = {fork.name for fork in forks_of(expenses(), App(can_stop=False))}
    lost = {name.split("-")[1] for name in expense_forks().keys() - names}
    assert lost == {"stop", "reload", "draft", "click", "double"} and "t4-double-click-approve" in names


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("t1-error-at-start", ["RUN_STARTED", "RUN_ERROR"]),
        ("t1-close-mid-text", ["TEXT_MESSAGE_START", "TEXT_MESSAGE_CONTENT"]),
        ("t2-error-mid-add_expense-args", ["TOOL_CALL_START", "TOOL_CALL_ARGS", "RUN_ERROR"]),
        ("t4-error-after-submit_report-args", ["TOOL_CALL_END", "RUN_ERROR"]),
        ("t1-drop-after-search_receipts-result", ["TOOL_CALL_RESULT"]),
        ("t1-error-after-state", ["STATE_SNAPSHOT", "RUN_ERROR"]),
        ("t1-search_receipts-result-never-comes", ["TOOL_CALL_END", "RUN_FINISHED"]),
        ("t1-search_receipts-result-error", ["TOOL_CALL_END", "TOOL_CALL_RESULT", "RUN_FINISHED"]),
    ],
)
def test_a_fork_ends_at_its_change_and_leaves_earlier_turns(name, ending):
    fork = expense_forks()[name]
    played = streams(fork.case)
    assert types(played[fork.turn - 1])[-len(ending) :] == ending
    assert played[: fork.turn - 1] == streams(expenses())[: fork.turn - 1]
    assert all(turn.optional for turn in fork.case.turns[fork.turn :])


@pytest.mark.parametrize(
    ("change", "content"),
    [
        ("error", '{"error":"The service is unavailable"}'),
        ("empty", ""),
        ("no-items", '{"receipts":[],"total":12.5}'),
        ("lacks-receipts", '{"total":12.5}'),
        ("lacks-receipts.0.amount", '{"receipts":[{"id":"b","title":"Taxi"}],"total":12.5}'),
        ("not-json", "The answer is not available as JSON."),
    ],
)
def test_a_result_is_changed(change, content):
    assert sent(expense_forks()[f"t1-search_receipts-result-{change}"].case, 1, "TOOL_CALL_RESULT", "content") == [
        content
    ]


@pytest.mark.parametrize(
    ("change", "text"), [("partial", '{"title":"Lunc'), ("empty", "{}"), ("lack-amount", '{"title":"Lunch"}')]
)
def test_arguments_are_changed(change, text):
    assert sent(expense_forks()[f"t2-add_expense-args-{change}"].case, 2, "TOOL_CALL_ARGS", "delta") == [text]


def test_a_call_comes_twice_with_one_id_and_in_parallel_with_two():
    twice, parallel = (expense_forks()[f"t2-add_expense-{how}"].case for how in ("twice", "in-parallel"))
    assert list(Counter(sent(twice, 2, "TOOL_CALL_START", "toolCallId")).values()) == [2]
    assert len(set(sent(parallel, 2, "TOOL_CALL_START", "toolCallId"))) == 2
    deltas = sent(parallel, 2, "TOOL_CALL_ARGS", "delta")
    assert json.loads("".join(deltas[1::2])) == {"title": "Another Lunch", "amount": 15}


def test_a_late_result_is_for_the_call_of_the_failed_attempt():
    case = expense_forks()["t1-error-then-late-result"].case
    [failed], [retried] = (sent(case, turn, "TOOL_CALL_START", "toolCallId") for turn in (1, 2))
    assert sent(case, 2, "TOOL_CALL_RESULT", "toolCallId") == [retried, failed] and failed != retried


def test_state_is_sent_both_ways():
    kinds = [types(streams(expense_forks()[f"all-state-as-{how}"].case)[0]) for how in ("snapshots", "deltas")]
    assert [[each[6:] for each in turn if each.startswith("STATE")] for turn in kinds] == [
        ["SNAPSHOT", "SNAPSHOT"],
        ["SNAPSHOT", "DELTA", "DELTA"],
    ]


def test_a_delta_becomes_a_snapshot_only_where_the_state_is_known():
    text = "turns: [{steps: [{patch: [{op: add, path: /rows/-, value: 2}]}]}]\nplays_only: true"
    assert "all-state-as-snapshots" not in named(text)
    known = named(text, App(state={"rows": [1]}))["all-state-as-snapshots"]
    assert sent(known.case, 1, "STATE_SNAPSHOT", "snapshot") == [{"rows": [1, 2]}]


def test_a_snapshot_of_the_messages_does_not_undo_a_change():
    forks = named(to_yaml(expense_forks()["all-closing-snapshot"].case))
    [messages] = sent(forks["t1-search_receipts-result-empty"].case, 1, "MESSAGES_SNAPSHOT", "messages")
    assert [message["content"] for message in messages if message["role"] == "tool"] == [""]
    assert sent(forks["t1-search_receipts-result-error"].case, 1, "MESSAGES_SNAPSHOT", "messages") == []


SENDS = ["send", {"send": "Add a lunch"}, {"send": "Submit the report"}]


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("t1-stop-mid-text", ["send", "stop"]),
        ("t3-error-then-retry", [*SENDS[:2], "retry"]),
        ("t4-error-then-retry", [*SENDS, "retry", "approve"]),
        ("t5-http-500", [*SENDS, "approve"]),
        ("t4-no-answer", SENDS),
        ("t4-click-reject", [*SENDS, "reject"]),
        ("t4-double-click-approve", [*SENDS, {"double-click": "approve"}]),
        ("t4-click-edit", [*SENDS, {"click": 'role=button[name="Edit"]'}]),
        ("t4-submit_report-args-empty", SENDS),
        ("t1-draft-then-error", ["draft", "send"]),
        ("all-reload", ["send", "reload", *SENDS[1:], "approve"]),
    ],
)
def test_what_the_user_does(name, steps):
    assert actions(expense_forks()[name].case) == steps


def test_an_answer_of_several_steps_stays_with_its_turn():
    edits = [{"click": "text=Edit"}, {"fill": {"target": "#title", "text": "April"}}, {"click": "text=Save"}]
    forks = named(EXPENSES.replace("approve]", f"{json.dumps(edits)[1:]}").replace(", answer: approved", ""))
    assert [actions(forks[f"t{turn}-http-500"].case) for turn in (4, 5)] == [SENDS, [*SENDS, *edits]]


def message():
    return {"messages": [{"id": "u", "role": "user", "content": "Hi"}]}


def result():
    return {"messages": [{"id": "t", "role": "tool", "toolCallId": "own", "content": '{"approved": true}'}]}


@pytest.mark.parametrize(
    ("name", "requests", "codes"),
    [
        ("t2-error-after-add_expense-args", "mm", []),
        ("t2-error-after-add_expense-args", "mmr", []),
        ("t2-stop-after-add_expense-args", "m", ["missing-request"]),
        ("t1-http-500", "m", []),
        ("t1-http-500", "mmmm", []),
        ("t1-http-500", "m" * 7, ["extra-request"]),
        ("t2-add_expense-args-partial", "mm", []),
        ("t2-add_expense-args-partial", "mmr", []),
        ("t2-add_expense-in-parallel", "mmrr", []),
        ("t2-add_expense-twice", "mmrr", ["extra-request"]),
        ("t3-error-then-retry", "mmrm", []),
        ("t3-error-then-retry", "mmrr", []),
        ("t3-error-then-retry", "mmr", ["missing-request"]),
        ("t4-click-reject", "mmrm", []),
        ("t4-click-reject", "mmrmr", []),
        ("t4-double-click-approve", "mmrmrr", ["extra-request"]),
        ("t4-no-answer", "mmrmr", ["extra-request"]),
    ],
)
def test_a_fork_allows_what_a_correct_app_may_request_and_no_more(server, trial, name, requests, codes):
    document = expense_forks()[name].case.to_document()
    document["expect"] = {
        "ignore": "request_received",
        "requests": document["expect"].get("requests", {}),
        "executions": 0,
    }
    server.http.put(f"/trials/{trial}/cases/fork", json=document).raise_for_status()
    app = Frontend(server.http, trial, "fork")
    for kind in requests:
        server.http.post(app.path, json={"m": message, "r": result}[kind]())
    app.report(DONE)
    assert [finding["code"] for finding in app.row()["findings"]] == codes


def test_smaller_forks_put_more_back_one_by_one():
    fork = expense_forks()["t4-error-after-submit_report-args"]
    candidates = smaller(expenses(), fork, APP)
    assert [actions(each.case) for each in candidates] == [SENDS[2:], SENDS[2:], SENDS[1:], SENDS[::2]]
    assert [step.action for step in candidates[0].case.turns[0].steps] == ["call", "error"]
    assert (size(candidates[0].case), candidates[0].turn, len(candidates[0].case.healthy.turns)) == (8, 1, 2)


def test_a_same_content_fork_has_a_smaller_one_for_each_exchange():
    candidates = smaller(expenses(), expense_forks()["all-chunk-events"], APP)
    assert sorted(str(actions(each.case)[0]) for each in candidates) == sorted(map(str, SENDS))


def test_declared_tools_and_state_make_a_conversation():
    roles = ("frontend", "human", "silent")
    state = {"rows": [{"id": 1, "title": "Taxi", "kind": "travel"}], "note": "Cost ${x}", "mode": "idle", "n": 1}
    case = reloaded(from_tools([DeclaredTool(role, {"to": "${x}"}, role) for role in roles], state)).case
    assert [step.action for step in case.user] == ["send", "send", "send", "approve", "send"]
    assert [turn.when and turn.when.kind[0] for turn in case.turns] == [None, *"mtmtm"]
    assert sent(case, 1, "STATE_SNAPSHOT", "snapshot") == [state]
    assert [(each["path"], each["value"]) for [each] in sent(case, 1, "STATE_DELTA", "delta")] == [
        ("/rows/-", {"id": 2, "title": "Another Taxi", "kind": "travel"}),
        ("/note", "Another Cost ${x}"),
        ("/n", 2),
    ]
    assert "".join(sent(case, 2, "TOOL_CALL_ARGS", "delta")) == '{"to":"${x}"}'
    sentences = [step.say.text[0] for turn in case.turns for step in turn.steps if step.say]
    assert len(set(sentences)) == len(sentences) == 8


def test_an_app_that_declares_nothing_gets_a_plain_reply():
    assert "t1-error-mid-text" in {fork.name for fork in forks_of(from_tools([], None), App())}


def test_a_fork_reads_like_a_built_in_case():
    [fork, *_] = smaller(expenses(), expense_forks()["t1-drop-mid-search_receipts-args"], APP)
    assert to_yaml(fork.case).split("\n\n")[1:4] == [
        "user: [send]",
        """turns:
  - steps:
      - call: {name: search_receipts, args: "{\\"query\\":\\"taxi r", open: true}
      - drop
  - optional: true
    steps: [drop]""",
        "expect:\n  laws: true\n  requests: {run: {max: 6}}",
    ]


def test_a_conversation_keeps_the_ends_that_end_all_sends():
    text = "turns: [{steps: [{say: {text: Hm, open: true}}, {end: all}, {say: So}]}]\nexpect: {laws: true}"
    original = loaded(text).case

    def kinds(case):
        return [event["type"] for event in streams(case)[0]]

    assert kinds(conversation(original)) == kinds(original)
    assert kinds(original).count("TEXT_MESSAGE_END") == 2


def test_the_forks_of_a_long_tool_name_leave_room_for_a_prefix():
    tool = DeclaredTool("x" * 100, {"to": "Ann"}, "frontend")
    assert max(len(fork.name) for fork in forks_of(from_tools([tool], None), App())) <= 75
