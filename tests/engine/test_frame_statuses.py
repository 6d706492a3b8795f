"""What frames say of a case's own expectations: statuses, phrases and elements."""

import pytest

from tests.engine.notes_app import ASKS, ERROR, FAILED, PROMPT, REPLY, SAVED, SAY, app, case, reply
from tests.engine.page import SPINNER, Page, button, shows

LACKS = "not-run: does-not-apply"


def codes(verdict):
    return verdict.split()[1] if verdict.startswith("fail") else verdict


@pytest.mark.parametrize("busy", [shows(SPINNER), shows(offers=["stop"]), shows(input="locked")])
def test_a_spinner_a_stop_button_or_a_locked_input_means_running(busy):
    for expect, expected in (("seen", "pass"), ("never", "stuck")):
        page = app(SAY, expect=f"ui: {{{expect}: running}}")
        assert codes(page.send(RUN_STARTED=busy, RUN_FINISHED=shows(REPLY)).verdict()) == expected


def test_a_status_needs_its_own_sign():
    assert codes(app("call", expect="ui: {status: completed}").send().verdict()) == "wrong-status"
    assert codes(app("call, execute", expect="ui: {status: completed}").send().verdict()) == "wrong-status"
    assert codes(app("hang", expect="ui: {status: stopped}").send().verdict()) == "wrong-status"
    page = app(SAY, expect="ui: {seen: awaiting_approval}").send(RUN_FINISHED=shows(REPLY, offers=["approve"]))
    assert codes(page.verdict()) == "wrong-status"
    page = app(ASKS, expect="ui: {status: awaiting_approval}").send(RUN_FINISHED=PROMPT)
    assert codes(page.verdict(shows("The question is gone"))) == "wrong-status"


def test_an_app_with_no_words_for_success_has_completed_once_its_tool_has():
    def verdict(turn):
        healthy = [reply(), Page(case("call, execute")).send().finish()]
        return codes(app(turn, healthy=healthy, expect="ui: {status: completed}").send().verdict())

    assert (verdict("call, execute"), verdict("call")) == ("pass", "wrong-status")


def test_an_error_counts_even_if_it_comes_late_or_after_stop_and_a_toast_may_fade():
    page = app(SAY, expect="ui: {status: idle}").send(RUN_FINISHED=shows(REPLY))
    assert codes(page.verdict(shows(REPLY, FAILED))) == "wrong-status"
    page = app("call, execute", expect="ui: {status: completed}").send(TOOL_CALL_RESULT=shows(SAVED))
    assert codes(page.verdict(shows(SAVED, FAILED))) == "wrong-status"
    assert codes(app("hang", expect="ui: {never: error}").send(RUN_FINISHED=shows(FAILED)).verdict()) == "wrong-status"
    assert app(ERROR, expect="ui: {status: error}").send(RUN_ERROR=shows(FAILED)).verdict(shows()) == "pass"


@pytest.mark.parametrize(("offers", "expected"), [(["retry"], "pass"), ([], "wrong-retry")])
def test_an_app_whose_input_stays_locked_needs_a_button_to_retry(offers, expected):
    page = app(ERROR, healthy=[reply(input="locked")], expect="ui: {retry: true}")
    assert codes(page.send(RUN_ERROR=shows(FAILED, input="locked", offers=offers)).verdict()) == expected


@pytest.mark.parametrize(
    ("expect", "last", "expected"),
    [
        ("once: Two pages", ["Two pages"], "pass"),
        ("once: Two pages", ["Two pages", "Two pages"], "wrong-text"),
        ("once: Two pages", ["Two pages", {"text": "Two pages", "collapsed": True}], "wrong-text"),
        ("once: Two pages", ["One", "One"], "wrong-text"),
        ("shows: Two pages", [{"text": "Two pages", "collapsed": True}] * 2, "wrong-text"),
        ("hides: Two pages", ["Two", "pages"], "wrong-text"),
        ("order: [Two, One]", ["One", "Two", "One"], "wrong-text"),
    ],
)
def test_phrases_are_counted_in_the_last_frame(expect, last, expected):
    page = app("", expect=f"text: {{{expect}}}").send()
    assert codes(page.verdict(shows(*last))) == expected


@pytest.mark.parametrize(
    ("first", "second", "expected"), [(1, 1, "pass"), (0, 1, "wrong-element"), (1, 0, "wrong-element")]
)
def test_each_checkpoint_has_its_own_elements(first, second, expected):
    def reading(index, kind, count):
        found = [[{"text": "March", "in_viewport": True}] * count]
        return {"elements": {"at": {"turn": 1, "index": index, "type": kind}, "found": found}}

    expect = "checkpoints: {a: {elements: {target: .card}}, b: {elements: {target: .card}}}"
    page = app("{checkpoint: a}, call, {checkpoint: b}", expect=expect).send()
    readings = [reading(0, "RUN_STARTED", first), reading(3, "TOOL_CALL_END", second)]
    assert codes(page.verdict(also=readings)) == expected


def test_a_case_needs_the_app_to_show_its_activity_its_state_or_a_real_prompt():
    def activity(*items):
        page = app("{activity: {type: plan, content: {step: Read the notes}}}", more="needs: activity")
        return page.send(ACTIVITY_SNAPSHOT=shows(*items), RUN_FINISHED=shows()).verdict()

    assert (activity("Read the notes"), activity()) == ("pass", LACKS)
    assert app("", more="needs: state").send(body={"state": {}}).verdict() == LACKS
    for buttons in ([button("Share")], [button("Share"), button("Copy")], [{**button("Go"), "disabled": True}] * 2):
        assert app(ASKS).send(RUN_FINISHED=shows(*buttons)).verdict() == LACKS
