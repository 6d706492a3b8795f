"""What keeps an attached page from passing on too little evidence, and from failing on it."""

import pytest

from agui_fixture.engine.journal import Routed
from tests.engine.notes_app import (
    ASKS,
    ERROR,
    FAILED,
    PROMPT,
    REPLY,
    SAME_SCREEN,
    SAVED,
    SAVING,
    SAY,
    YES,
    app,
    case,
    reply,
    tool,
)
from tests.engine.page import SPINNER, Page, button, shows, write
from tests.engine.support import brief, judged, report, row_of
from tests.reporting import DONE, event

UNSEEN, LACKS = "not-observed: not-reported", "not-run: does-not-apply"
BLANK = shows(alone=True, input="gone")


def answered(**fields):
    return app(SAY, **fields).send(RUN_STARTED=shows(SPINNER), RUN_FINISHED=shows(REPLY))


def obstacle(code):
    return [{"obstacle": {"code": code, "message": "It is in the way."}}]


@pytest.mark.parametrize("expect", ["laws: true", "page_errors: 0, ignore: request_received"])
def test_there_is_no_pass_without_the_last_frame(expect):
    assert answered(expect=expect).verdict() == "pass"
    assert answered(expect=expect).verdict(last_frame=False) == UNSEEN


def test_a_lost_frame_gives_neither_a_pass_nor_a_guess():
    for lost in range(len(answered().frames) + 1):
        assert answered().verdict(lost=lost) == UNSEEN


def test_a_healthy_run_that_lost_a_frame_gives_no_pass():
    healthy = app(SAY, healthy=()).send(RUN_FINISHED=shows(REPLY)).finish(lost=3)
    assert app(SAY, healthy=[healthy]).send(RUN_FINISHED=shows(REPLY)).verdict() == UNSEEN


def test_a_healthy_run_may_have_an_empty_reply():
    healthy = app("{say: ''}", healthy=()).send().finish()
    assert app(SAY, healthy=[healthy]).send(RUN_FINISHED=shows(REPLY)).verdict() == "pass"


def test_quiet_does_not_close_an_attached_page():
    page = answered().take("later")
    assert judged(report(page.play, *page.frames), now=99)["verdict"] == "pending"
    assert not judged(report(page.play, *obstacle("no-control")), now=99)["closed"]


@pytest.mark.parametrize("expect", ["laws: true", "elements: {target: .card}", "any_of: [{calls: {path: /a}}]"])
def test_an_observer_cannot_pass_a_case_that_needs_a_driver(expect):
    assert brief(row_of(case(SAY, expect=expect), [event("request_received", correlationId="main"), DONE])) == UNSEEN


@pytest.mark.parametrize(
    ("code", "sound", "stuck"),
    [
        ("not-driven", "not-observed: not-driven", "fail: stuck ui-update 1.6, not-driven"),
        ("does-not-apply", LACKS, LACKS),
        ("unreachable", "not-run: unreachable", "not-run: unreachable"),
        ("no-control", "fail: no-control ui-update 1.6", "fail: stuck ui-update 1.6"),
        ("crash", "fail: crash ui-update 1.6", None),
    ],
)
def test_an_obstacle_is_never_a_pass(code, sound, stuck):
    assert answered().verdict(also=obstacle(code)) == sound
    assert not stuck or answered().verdict(shows(REPLY, SPINNER), also=obstacle(code)) == stuck


@pytest.mark.parametrize("code", ["does-not-apply", "not-driven"])
def test_a_crash_explains_what_the_driver_could_not_do(code):
    assert answered().verdict(BLANK, also=obstacle(code)) == "fail: crash ui-update 1.6"


@pytest.mark.parametrize("need", ["card", "state", "info"])
def test_a_case_does_not_apply_to_an_app_that_lacks_its_need_unless_the_app_crashes(need):
    def page():
        return app(f"call, {ERROR}", healthy=[reply()], more=f"needs: {need}").send()

    assert page().verdict() == LACKS
    assert page().verdict(BLANK) == "fail: crash ui-update 1.4"


def test_a_case_applies_to_an_app_that_has_its_needs():
    page = app("call, execute", more="needs: [card, state]")
    assert page.send(body={"state": {"notes": []}}, TOOL_CALL_RESULT=shows(SAVED)).verdict() == "pass"


def test_an_app_with_no_prompt_does_not_pass_an_approval():
    assert app(ASKS).send().verdict() == app(ASKS).send(RUN_FINISHED=shows(button("Copy"))).verdict() == LACKS
    assert app(ASKS).send(RUN_FINISHED=shows(button("Ship"), button("Hold"))).verdict() == "pass"


@pytest.mark.parametrize(("thread", "expected"), [("t", "pass"), ("another", LACKS)])
def test_a_reload_applies_only_to_an_app_that_opens_its_thread_again(thread, expected):
    page = app(SAY, more="needs: connect, user: [send, reload]")
    page.play.add(Routed("connect", 0, "t"))
    page.send(RUN_FINISHED=shows(REPLY)).act("reload", shows(REPLY)).play.add(Routed("connect", 0, thread))
    assert page.verdict(also=[{"page": "reloaded", "note": "It loaded."}]) == expected


def test_without_a_reload_no_thread_has_to_be_opened_again():
    page = app(SAY, more="needs: connect")
    page.play.add(Routed("connect", 0, "t"))
    assert page.send(RUN_FINISHED=shows(REPLY)).verdict() == "pass"


def test_a_page_that_shows_nothing_of_any_run_is_not_judged():
    def unmoved(*turns, healthy=()):
        return Page(case(*turns), healthy).act("send").run()

    assert unmoved(ERROR).verdict() == "not-observed: not-driven"
    assert unmoved(ERROR, healthy=[unmoved(SAY).finish()]).verdict() == "not-observed: not-driven"
    assert unmoved(ERROR, healthy=[reply()]).verdict() == "fail: silent ui-update 1.1"


def test_an_app_that_shows_no_replies_is_judged_by_its_cards_alone():
    form = [Page(case(SAY)).act("send").run(RUN_STARTED=shows(SPINNER), RUN_FINISHED=shows()).finish(), tool()]
    expect = "text: {shows: Marigolds}"
    assert app(SAY, healthy=form, expect=expect).act("send").run().verdict() == LACKS
    page = app(f"call, execute, {SAY}", healthy=form, expect=expect).act("send")
    assert page.run(TOOL_CALL_RESULT=shows(SAVED)).verdict() == "pass"


@pytest.mark.parametrize(
    ("end", "expected"),
    [
        (shows(FAILED), "pass"),
        (shows(), "fail: silent ui-update 1.4"),
        (shows("Oh dear"), UNSEEN),
        (shows(SPINNER, FAILED), "fail: stuck ui-update 1.4"),
        (shows(SAVING, FAILED), "fail: stuck ui-update 1.4"),
        (shows(SAVED, FAILED), "fail: false-success ui-update 1.4"),
    ],
)
def test_without_a_healthy_run_only_plain_words_are_read(end, expected):
    page = app(f"call, {ERROR}", healthy=(), expect="ui: {status: error}")
    assert page.send(TOOL_CALL_START=shows(SAVING), RUN_ERROR=end).verdict() == expected


def test_the_same_screen_cannot_be_judged_without_a_healthy_run():
    assert answered(healthy=(), **SAME_SCREEN).verdict() == "not-observed: not-driven"


@pytest.mark.parametrize(
    ("expect", "end", "expected"),
    [
        ("status: error", shows(FAILED, matched=["error"]), "pass"),
        ("status: error", shows(matched=["error"]), "pass"),
        ("status: error", shows(FAILED), UNSEEN),
        ("never: error", shows(FAILED), UNSEEN),
        ("status: [idle, completed]", shows(FAILED), UNSEEN),
        ("retry: true", shows(FAILED), UNSEEN),
        ("retry: true", shows(FAILED, matched=["retry"]), "pass"),
    ],
)
def test_a_selector_counts_only_once_it_has_matched(expect, end, expected):
    page = app(ERROR, expect=f"ui: {{{expect}}}", ui={"status": {"error": ".error"}, "actions": {"retry": ".retry"}})
    assert page.send(RUN_ERROR=end).verdict() == expected


def test_the_core_cases_pass_on_frames_alone():
    failing = {"TOOL_CALL_START": shows(SPINNER), "RUN_ERROR": shows(FAILED)}
    assert Page("tool-failure").send(**failing).verdict() == "pass"
    assert Page("approval-required").send(RUN_FINISHED=PROMPT).verdict() == "pass"
    page = Page("retry-after-failure").send(**failing).act("retry")
    assert page.run(REQUEST=shows(SPINNER), TOOL_CALL_RESULT=shows(SAVED)).verdict() == "pass"


def test_statuses_are_read_from_frames():
    def granted(expect):
        page = app(ASKS, "{execute: asked}", expect=f"ui: {{{expect}}}").send(RUN_FINISHED=PROMPT).act("approve")
        return page.run(YES, REQUEST=shows(SAVING), TOOL_CALL_RESULT=shows(SAVED)).verdict()

    assert granted("status: completed, seen: [awaiting_approval, running], editable: true, never: error") == "pass"
    page = app("call, execute", expect="ui: {never: running}")
    assert page.send(TOOL_CALL_START=shows(SAVING), RUN_FINISHED=shows()).verdict() == "fail: stuck ui-update 1.1"
    assert granted("never: completed") == "fail: false-success ui-update 2.2"
    assert granted("status: error") == "fail: false-success ui-update 2.3"
    assert app("hang", expect="ui: {status: stopped}").send(RUN_FINISHED=shows("Stopped")).verdict() == "pass"


@pytest.mark.parametrize(
    ("expect", "expected"),
    [
        ("text: {once: Marigolds, order: [Notes, Marigolds], hides: Quinces}", "pass"),
        ("text: {hides: Marigolds}", "fail: wrong-text ui-update 1.2"),
        ("text: {shows: Quinces}", "fail: wrong-text ui-update 1.6"),
        ("text: {order: [Marigolds, Notes]}", "fail: wrong-text ui-update 1.6"),
        ("calls: {path: /api/notes}", "fail: wrong-call request 1.6"),
        ("elements: {target: .card}, ui: {status: idle}", UNSEEN),
    ],
)
def test_the_cases_own_expectations_hold_beside_the_laws(expect, expected):
    assert answered(expect=expect).verdict() == expected


def test_elements_and_calls_are_read_from_what_the_driver_reports():
    def verdict(*found):
        page = answered(expect="elements: {target: .card}, calls: {path: /api/notes}")
        elements = {"elements": {"at": page.at, "found": [[{"text": each, "in_viewport": True} for each in found]]}}
        return page.verdict(shows(REPLY, calls=[write(matches=[0])]), also=[elements])

    assert (verdict("March"), verdict()) == ("pass", "fail: wrong-element ui-update 1.6")


@pytest.mark.parametrize(
    ("expect", "screen", "expected"),
    [
        ("status: running, shows: Saving", shows(SAVING), "pass"),
        ("status: running", shows(), "fail: wrong-status ui-update 1.3"),
        ("hides: Saving", shows(SAVING), "fail: wrong-text ui-update 1.3"),
        ("elements: {target: .card}", shows(SAVING), UNSEEN),
    ],
)
def test_a_checkpoint_is_read_in_mid_stream(expect, screen, expected):
    page = app("call, {checkpoint: mid}, execute", expect=f"checkpoints: {{mid: {{{expect}}}}}")
    assert page.send(TOOL_CALL_END=screen, TOOL_CALL_RESULT=shows(SAVED)).verdict() == expected


@pytest.mark.parametrize(
    ("expect", "problem", "expected"),
    [
        ("laws: true", "errors", "pass"),
        ("page_errors: 0", "errors", "fail: page-error ui-update 1.0"),
        ("page_errors: 0", "logged", "pass"),
        ("console_errors: 0", "logged", "fail: console-error ui-update 1.0"),
        ("console_errors: 0", "errors", "fail: console-error ui-update 1.0"),
    ],
)
def test_an_error_that_leaves_the_page_working_is_a_note_unless_the_case_forbids_it(expect, problem, expected):
    page = app(SAY, expect=expect).send(RUN_STARTED=shows(**{problem: ["TypeError"]}), RUN_FINISHED=shows(REPLY))
    assert page.verdict() == expected
    assert len(judged(page.play)["notes"]) == (problem == "errors")


def test_a_reading_that_lacks_a_target_is_missing_evidence():
    page = answered(expect="elements: {target: .card}")
    readings = [{"elements": {"at": page.at, "found": found}} for found in ([], [[{"text": "A", "in_viewport": True}]])]
    assert page.verdict(also=readings) == UNSEEN
