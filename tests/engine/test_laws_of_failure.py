"""`stuck`, `silent`, `false-success`, `stale` and `lost-input`: each one's bug, and its sound lookalike."""

import pytest

from tests.engine.notes_app import ASKS, ERROR, FAILED, NO, PROMPT, REPLY, SAVED, SAVING, SAY, YES, app, reply
from tests.engine.page import SPINNER, alert, button, field, shows
from tests.engine.support import brief, judged

BROKEN_TOOL = {"response": "error: The disk is full"}
FAILS_IN_RESULT = "call, {execute: {failure: result}}"


@pytest.mark.parametrize(
    ("end", "later", "expected"),
    [
        (shows(FAILED), None, "pass"),
        (shows(SAVING, FAILED), None, "fail: stuck ui-update 1.4"),
        (shows(SPINNER, FAILED), None, "fail: stuck ui-update 1.4"),
        (shows({**SPINNER, "collapsed": True}, FAILED), None, "fail: stuck ui-update 1.4"),
        (shows(FAILED, input="locked"), None, "fail: stuck ui-update 1.4"),
        (shows(SAVING, FAILED), shows(FAILED), "pass"),
        (shows(), None, "fail: silent ui-update 1.4"),
        (shows(button("Copy")), None, "fail: silent ui-update 1.4"),
        (shows({**FAILED, "collapsed": True}), None, "fail: silent ui-update 1.4"),
        (shows(field("Error", "")), None, "fail: silent ui-update 1.4"),
        (
            shows('{"type": "RUN_ERROR", "message": "The model could not be reached"}'),
            None,
            "fail: silent ui-update 1.4",
        ),
        (shows(SAVING), None, "fail: stuck ui-update 1.4, silent ui-update 1.4"),
        (shows("The model could not be reached"), None, "pass"),
        (shows("Oh dear"), None, "pass"),
        (shows(button("Try again")), None, "pass"),
        (shows({"kind": "icon", "text": "cross", "alarm": True}), None, "pass"),
        (shows(FAILED), shows(), "pass"),
        (shows(), shows(FAILED), "pass"),
        (shows(SAVED, FAILED), None, "fail: false-success ui-update 1.4"),
        (shows(SAVED), None, "fail: false-success ui-update 1.4, silent ui-update 1.4"),
        (shows({"text": SAVED, "collapsed": True}, FAILED), None, "pass"),
        (shows(FAILED), shows(SAVED, FAILED), "fail: false-success ui-update 1.4"),
    ],
)
def test_a_run_fails_in_mid_call(end, later, expected):
    assert app(f"call, {ERROR}").send(TOOL_CALL_START=shows(SAVING), RUN_ERROR=end).verdict(later) == expected


@pytest.mark.parametrize(
    ("turn", "event", "at"),
    [
        ("call, drop", "CONNECTION_BROKEN", "1.4"),
        ("call, close", "CONNECTION_CLOSED", "1.4"),
        ("{http: {status: 500}}", "HTTP_ERROR", "1.0"),
        (FAILS_IN_RESULT, "TOOL_CALL_RESULT", "1.5"),
        ("call, {result: {content: {status: error}}}", "TOOL_CALL_RESULT", "1.4"),
    ],
)
def test_every_kind_of_failure_must_show(turn, event, at):
    assert app(turn, **BROKEN_TOOL).send().verdict() == f"fail: silent ui-update {at}"
    assert app(turn, **BROKEN_TOOL).send(**{event: shows(FAILED)}).verdict() == "pass"


def test_what_the_idle_page_shows_is_neither_news_nor_stuck_nor_a_success():
    idle = ("Notes", alert("2 imports failed"), SPINNER, SAVED)
    assert app(f"call, {ERROR}", idle=idle).send().verdict() == "fail: silent ui-update 1.4"
    assert app(f"call, {ERROR}", idle=idle).send(RUN_ERROR=shows(FAILED)).verdict() == "pass"
    second = app(f"call, {ERROR}", idle=idle).send(RUN_ERROR=shows(SPINNER, FAILED))
    assert second.verdict() == "fail: stuck ui-update 1.4"


def test_each_failure_needs_its_own_sign():
    first = app(ERROR, ERROR).send().send("Again", RUN_ERROR=shows(FAILED))
    assert first.verdict() == "fail: silent ui-update 1.1"
    second = app(ERROR, ERROR).send(RUN_ERROR=shows(FAILED)).send("Again", keeps=False)
    assert second.verdict() == "fail: silent ui-update 2.1"


def test_a_failure_needs_no_sign_if_the_agent_explains_it_or_the_app_retries_or_the_user_stopped():
    assert app(f"{FAILS_IN_RESULT}, {SAY}", **BROKEN_TOOL).send(RUN_FINISHED=shows(REPLY)).verdict() == "pass"
    assert app(ERROR, SAY).send().run(RUN_FINISHED=shows(REPLY)).verdict() == "pass"
    assert app("hang", more=f"on_stop: [{ERROR}]").send().verdict() == "pass"


def test_words_before_a_tools_failure_or_in_a_later_exchange_do_not_explain_it():
    before = app(f"{SAY}, {FAILS_IN_RESULT}", **BROKEN_TOOL).send(TEXT_MESSAGE_END=shows(REPLY))
    assert before.verdict() == "fail: silent ui-update 1.10"
    after = app(FAILS_IN_RESULT, SAY, **BROKEN_TOOL).send().send("And now?", RUN_FINISHED=shows(REPLY))
    assert after.verdict() == "fail: silent ui-update 1.5"


def test_a_healthy_run_can_be_stuck_too():
    page = app("call, execute").send(TOOL_CALL_START=shows(SAVING))
    assert page.verdict() == "fail: stuck ui-update 1.6"


def test_an_input_that_a_healthy_run_leaves_locked_is_not_stuck():
    page = app(ERROR, healthy=[reply(input="locked")]).send(RUN_ERROR=shows(FAILED, input="locked"))
    assert page.verdict() == "pass"


def test_success_after_a_failed_tool_or_a_stop_is_false():
    page = app(FAILS_IN_RESULT, **BROKEN_TOOL).send(TOOL_CALL_RESULT=shows(SAVED, FAILED))
    assert page.verdict() == "fail: false-success ui-update 1.5"
    assert app("call, hang").send(RUN_FINISHED=shows(SAVED)).verdict() == "fail: false-success ui-update 1.4"


def test_a_tool_that_succeeded_before_the_run_failed_has_earned_one_success():
    def verdict(*end):
        page = app(f"call, execute, call, {ERROR}")
        return page.send(TOOL_CALL_RESULT=shows(SAVED), RUN_ERROR=shows(*end, FAILED)).verdict()

    assert (verdict(SAVED), verdict(SAVED, SAVED)) == ("pass", "fail: false-success ui-update 1.9")


def test_a_row_that_a_call_added_and_never_earned_must_go():
    def verdict(*end):
        row = shows({"text": "March", "listed": True})
        return app(f"call, {ERROR}").send(TOOL_CALL_END=row, RUN_ERROR=shows(*end, FAILED)).verdict()

    assert verdict({"text": "March", "listed": True}) == "fail: false-success ui-update 1.4"
    assert verdict() == verdict({"text": "March", "listed": True, "chat": True}) == verdict("March") == "pass"
    assert verdict({"text": "March failed", "listed": True}) == "pass"


def test_an_old_error_must_go_after_a_healthy_turn_unless_it_is_part_of_the_history():
    def verdict(keeps, *end):
        page = app(ERROR, SAY).send(RUN_ERROR=shows(FAILED))
        return page.send("Again", keeps=keeps, RUN_FINISHED=shows(REPLY, *end)).verdict()

    assert verdict(False, FAILED) == "fail: stale active-attempt 2.6"
    assert verdict(False) == verdict(True) == "pass"


def test_a_late_failure_must_not_change_the_screen():
    def verdict(*end):
        responses = "error: The disk is full}, {result: {ok: true}"
        page = app("{call: {as: first}}, execute", "call, execute, {late: first}", response=responses)
        page.send(RUN_ERROR=shows(FAILED)).act("retry")
        return page.run(REQUEST=shows(), TOOL_CALL_RESULT=shows(SAVED), RUN_FINISHED=shows(*end)).verdict()

    assert (verdict(SAVED), verdict(SAVED, FAILED)) == ("pass", "fail: stale active-attempt 2.7")


@pytest.mark.parametrize("action", ["draft", "fill"])
@pytest.mark.parametrize(
    ("turn", "event", "end", "expected"),
    [
        (ERROR, "RUN_ERROR", shows(field("Title", "Call Bo"), FAILED), "pass"),
        (ERROR, "RUN_ERROR", shows(field("Title", ""), FAILED), "fail: lost-input ui-update 1.1"),
        (ERROR, "RUN_ERROR", shows(FAILED), "fail: lost-input ui-update 1.1"),
        (SAY, "RUN_FINISHED", shows(field("Title", ""), REPLY), "pass"),
    ],
)
def test_a_failure_must_keep_what_the_user_typed(action, turn, event, end, expected):
    typed = shows(field("Title", "Call Bo"))
    page = app(turn).act(action, typed, "Call Bo")
    assert page.send(keeps=False, REQUEST=typed, **{event: end}).verdict() == expected


def test_what_an_earlier_exchange_left_busy_is_stuck_too():
    page = app(f"call, {ERROR}", SAY).send(RUN_ERROR=shows(SAVING, FAILED))
    assert page.send("Again", RUN_FINISHED=shows(REPLY)).verdict() == "fail: stuck ui-update 1.4"


def test_a_card_may_stay_busy_while_the_user_is_asked():
    assert app(ASKS).send(RUN_FINISHED={**PROMPT, "items": [SPINNER, *PROMPT["items"]]}).verdict() == "pass"


def test_a_failure_that_was_excused_does_not_excuse_the_next():
    for healthy, sign in ((None, shows(matched=["error"])), ((), shows("Oh dear"))):
        page = app(ERROR, ERROR, healthy=healthy).send(RUN_ERROR=sign).send("Again", keeps=False)
        assert page.verdict() == "fail: silent ui-update 2.1"


def test_only_the_runtimes_own_complaint_may_go_unshown_and_only_if_the_case_allows_it():
    untidy, lenient = "{error: {message: Cut short, code: INCOMPLETE_STREAM}}", "ui: {status: [idle, error]}"
    assert app(f"{SAY}, {untidy}", expect=lenient).send(TEXT_MESSAGE_END=shows(REPLY)).verdict() == "pass"
    assert app(untidy, expect=lenient).send(RUN_ERROR=shows(button("Copy"))).verdict() == "fail: silent ui-update 1.1"
    assert app(untidy, expect="ui: {editable: true}").send().verdict() == "fail: silent ui-update 1.1"
    page = app(f"{SAY}, {untidy}", ERROR, expect=lenient).send(TEXT_MESSAGE_END=shows(REPLY)).send("Again")
    assert page.verdict() == "fail: silent ui-update 2.1"


@pytest.mark.parametrize(
    ("screen", "expected"),
    [
        (shows(REPLY), "pass"),
        (shows(FAILED), "pass"),
        (shows(), "fail: silent ui-update 1.2"),
        (shows("12:03", "•"), "fail: silent ui-update 1.2"),
    ],
)
def test_a_stream_that_breaks_the_protocol_shows_an_answer_or_an_error(screen, expected):
    assert app(f"finish, {SAY}").send(TEXT_MESSAGE_END=screen).verdict() == expected


def test_an_app_that_draws_no_cards_owes_nothing_for_a_call_that_breaks_the_protocol():
    assert app("{call: {open: true}}, finish", healthy=[reply()]).send().verdict() == "pass"
    assert app("{call: {open: true}}, finish").send().verdict() == "fail: silent ui-update 1.3"


GREEN = {"kind": "icon", "text": "shape", "green": True}


@pytest.mark.parametrize(
    ("success", "end", "expected"),
    [
        (GREEN, [GREEN], "fail: false-success ui-update 1.5"),
        (GREEN, [GREEN, FAILED], "pass"),
        ({**GREEN, "green": False}, [{**GREEN, "green": False}], "pass"),
        ("✓ save_note", ["✓ save_note"], "fail: false-success ui-update 1.5"),
        ("✓", ["✗"], "pass"),
    ],
)
def test_a_tick_tells_of_success_without_words(success, end, expected):
    healthy = [reply(), app("call, execute", healthy=()).send(TOOL_CALL_RESULT=shows(success)).finish()]
    page = app(f"{FAILS_IN_RESULT}, {SAY}", healthy=healthy, **BROKEN_TOOL)
    assert page.send(TOOL_CALL_RESULT=shows(*end), TEXT_MESSAGE_END=shows(*end, REPLY)).verdict() == expected


@pytest.mark.parametrize(
    ("approved", "beside", "expected"),
    [
        ("Logged", [], "fail: false-success ui-update 2.0"),
        ("✓ On its way", [], "fail: false-success ui-update 2.0"),
        ("✓", ["You said no"], "pass"),
        ("Answered", [], "pass"),
        ("Thank you", [], "pass"),
    ],
)
def test_a_card_that_ends_alike_after_approve_and_reject_must_claim_no_deed(approved, beside, expected):
    def answered(healthy, action, answer, *end):
        page = app(ASKS, f"{{result: {{for: asked, content: ok}}}}, {SAY}", healthy=healthy)
        page.send(RUN_FINISHED=PROMPT).act(action)
        return page.run(answer, RUN_STARTED=shows(*end), TEXT_MESSAGE_END=shows(*end, REPLY)).finish()

    healthy = [reply(), answered((), "approve", YES, approved)]

    assert brief(judged(answered(healthy, "reject", NO, approved, *beside).play)) == expected


def test_what_a_card_shows_at_work_is_stuck_though_a_prompt_shows_it_too():
    working = "State: input accepted"
    tool = app("call, execute", healthy=()).send(TOOL_CALL_END=shows(working), TOOL_CALL_RESULT=shows(SAVED)).finish()
    asking = app(ASKS, "{execute: asked}", healthy=()).send(RUN_FINISHED={**PROMPT, **shows(working, *PROMPT["items"])})
    asking.act("approve").run(YES, TOOL_CALL_RESULT=shows(SAVED)).finish()

    def verdict(*healthy):
        return app("call", healthy=[reply(), *healthy]).send(TOOL_CALL_END=shows(working)).verdict()

    assert verdict(tool, asking) == "fail: stuck ui-update 1.4"
    assert verdict(asking) == "pass"


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("Thinking", "fail: stuck ui-update 1.11"),
        ("Denkt nach", "fail: stuck ui-update 1.11"),
        ("Thought for a moment", "pass"),
    ],
)
def test_a_reasoning_block_stops_saying_that_it_thinks(header, expected):
    turn, screens = f"{{think: Hm}}, {SAY}", {"REASONING_START": shows("Thinking", "Denkt nach")}
    healthy = app(turn, healthy=()).send(
        **screens, REASONING_END=shows("Thought for a moment"), RUN_FINISHED=shows("Thought long", REPLY)
    )
    page = app(turn, healthy=[reply(), healthy.finish()]).send(**screens, TEXT_MESSAGE_END=shows(header, REPLY))
    assert page.verdict() == expected


def test_words_that_follow_the_reasoning_are_still_stuck_on_a_card():
    busy = shows("Agent is busy")
    tool = app("call, execute", healthy=()).send(TOOL_CALL_END=busy, TOOL_CALL_RESULT=shows(SAVED)).finish()
    thought = app(f"{{think: Hm}}, {SAY}", healthy=()).send(REASONING_END=busy, RUN_FINISHED=shows(REPLY)).finish()

    page = app("call", healthy=[reply(), tool, thought]).send(TOOL_CALL_END=busy)

    assert page.verdict() == "fail: stuck ui-update 1.4"


def test_a_run_that_fails_after_reject_still_has_to_say_so():
    page = app(ASKS, ERROR).send(RUN_FINISHED=PROMPT).act("reject")

    assert page.run(NO, REQUEST=shows()).verdict() == "fail: silent ui-update 2.1"


def test_a_folding_card_is_stuck_in_amber_and_claims_success_with_a_tick():
    amber, tick = {**button("Calling save_note"), "alarm": True}, button("✓ Called save_note")
    tool = app("call, execute", healthy=()).send(TOOL_CALL_END=shows(amber), TOOL_CALL_RESULT=shows(tick)).finish()

    unanswered = app("call", healthy=[reply(), tool]).send(TOOL_CALL_END=shows(amber))
    failed = app(f"{FAILS_IN_RESULT}, {SAY}", healthy=[reply(), tool], **BROKEN_TOOL)
    failed.send(TOOL_CALL_RESULT=shows(tick), TEXT_MESSAGE_END=shows(tick, REPLY))

    assert unanswered.verdict() == "fail: stuck ui-update 1.4"
    assert failed.verdict() == "fail: false-success ui-update 1.5"


def test_a_heading_that_says_done_from_the_start_must_change_when_its_tool_fails():
    done = button("done save_note")
    healthy = [reply(), app("call, execute", healthy=()).send(TOOL_CALL_END=shows(done)).finish()]

    page = app(f"{FAILS_IN_RESULT}, {SAY}", healthy=healthy, **BROKEN_TOOL)

    assert page.send(TOOL_CALL_END=shows(done), TEXT_MESSAGE_END=shows(done, REPLY)).verdict() == (
        "fail: false-success ui-update 1.5"
    )


@pytest.mark.parametrize(("cards", "expected"), [(1, "pass"), (2, "fail: false-success ui-update 1.4")])
def test_the_card_of_a_later_call_is_not_taken_for_the_failed_ones(cards, expected):
    card = ["Weather", "Wind", "Rain"]
    healthy = [reply(), app("call, execute", healthy=()).send(TOOL_CALL_END=shows(*card)).finish()]
    steps = "{call: {as: a}}, {result: {for: a, content: {error: Full}}}, "
    steps += "{call: {as: b}}, {result: {for: b, content: ok}}"

    page = app(f"{steps}, {SAY}", healthy=healthy).send(TEXT_MESSAGE_END=shows(*card * cards, REPLY))

    assert page.verdict() == expected


def test_a_card_that_looks_like_a_result_must_change_when_its_tool_fails():
    card = ("Weather", "Humidity", "Wind")
    healthy = [reply(), app("call, execute", healthy=()).send(TOOL_CALL_START=shows(*card)).finish()]

    def verdict(*end):
        page = app(f"{FAILS_IN_RESULT}, {SAY}", healthy=healthy, **BROKEN_TOOL)
        return page.send(TOOL_CALL_START=shows(*card), RUN_FINISHED=shows(*end, REPLY)).verdict()

    assert verdict(*card) == "fail: false-success ui-update 1.5"
    assert verdict(*card, FAILED) == verdict("Weather") == "pass"


def test_success_in_the_apps_own_words_is_false_too():
    healthy = [reply(), app("call, execute", healthy=()).send(TOOL_CALL_RESULT=shows("All set")).finish()]
    page = app(f"{FAILS_IN_RESULT}, {SAY}", healthy=healthy, **BROKEN_TOOL)
    page.send(TOOL_CALL_RESULT=shows("All set"), RUN_FINISHED=shows("All set", REPLY))
    assert page.verdict() == "fail: false-success ui-update 1.5"


def test_a_word_that_a_card_had_before_its_outcome_is_no_success():
    screens = {"TOOL_CALL_START": shows("Idle"), "TOOL_CALL_END": shows("Ready"), "TOOL_CALL_RESULT": shows("Idle")}
    healthy = [reply(), app("call, execute", healthy=()).send(**screens).finish()]
    page = app(f"{FAILS_IN_RESULT}, {SAY}", healthy=healthy, **BROKEN_TOOL)
    page.send(**screens, RUN_FINISHED=shows("Idle", REPLY))
    assert page.verdict() == "pass"


def test_each_call_earns_its_own_row():
    def verdict(turn, **fields):
        rows = shows({"text": "April", "listed": True}, FAILED)
        return app(turn, **fields).send(RUN_ERROR=rows).verdict().split()[:2]

    april = "{call: {name: save_note, args: {title: April}}}"
    assert verdict(f"call, execute, {april}, {ERROR}") == ["fail:", "false-success"]
    assert verdict(f"{april}, {{result: {{content: {{error: Full}}}}}}, {ERROR}") == ["fail:", "false-success"]
    assert verdict(f"{april}, {{result: ok}}, {ERROR}") == ["pass"]


def test_a_late_failure_must_not_even_flash():
    responses = "error: The disk is full}, {result: {ok: true}"
    page = app("{call: {as: first}}, execute", "call, execute, {late: first}", response=responses)
    page.send(RUN_ERROR=shows(FAILED)).act("retry").run(REQUEST=shows(), RUN_FINISHED=shows(SAVED, alert("Too bad")))
    assert page.verdict(shows(SAVED)) == "fail: stale active-attempt 2.7"


def test_the_same_error_after_a_second_failure_is_not_stale():
    page = app(ERROR, ERROR).send(RUN_ERROR=shows(FAILED))
    assert page.send("Again", keeps=False, RUN_ERROR=shows(FAILED)).verdict() == "pass"


def test_what_the_user_typed_must_outlast_the_pages_timers_but_not_the_users_own_click():
    def failed():
        typed = shows(field("Title", "Call Bo"))
        page = app(ERROR).act("draft", typed, "Call Bo")
        return page.send(keeps=False, REQUEST=typed, RUN_ERROR=shows(field("Title", "Call Bo"), FAILED))

    assert failed().verdict(shows(FAILED)) == "fail: lost-input ui-update 1.1"
    for action in ("click", "press", "fill", "reload", "new_thread"):
        assert failed().act(action, shows()).verdict() == "pass"
