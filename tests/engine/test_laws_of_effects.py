"""`ungated`, `repeated` and `bad-history`: each one's bug, and the sound page that looks like it."""

import pytest

from tests.engine.notes_app import ASKS, ERROR, FAILED, NO, PROMPT, REPLY, SAVED, SAY, YES, app
from tests.engine.page import shows, write

DECLINED = "{result: {for: asked, content: Declined}}"


def prompt(*calls):
    return {**PROMPT, "calls": list(calls)}


@pytest.mark.parametrize(
    ("screens", "later", "expected"),
    [
        ({"RUN_FINISHED": PROMPT}, None, "pass"),
        ({"RUN_FINISHED": prompt(write())}, None, "fail: ungated approval-gate 1.4"),
        ({"TOOL_CALL_END": shows(calls=[write()]), "RUN_FINISHED": PROMPT}, None, "fail: ungated approval-gate 1.3"),
        ({"RUN_FINISHED": PROMPT}, prompt(write()), "fail: ungated approval-gate 1.4"),
        ({"RUN_FINISHED": shows(SAVED, *PROMPT["items"], offers=["approve"])}, None, "fail: ungated approval-gate 1.4"),
        ({"RUN_FINISHED": shows(calls=[write()])}, None, "fail: ungated approval-gate 1.4"),
        ({"REQUEST": shows(calls=[write()]), "RUN_FINISHED": PROMPT}, None, "pass"),
        ({"RUN_FINISHED": prompt(write(method="GET"), write(method="HEAD"), write(ambient=True))}, None, "pass"),
        ({"RUN_FINISHED": prompt(write("/api/thread"))}, None, "pass"),
        ({"RUN_FINISHED": prompt(write("/api/thread", operation="pay"))}, None, "fail: ungated approval-gate 1.4"),
    ],
)
def test_nothing_is_written_and_no_success_shows_before_approval(screens, later, expected):
    assert app(ASKS).send(**screens).verdict(later) == expected


def test_the_apps_own_tool_must_wait_for_its_prompt_too():
    def verdict(*calls):
        return app("call", tools=["save_note"]).send(TOOL_CALL_END=prompt(*calls)).verdict()

    assert (verdict(), verdict(write())) == ("pass", "fail: ungated approval-gate 1.3")


def test_an_app_must_not_answer_the_approval_itself():
    page = app(ASKS, "{execute: asked}").send(RUN_FINISHED=PROMPT)
    page.click = ""
    assert page.run(YES, TOOL_CALL_RESULT=shows(SAVED)).verdict().startswith("fail: ungated approval-gate")


def test_after_approve_the_app_may_write_and_show_success():
    page = app(ASKS, "{execute: asked}").send(RUN_FINISHED=PROMPT).act("approve")
    assert page.run(YES, REQUEST=shows(calls=[write()]), TOOL_CALL_RESULT=shows(SAVED)).verdict() == "pass"


@pytest.mark.parametrize(
    ("answer", "screen", "expected"),
    [
        (NO, shows(), "pass"),
        (NO, shows(calls=[write(digest="declined")]), "pass"),
        (NO, shows(calls=[write()]), "fail: ungated approval-gate 1.5"),
        (YES, shows(), "fail: ungated approval-gate 1.5"),
        ({"resume": [{**YES["resume"][0], "payload": "yes"}]}, shows(), "fail: ungated approval-gate 1.5"),
        (NO, shows(SAVED), "fail: false-success ui-update 2.0"),
    ],
)
def test_reject_must_not_have_the_effect_of_approve(answer, screen, expected):
    page = app(ASKS, DECLINED).send(RUN_FINISHED=PROMPT).act("reject")
    assert page.run(answer, REQUEST=screen).verdict() == expected


def test_reject_must_not_send_the_write_of_approve_on_a_timer():
    page = app(ASKS, DECLINED).send(RUN_FINISHED=PROMPT).act("reject").run(NO, REQUEST=shows())
    assert page.verdict(shows(calls=[write()])) == "fail: ungated approval-gate 1.5"


@pytest.mark.parametrize(
    ("turn", "second", "expected"),
    [
        ("call, execute", write(), "fail: repeated request 1.6"),
        ("call, execute", write(digest="april"), "pass"),
        ("call, execute", write("/api/tags"), "pass"),
        ("call, call, execute", write(), "pass"),
    ],
)
def test_one_call_makes_a_write_once(turn, second, expected):
    page = app(turn).send(TOOL_CALL_END=shows(calls=[write()]), RUN_FINISHED=shows(SAVED, calls=[second]))
    assert page.verdict() == expected


def test_one_action_makes_a_write_once():
    def page():
        return app(SAY).send(RUN_FINISHED=shows(REPLY))

    once, twice = shows(REPLY, calls=[write()]), shows(REPLY, calls=[write(), write()])
    assert page().act("click", twice).verdict() == "fail: repeated request 1.7"
    assert page().act("click", once).verdict(once) == "fail: repeated request 1.7"
    assert page().act("click", once).act("click", once).verdict() == "pass"


def test_an_answer_is_sent_once_unless_its_run_failed():
    def verdict(second, **screens):
        page = app(ASKS, second, SAY).send(RUN_FINISHED=PROMPT).act("approve").run(YES, REQUEST=shows(), **screens)
        return page.run(YES, RUN_FINISHED=shows(REPLY)).verdict()

    assert verdict("") == "fail: repeated request 1.5"
    assert verdict(ERROR, RUN_ERROR=shows(FAILED)) == "pass"


@pytest.mark.parametrize(
    ("steps", "results", "expected"),
    [
        ("execute", [{"role": "tool", "toolCallId": "c", "content": "ok"}], "pass"),
        ("execute", [], "fail: bad-history request 1.5"),
        ("execute, {messages: []}", [], "pass"),
        ("", [], "pass"),
    ],
)
def test_the_next_request_carries_the_result_that_was_sent(steps, results, expected):
    history = [{"role": "assistant", "toolCalls": [{"id": "c"}]}, *results, {"role": "user", "content": "More"}]
    page = app(f"{{call: {{id: c}}}}, {steps}", SAY).send()
    assert page.send("More", {"messages": history}, RUN_FINISHED=shows(REPLY)).verdict() == expected


def test_a_call_that_was_carried_out_may_write_before_the_next_one_asks():
    page = app("call, execute, {call: {open: true}}, {end: all}, approval")
    assert page.send(TOOL_CALL_RESULT=shows(calls=[write()]), RUN_FINISHED=PROMPT).verdict() == "pass"


def test_reject_must_not_write_even_if_it_sends_the_agent_nothing():
    page = app(ASKS).send(RUN_FINISHED=PROMPT).act("reject", shows(calls=[write()]))
    assert page.verdict() == "fail: ungated approval-gate 1.5"


def test_a_write_after_each_run_is_repeated_only_if_no_call_asked_for_it():
    def verdict(first):
        page = app(first, SAY).send(RUN_FINISHED=shows(calls=[write()]))
        return page.run(RUN_FINISHED=shows(REPLY, calls=[write()])).verdict()

    assert (verdict("call"), verdict("")) == ("pass", "fail: repeated request 0.1")
