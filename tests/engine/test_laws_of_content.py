"""`crash`, `junk` and `differs`: each one's bug, and the sound page that looks like it."""

import pytest

from agui_fixture.engine.journal import Routed
from tests.engine.notes_app import (
    ASKS,
    COUNTS,
    ERROR,
    FAILED,
    PROMPT,
    REPLY,
    SAME_SCREEN,
    SAVED,
    SAVING,
    SAY,
    app,
    reply,
)
from tests.engine.page import SPINNER, button, field, shows
from tests.engine.support import judged

BLANK = shows(alone=True, input="gone")


@pytest.mark.parametrize(
    ("end", "later", "expected"),
    [
        (BLANK, None, "fail: crash ui-update 1.1"),
        (shows(SAVING, "undefined", input="gone"), None, "fail: crash ui-update 1.1"),
        (shows(FAILED, input="gone", offers=["retry"], errors=["TypeError"]), None, "fail: crash ui-update 1.1"),
        ({**BLANK, "offers": ["retry"]}, None, "fail: crash ui-update 1.1"),
        (shows(FAILED, button("Retry"), input="gone", offers=["retry"]), None, "pass"),
        (BLANK, shows(FAILED), "pass"),
        (shows(FAILED, errors=["TypeError"]), None, "pass"),
    ],
)
def test_a_page_must_stay_usable(end, later, expected):
    assert app(ERROR).send(RUN_ERROR=end).verdict(later) == expected


def test_the_text_box_may_give_way_to_a_prompt_or_as_it_does_in_a_healthy_run():
    assert app(ASKS).send(RUN_FINISHED={**PROMPT, "input": "gone"}).verdict() == "pass"
    assert app(SAY, healthy=[reply(input="gone")]).send(RUN_FINISHED=shows(REPLY, input="gone")).verdict() == "pass"


def test_a_page_that_never_draws_has_crashed():
    page = app(SAY, idle=(), more="routes: {info: {status: 500}}")
    page.play.add(Routed("info", 0))
    page.frames.clear()
    assert page.take("rest", BLANK).verdict() == "fail: crash ui-update 0.0"


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        ("Total: NaN", "fail: junk ui-update 1.1"),
        ("Saving undefined", "fail: junk ui-update 1.1"),
        (button("[object Object]"), "fail: junk ui-update 1.1"),
        (field("Due", "Invalid Date"), "fail: junk ui-update 1.1"),
        ("NaNotechnology in Nanjing", "pass"),
        ("NaNoWriMo", "pass"),
        ("TypeError: x is undefined", "pass"),
        ("Error: undefined", "fail: junk ui-update 1.1"),
        ("Error: [object Object]", "fail: junk ui-update 1.1"),
        ({"text": "undefined", "collapsed": True}, "pass"),
    ],
)
def test_junk_counts_even_in_a_half_streamed_screen(item, expected):
    page = app("call, execute").send(TOOL_CALL_START=shows(item), TOOL_CALL_RESULT=shows(SAVED))
    assert page.verdict() == expected


def test_junk_that_the_stream_said_or_the_idle_page_had_is_none():
    assert app("{say: It is undefined}").send(RUN_FINISHED=shows("It is undefined")).verdict() == "pass"
    assert app("call, {result: NaN}").send(TOOL_CALL_RESULT=shows(SAVED, "NaN")).verdict() == "pass"
    assert app(SAY, idle=["NaN notes"]).send(RUN_FINISHED=shows(REPLY)).verdict() == "pass"


def test_junk_that_the_stream_said_does_not_excuse_other_junk_beside_it():
    page = app("{say: It is undefined}").send(RUN_FINISHED=shows("It is undefined, NaN"))
    assert page.verdict() == "fail: junk ui-update 1.6"


@pytest.mark.parametrize("healthy", [None, ()])
@pytest.mark.parametrize(
    ("end", "expected"),
    [
        (shows(REPLY), "pass"),
        (shows("Marigolds open", "toward the SUN"), "pass"),
        (shows("Marigolds"), "fail: differs ui-update 1.3"),
        (shows(), "fail: differs ui-update 1.2"),
        (shows({"text": REPLY, "collapsed": True}), "fail: differs ui-update 1.2"),
        (shows(REPLY, REPLY), "fail: differs ui-update 1.6"),
    ],
)
def test_a_reply_shows_whole_and_once(healthy, end, expected):
    assert app(SAY, healthy=healthy).send(RUN_FINISHED=end).verdict() == expected


def test_a_reply_may_show_as_often_as_it_was_sent_or_as_a_healthy_run_shows_it():
    assert app(f"{SAY}, {SAY}").send(RUN_FINISHED=shows(REPLY, REPLY)).verdict() == "pass"
    assert app(SAY, healthy=[reply(REPLY)]).send(RUN_FINISHED=shows(REPLY, REPLY)).verdict() == "pass"


def test_each_reply_of_a_conversation_must_show_unless_its_run_failed_or_a_snapshot_dropped_it():
    other = "{say: Quinces ripen late.}"
    page = app(SAY, other).send().send("More", RUN_FINISHED=shows("Quinces ripen late."))
    assert page.verdict() == "fail: differs ui-update 1.2"
    page = app(SAY, other).send(RUN_FINISHED=shows(REPLY)).send("More")
    assert page.verdict() == "fail: differs ui-update 2.2"
    assert app(f"{SAY}, {ERROR}").send(RUN_ERROR=shows(FAILED)).verdict() == "pass"
    assert app(f"{SAY}, {{messages: []}}").send().verdict() == "pass"


def test_a_reply_in_chunk_events_must_show_too():
    page = app("{say: {text: [Marigolds, ' open'], style: chunk}}").send(RUN_FINISHED=shows("Marigolds"))
    assert page.verdict() == "fail: differs ui-update 1.2"


def test_one_call_has_one_card():
    end = shows(SAVED, SAVED)
    assert app("call, execute").send(RUN_FINISHED=end).verdict() == "fail: differs ui-update 1.6"
    assert app("call, execute, call, execute").send(RUN_FINISHED=end).verdict() == "pass"


@pytest.mark.parametrize(
    ("end", "expected"),
    [
        (shows(REPLY, "Total 3", "12:31"), "pass"),
        (shows(REPLY, "Total 4", "12:30"), "fail: differs ui-update 1.7"),
        (shows(REPLY, "12:30"), "fail: differs ui-update 1.6"),
        (shows(REPLY, "Total 3", "12:30", field("Title", "March")), "fail: differs ui-update 1.7"),
        (shows(REPLY, "Total 3", "12:30", button("Undo")), "fail: differs ui-update 1.7"),
    ],
)
def test_the_same_content_ends_on_the_same_screen_but_for_clocks(end, expected):
    twin = app(COUNTS, healthy=()).send(RUN_FINISHED=shows(REPLY, button("Copy"), "Total 3", "12:30")).finish()
    page = app(COUNTS, healthy=[reply(), twin], **SAME_SCREEN)
    assert page.send(RUN_STARTED=shows(SPINNER), RUN_FINISHED=end).verdict() == expected


@pytest.mark.parametrize(
    ("end", "abouts"),
    [
        (shows(REPLY, "Total 3"), []),
        (shows("Marigolds", "Total 3"), ["lost text"]),
        (shows("Marigolds", "Total 0"), ["lost text", None]),
    ],
)
def test_an_app_that_shows_only_the_first_word_is_told_so_once_and_hides_no_other_fault(end, abouts):
    screens = {SAY: shows("Marigolds"), COUNTS: shows("Marigolds", "Total 3")}
    healthy = [app(turn, healthy=()).send(RUN_FINISHED=screen).finish() for turn, screen in screens.items()]

    page = app(COUNTS, healthy=healthy, **SAME_SCREEN).send(RUN_FINISHED=end).finish()

    assert [finding.get("about") for finding in judged(page.play)["findings"]] == abouts


def test_the_first_word_is_no_answer_to_a_stream_that_breaks_the_protocol():
    healthy = [app(SAY, healthy=()).send(RUN_FINISHED=shows("Marigolds")).finish()]

    page = app(f"{SAY}, {{call: {{open: true}}}}, finish", healthy=healthy).send(TEXT_MESSAGE_END=shows("Marigolds"))

    assert page.verdict() == "fail: differs ui-update 1.3"


def test_junk_that_the_healthy_run_shows_too_hides_no_other():
    streaming = {"TOOL_CALL_START": shows("Title: undefined")}
    healthy = [reply(), app("call, execute", healthy=()).send(**streaming, TOOL_CALL_RESULT=shows(SAVED)).finish()]

    def verdict(result):
        return app("call, execute", healthy=healthy).send(**streaming, TOOL_CALL_RESULT=shows(*result)).verdict()

    assert verdict([SAVED]) == "fail: junk ui-update 1.1"
    assert verdict([SAVED, "Pages: NaN"]) == "fail: junk ui-update 1.5"


def test_a_reply_is_read_to_the_last_frame_and_after_a_run_that_failed():
    assert app(SAY).send(RUN_FINISHED=shows(REPLY)).verdict(shows()) == "fail: differs ui-update 1.2"
    page = app(f"{{say: Quinces ripen.}}, {ERROR}", SAY).send(RUN_ERROR=shows(FAILED)).send("Again")
    assert page.verdict() == "fail: differs ui-update 2.2"


def test_a_copy_counts_even_if_it_is_folded_away_or_comes_late():
    folded = shows(REPLY, {"text": REPLY, "collapsed": True})
    assert app(SAY).send(RUN_FINISHED=folded).verdict() == "fail: differs ui-update 1.6"
    page = app("call, execute").send(TOOL_CALL_RESULT=shows(SAVED))
    assert page.verdict(shows(SAVED, SAVED)) == "fail: differs ui-update 1.6"


def test_a_finding_quotes_neither_the_prompt_nor_a_secret():
    crashed = app(SAY).send("my salary", RUN_FINISHED={**BLANK, "errors": ["cannot draw my salary"]})
    lost = app("{say: Use token=abc123secret now}").send()
    messages = [judged(page.finish().play)["findings"][0]["message"] for page in (crashed, lost)]
    assert messages == ["The page went blank: cannot draw …", 'The reply "Use token=… now" does not show.']
