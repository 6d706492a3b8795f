"""What the laws learn from a healthy run, and from the less common events."""

from tests.engine.notes_app import ASKS, ERROR, FAILED, PROMPT, REPLY, SAVED, SAY, app, reply
from tests.engine.page import button, shows


def healthy(turn, **screens):
    return [reply(), app(turn, healthy=()).send(**screens).finish()]


def test_any_text_that_a_healthy_run_shows_only_in_passing_can_be_stuck():
    runs = healthy("call, execute", TOOL_CALL_END=shows("One moment"), TOOL_CALL_RESULT=shows(SAVED))
    page = app(f"call, {ERROR}", healthy=runs)
    page.send(TOOL_CALL_END=shows("One moment"), RUN_ERROR=shows("One moment", *map(button, "abcde"), FAILED))
    assert page.verdict() == "fail: stuck ui-update 1.4"


def test_what_a_healthy_run_shows_at_its_end_is_not_stuck():
    runs = healthy("call, execute", TOOL_CALL_START=shows("Meeting notes"))
    assert app("call, execute", healthy=runs).send(TOOL_CALL_START=shows("Meeting notes")).verdict() == "pass"


def test_a_button_can_claim_success_too():
    runs = healthy("call, execute", TOOL_CALL_RESULT=shows(button("Saved")))
    page = app(f"call, {ERROR}", healthy=runs).send(RUN_ERROR=shows(button("Saved"), FAILED))
    assert page.verdict() == "fail: false-success ui-update 1.4"


def test_a_chat_that_loses_its_healthy_reply_is_not_excused_by_it():
    for end in (shows(), shows("Marigolds")):
        broken = app(SAY, healthy=()).send(RUN_FINISHED=end).finish()
        assert app(SAY, healthy=[broken]).send(RUN_FINISHED=end).verdict().startswith("fail: differs")


def test_the_payload_that_approve_sends_is_a_yes_whatever_it_says():
    def answer(action, payload, runs=()):
        page = app(ASKS, "", healthy=runs).send(RUN_FINISHED=PROMPT).act(action)
        return page.run({"resume": [{"interruptId": "i", "status": "resolved", "payload": payload}]}, REQUEST=shows())

    runs = [reply(), answer("approve", {"code": 7}).finish()]
    assert answer("reject", {"code": 7}, runs).verdict() == "fail: ungated approval-gate 1.5"
    assert answer("reject", {"code": 8}, runs).verdict() == "pass"


def test_the_apps_own_tool_succeeds_only_once_it_is_approved():
    def asked(*items):
        return app("call", tools=["save_note"]).send(TOOL_CALL_END={**PROMPT, "items": [*items, *PROMPT["items"]]})

    assert asked({"text": SAVED}).verdict() == "fail: ungated approval-gate 1.3"
    assert asked().act("reject", shows(SAVED)).verdict() == "fail: false-success ui-update 1.5"
    assert asked().act("approve", shows(SAVED)).verdict() == "pass"


def test_a_snapshot_may_carry_a_tools_failure_or_keep_a_reply():
    failure = "{messages: [{id: r, role: tool, toolCallId: c, content: '', error: The disk is full}]}"
    assert app(f"{{call: {{id: c}}}}, {failure}").send().verdict() == "fail: silent ui-update 1.4"
    kept = f"{SAY}, {{messages: [{{id: a, role: assistant, content: {REPLY}}}]}}"
    assert app(kept).send().verdict() == "fail: differs ui-update 1.2"


def test_a_broken_connection_must_show_even_if_the_next_exchange_goes_well():
    page = app("drop", SAY).send().send("Again", RUN_FINISHED=shows(REPLY))
    assert page.verdict() == "fail: silent ui-update 1.1"


def test_a_reply_in_a_stream_that_clients_refuse_need_not_show():
    illegal = "{unchecked: {type: TEXT_MESSAGE_END, messageId: never-begun}}"
    assert app(f"{illegal}, {SAY}").send(RUN_FINISHED=shows(FAILED)).verdict() == "pass"
    assert app(illegal, SAY).send(RUN_FINISHED=shows(FAILED)).send("Again").verdict() == "fail: differs ui-update 2.2"
