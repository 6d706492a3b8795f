"""What known failures, skips and the baseline make of rows, and the status that follows."""

import pytest
from pydantic import ValidationError

from agui_fixture.engine.baseline import accept, compared
from agui_fixture.engine.known import KnownFailure, Skip, marked, reason_to_skip
from agui_fixture.model.findings import fault, gap
from agui_fixture.model.status import status_of
from tests.engine.support import FAILED, row_of
from tests.reporting import CORRECT, DONE

PASS = row_of(FAILED, [*CORRECT[FAILED], DONE])
STUCK, JUNK, CRASH = (
    fault(code, "ui-update", "It is wrong.", {"turn": 1, "index": 6, "type": "RUN_ERROR"})
    for code in ("stuck", "junk", "crash")
)
REFUSED, LACK = gap("It was refused.", "refused"), gap("It has no tool.", "does-not-apply")


def row(verdict, *findings, **more):
    return {**PASS, "verdict": verdict, "findings": list(findings), **more}


def fail(*findings, **more):
    return row("fail", *findings, **more)


UNPLAYED = row("not-run", gap("Nobody came.", "not-played"), closed=False)


def listing(*codes, case=FAILED, turn=1, index=6):
    findings = [{"code": code, "turn": turn, "index": index} for code in codes]
    return KnownFailure(case=case, findings=findings, reason="Ticket 7")


def by_index(index="none", layer="ui-update"):
    return KnownFailure(case=FAILED, index=index, layer=layer, reason="Ticket 7")


def status(*rows):
    return status_of(rows, {})


def test_the_status_is_the_worst_verdict_that_counts():
    verdicts = ["fail", "pending", "not-observed", "not-run", "pass"]
    for worst, verdict in enumerate(verdicts):
        assert status(*map(row, reversed(verdicts[worst:]))) == verdict
    assert status(PASS, fail(STUCK, counts=False)) == "pass"
    assert status(PASS, UNPLAYED) == status() == "not-run"
    assert status_of([PASS], {FAILED: 1}) == "not-observed"
    assert status_of([PASS], {}, ["shard-2.json"]) == "not-run"


def test_a_skipped_case_lowers_no_status_and_skipping_all_is_no_pass():
    failed, unplayed = (marked(each, "Not ours", [], {}) for each in (fail(STUCK), UNPLAYED))
    assert failed == fail(STUCK, skipped=True, reason="Not ours")
    assert (status(failed), status(PASS, unplayed), status(unplayed)) == ("pass", "pass", "not-run")


def test_a_skip_names_cases_or_suites_in_any_letter_case():
    skips = [Skip(case="a", reason="A"), Skip(suite="Tools", reason="B")]
    assert [reason_to_skip(case, [suite], skips) for case, suite in ("ax", ("b", "TOOLS"), "bx")] == ["A", "B", None]
    assert reason_to_skip("b", [], [Skip(suite="all", reason="C")]) == "C"


@pytest.mark.parametrize(
    ("model", "fields"),
    [
        (Skip, {}),
        (KnownFailure, {"case": "a"}),
        (KnownFailure, {"case": "a", "index": 1}),
        (KnownFailure, {"case": "a", "layer": "adapter"}),
        (KnownFailure, {"case": "a", "index": 1, "findings": {"code": "stuck", "turn": 1, "index": 1}}),
    ],
)
def test_an_entry_that_does_not_say_what_it_covers_is_refused(model, fields):
    with pytest.raises(ValidationError, match="give"):
        model(reason="Because", **fields)


def test_both_forms_of_an_entry_load():
    assert (listing("stuck").layer, by_index().findings) == (None, [])


@pytest.mark.parametrize(
    ("given", "entries", "expected"),
    [
        (fail(STUCK), [listing("stuck")], "pass"),
        (fail(STUCK, JUNK), [listing("junk"), listing("junk", "stuck")], "pass"),
        (fail(STUCK, JUNK), [listing("stuck")], "fail"),
        (fail(STUCK, STUCK), [listing("stuck")], "fail"),
        (fail(STUCK), [listing("stuck", "junk")], "fail"),
        (fail(STUCK), [listing("stuck", index=5), listing("stuck", turn=2), listing("stuck", case="other")], "fail"),
        (fail(STUCK, closed=False), [listing("stuck")], "pending"),
        (fail(STUCK, closed=False), [listing("stuck", "junk")], "pending"),
        (fail(STUCK, closed=False), [listing("junk")], "fail"),
        (fail(STUCK, REFUSED), [listing("stuck")], "fail"),
        (row("not-run", LACK), [listing("stuck")], "not-run"),
        (PASS, [listing("stuck")], "fail"),
        (PASS, [listing("stuck", case="other")], "pass"),
        (fail(STUCK), [by_index()], "pass"),
        (fail(STUCK), [by_index(index=3), by_index(layer="adapter")], "fail"),
        (fail(STUCK, JUNK), [by_index()], "fail"),
        (fail(CRASH), [by_index()], "fail"),
    ],
)
def test_a_known_failure_covers_exactly_what_it_lists(given, entries, expected):
    assert status(marked(given, None, entries, {})) == expected


def test_a_listed_row_gives_the_reason_or_the_entry_to_write():
    def of(given, entry):
        return marked(given, None, [entry], {})

    assert of(fail(STUCK), listing("stuck")) == fail(STUCK, known=True, reason="Ticket 7")
    assert of(PASS, listing("stuck")) == row("pass", fixed=True, reason="Ticket 7")
    assert of(fail(STUCK, counts=False), listing("stuck")) == fail(STUCK, counts=False)
    assert "[{code: stuck, turn: 1, index: 6}]" in of(fail(STUCK), by_index())["notes"][0]
    assert "index: 6}, {code: junk" in of(fail(STUCK, JUNK), listing("junk"))["notes"][0]


@pytest.mark.parametrize(
    ("given", "accepted", "expected", "fixed"),
    [
        (fail(STUCK), [STUCK], "pass", False),
        (row("not-run", LACK, closed=False), [LACK], "pass", False),
        (fail(STUCK), [], "fail", False),
        (fail(STUCK, JUNK), [STUCK], "fail", False),
        (fail(JUNK), [STUCK], "fail", False),
        (fail(STUCK), [STUCK, JUNK], "fail", True),
        (PASS, [STUCK], "fail", True),
        (fail(STUCK, closed=False), [STUCK, JUNK], "pending", False),
        (fail(STUCK, REFUSED), [STUCK, REFUSED], "fail", False),
        (row("not-observed", REFUSED), [STUCK], "not-observed", False),
    ],
)
def test_the_baseline_covers_exactly_what_was_accepted(given, accepted, expected, fixed):
    found = marked(given, None, [], {FAILED: accepted})
    assert (status(found), found["fixed"]) == (expected, fixed)


def test_a_row_is_compared_afresh_with_each_baseline():
    first = compared(fail(STUCK, JUNK), {FAILED: [JUNK, CRASH]})
    assert first["baseline"] == {"new": [STUCK], "gone": [CRASH]}
    for accepted in ([STUCK], [STUCK, JUNK]):
        assert compared(compared(fail(STUCK), {FAILED: accepted}), {}) == fail(STUCK)


def test_the_settings_outrank_the_baseline():
    for given in (fail(STUCK, counts=False), fail(STUCK, skipped=True), fail(STUCK, known=True, reason="Ticket 7")):
        assert compared(given, {FAILED: [JUNK]}) == given


def test_accepting_changes_only_the_cases_that_were_judged():
    old = {FAILED: [JUNK], "other": [CRASH]}
    assert accept([fail(STUCK), fail(STUCK)], old) == ({**old, FAILED: [STUCK]}, {})
    assert accept([fail(STUCK, known=True)], old) == ({**old, FAILED: [STUCK]}, {})
    for mended in (PASS, fail(STUCK, known=True, reason="Ticket 7")):
        assert accept([mended], old) == ({"other": [CRASH]}, {})
    assert accept([fail(STUCK, counts=False), fail(STUCK, skipped=True)], old) == (old, {})


@pytest.mark.parametrize(
    ("rows", "why"),
    [
        ([fail(STUCK), fail(STUCK, REFUSED)], "`refused`"),
        ([fail(STUCK), fail(STUCK, closed=False)], "open"),
        ([fail(STUCK), PASS], "different"),
    ],
)
def test_what_is_not_settled_cannot_be_accepted(rows, why):
    baseline, refused = accept(rows, {FAILED: [JUNK]})
    assert baseline == {FAILED: [JUNK]}
    assert why in refused[FAILED]
