"""The verdict: a pure function of a case, its journal and the time."""

from agui_fixture.core import checks
from agui_fixture.core.checks import Outcome
from agui_fixture.core.diagnosis import diagnose, with_suspects
from agui_fixture.core.document import Index, Row, TraceEvent, Verdict
from agui_fixture.core.evidence import Evidence, read_evidence
from agui_fixture.core.journal import Play
from agui_fixture.core.trace import Divergence, Fact, first_divergence, first_divergence_by_operation

QUIET_SECONDS = 1.0


def judge(play: Play, now: float) -> tuple[Row, float | None]:
    """The row, and the time at which it will close by itself if nothing more happens."""
    case, evidence = play.loaded.case, read_evidence(play)
    expected, observed = _compared(play, evidence)
    evidence.observed = observed
    compare = first_divergence_by_operation if case.expect.operations else first_divergence
    divergence = compare(expected, observed)
    wrong_event = bool(divergence and divergence.observed)
    screen, requests = checks.check_screen(case.expect, evidence), checks.check_requests(play, evidence)
    faults, shortfalls = requests.faults + screen.faults, requests.shortfalls + screen.shortfalls
    gaps = requests.gaps + screen.gaps
    no_events = evidence.missing or (None if evidence.has_events or not expected else "No TraceEvent was reported.")

    matches = not (divergence or faults or shortfalls or gaps or no_events)
    settling = matches and bool(play.observations) and not evidence.done and not any(run.open for run in play.runs)
    closes_at = play.changed_at + QUIET_SECONDS if settling else None
    closed = evidence.done or (closes_at is not None and now >= closes_at)

    verdict: Verdict
    missing: str | None = None
    need = None if wrong_event or faults else checks.unmet_need(play)
    if need or not play.was_played:
        verdict, missing = "not-run", need or "No request for this case reached the server."
    elif wrong_event or faults:
        verdict = "fail"
    elif not play.observations:
        verdict, missing = "not-observed", "Nothing was reported. Attach the observer, or use `agui-fixture check`."
    elif not closed:
        verdict, missing = "pending", _awaited(divergence, Outcome(faults, shortfalls, gaps), evidence)
    elif no_events:
        verdict, missing = "not-observed", no_events
    elif divergence or shortfalls:
        verdict = "fail"
    elif gaps or case.plays_only:
        verdict, missing = "not-observed", gaps[0] if gaps else "This case only plays."
    else:
        verdict = "pass"

    index: Index = "none" if divergence is None else divergence.position
    if verdict == "not-run":
        index, divergence = "not-run", None
    elif no_events and not wrong_event:
        index, divergence = "not-observed", None

    row = empty_row(play.loaded.id, play.trial_id, expected)
    row.update({"verdict": verdict, "firstDivergentIndex": index, "waitingFor": missing, "closed": closed})
    row.update({"toolExecutions": play.tool.executions, "sensor": evidence.sensor, "counts": not case.plays_only})
    row["observed"] = [trace_event(row, fact) for fact in observed]
    for emitted in play.emitted:
        row["emitted"].append(trace_event(row, emitted.fact))
        if emitted.late:
            row["emitted"][-1]["late"] = True
    row["ui"] = {
        "verdict": "not-run" if verdict == "not-run" else _ui_verdict(screen, play, closed),
        "expected": _expected_ui(play),
        "observed": evidence.ui,
        "states": [{"after": min(moment.events, len(observed)), "ui": moment.ui} for moment in evidence.moments],
    }
    if divergence:
        wanted, seen = (fact and trace_event(row, fact) for fact in (divergence.expected, divergence.observed))
        row["divergence"] = {"index": divergence.position, "expected": wanted, "observed": seen}
    if verdict == "fail":
        # A list that is only short explains nothing while a definite fault stands.
        if divergence and (wrong_event or not faults):
            finding = diagnose(play, evidence, expected, divergence, faults + shortfalls)
        else:
            finding = (faults + shortfalls)[0]
        row["diagnosis"] = {"layer": finding.layer, "message": with_suspects(finding, evidence).message}
    if gates := [run.holding for run in play.runs if run.holding]:
        row["gates"] = gates
    if case.expect.operations:
        row["byOperation"] = True
    return row, None if closed else closes_at


def empty_row(case_id: str, trial_id: str | None, expected: list[Fact]) -> Row:
    row: Row = {
        "caseId": case_id,
        "runId": trial_id,
        "verdict": "not-run",
        "expected": [],
        "emitted": [],
        "observed": [],
        "firstDivergentIndex": "not-run",
        "divergence": None,
        "ui": {"verdict": "not-run", "expected": {}, "observed": None, "states": []},
        "toolExecutions": 0,
        "replay": "not-run",
        "diagnosis": None,
        "waitingFor": None,
        "sensor": None,
        "closed": False,
        "counts": True,
        "known": False,
        "fixed": False,
    }
    row["expected"] = [trace_event(row, fact) for fact in expected]
    return row


def trace_event(row: Row, fact: Fact) -> TraceEvent:
    attempt, operation, kind = fact
    return {
        "runId": row["runId"],
        "caseId": row["caseId"],
        "attempt": attempt,
        "correlationId": operation,
        "kind": kind,
    }


def _compared(play: Play, evidence: Evidence) -> tuple[list[Fact], list[Fact]]:
    case = play.loaded.case
    expect, ignored = case.expect, set(case.expect.ignore)
    traces = {**({} if expect.trace is None else {case.operation: expect.trace}), **expect.operations}
    expected = [
        Fact(attempt, operation, kind)
        for operation, attempts in traces.items()
        for attempt, kinds in enumerate(attempts, 1)
        for kind in kinds
    ]
    if case.operation not in traces:
        sent = [item.fact for item in play.emitted if not item.late and item.fact.operation not in traces]
        expected = sent + expected
    if case.operation not in traces or checks.blind_spots(expect, evidence):
        ignored.add("ui_rendered")
    return (
        [fact for fact in expected if fact.kind not in ignored],
        [fact for fact in evidence.observed if fact.kind not in ignored],
    )


def _awaited(divergence: Divergence | None, outcome: Outcome, evidence: Evidence) -> str:
    if evidence.missing:
        return evidence.missing
    if divergence:
        return f"Waiting for {divergence.expected} at index {divergence.position}, or for `done`."
    if problems := [finding.message for finding in outcome.shortfalls] + outcome.gaps:
        return f"Waiting for `done`, or for this to change: {problems[0]}"
    return f"Everything matches. Waiting for `done`, or for the streams to end and {QUIET_SECONDS:g} s of quiet."


def _ui_verdict(screen: Outcome, play: Play, closed: bool) -> Verdict:
    if screen.faults or (screen.shortfalls and closed):
        return "fail"
    if screen.shortfalls:
        return "pending"
    return "not-observed" if screen.gaps or not play.observations else "pass"


def _expected_ui(play: Play) -> dict[str, object]:
    ui = play.loaded.case.expect.ui
    expected = ui.model_dump(exclude_defaults=True) if ui else {}
    if ui and len(ui.status) == 1:
        expected["status"] = ui.status[0]
    return expected
