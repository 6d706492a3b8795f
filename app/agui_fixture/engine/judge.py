"""The verdict: a pure function of a case, its journal and the time."""

from agui_fixture.engine.by_hand import alterations
from agui_fixture.engine.diagnosis import diagnose, without_echoes
from agui_fixture.engine.driven import ALWAYS, judge_driven
from agui_fixture.engine.evidence import Evidence, read_evidence
from agui_fixture.engine.journal import Ended, Executed, Held, Observed, Origin, Play, Routed
from agui_fixture.engine.outcome import Outcome
from agui_fixture.engine.request_checks import check_requests, unmet_need
from agui_fixture.engine.screen_checks import blind_spots, check_screen
from agui_fixture.engine.strip import exhibits
from agui_fixture.engine.timeline import Timeline
from agui_fixture.model.codes import Code
from agui_fixture.model.findings import Finding, gap
from agui_fixture.model.results import Index, Row, TraceEvent, UiCheck, Verdict
from agui_fixture.model.trace import Divergence, Fact, first_divergence, first_divergence_by_operation

QUIET_SECONDS = 1.0
_OBSTACLES = ("does-not-apply", "not-driven")
# What was refused or left undone may be just what the other checks miss.
_BLAMELESS: tuple[Code, ...] = ("refused", "not-driven")


def judge(play: Play, now: float) -> tuple[Row, float | None]:
    """The row, and the time at which it will close by itself if nothing more happens."""
    case, timeline = play.loaded.case, Timeline(play)
    driven = judge_driven(play, timeline)
    evidence = read_evidence(play, timeline, driven.reports)
    expected, evidence.observed = _compared(play, evidence, timeline)
    compare = first_divergence_by_operation if case.expect.operations else first_divergence
    divergence = compare(expected, evidence.observed)
    screen = check_screen(driven.expect, evidence, timeline, driven.check)
    requests = check_requests(play, evidence, timeline)
    # Where the driver could not do its part, only the laws and the requests that came can blame the app.
    if any(finding["code"] == "crash" for finding in driven.outcome.faults):
        divergence, screen, requests = None, Outcome(), Outcome(gaps=requests.gaps)
    if obstacles := [finding for finding in driven.outcome.gaps if finding["code"] in _OBSTACLES]:
        divergence, screen.faults = None, []
        requests.faults = [finding for finding in requests.faults if finding["code"] == "ungated"]
    outcome = driven.outcome + requests + screen
    wrong_event = bool(divergence and divergence.observed)
    broken = wrong_event or bool(outcome.faults)
    no_events = evidence.missing or (None if evidence.has_events or not expected else "No TraceEvent was reported.")

    matches = bool(play.of(Observed)) and not (divergence or outcome.shortfalls or outcome.gaps or no_events)
    settling = (broken or matches) and not (evidence.done or play.open_runs() or play.attached)
    closes_at = _changed_at(play) + QUIET_SECONDS if settling else None
    closed = evidence.done or (closes_at is not None and now >= closes_at)

    verdict: Verdict
    findings: list[Finding] = []
    if stoppers := _with(outcome, "missing-case", "interrupted", "unreachable") or alterations(play):
        verdict, findings = "not-run", stoppers
    elif not broken and (lacks := _with(outcome, "does-not-apply")):
        verdict, findings = "not-run", lacks
    elif not _is_grave(broken, play, outcome) and (need := unmet_need(play)) and play.has_row:
        verdict, findings = "not-run", [gap(need, "does-not-apply")]
    elif not play.was_played:
        verdict, findings = (
            "not-run",
            _with(outcome, *_BLAMELESS) or [gap("No request for this case reached the server.", "not-played")],
        )
    elif broken:
        verdict = "fail"
    elif not play.of(Observed):
        nothing = gap("Nothing was reported. Attach the observer, or use `agui-fixture check`.")
        verdict, findings = "not-observed", [*_with(outcome, *_BLAMELESS), nothing]
    elif not closed:
        verdict, findings = "pending", [gap(_awaited(divergence, outcome, evidence), "waiting")]
    elif no_events or _with(outcome, *_BLAMELESS):
        verdict, findings = "not-observed", _with(outcome, *_BLAMELESS) or [gap(str(no_events))]
    elif divergence or outcome.shortfalls:
        verdict = "fail"
    elif outcome.gaps or case.plays_only:
        verdict, findings = "not-observed", outcome.gaps or [gap("This case only plays.")]
    else:
        verdict = "pass"

    if verdict == "fail":
        findings = outcome.faults + (outcome.shortfalls if closed and not obstacles else [])
        # Missing trace events are not reported beside a definite fault, which probably caused them.
        if divergence and (wrong_event or not outcome.faults):
            laws = len(driven.outcome.faults)
            findings.insert(laws, diagnose(divergence, expected, evidence, timeline, findings))
        # No list of known findings may turn a trial green whose input was refused or lost, or that was half played.
        lost = [gap(evidence.missing)] if evidence.missing else []
        findings = without_echoes(findings) + (_with(outcome, *_BLAMELESS) or lost)
        if findings[0]["layer"] == "ui-update" and evidence.sensor in ("client", "wire") and not play.attached:
            outcome.notes.append(f"Events were seen at the {evidence.sensor}, so the app's adapter is a suspect too.")

    index: Index = "none" if divergence is None else divergence.position
    if verdict == "not-run":
        index, divergence = "not-run", None
    elif no_events and not wrong_event:
        index, divergence = "not-observed", None

    def traced(fact: Fact) -> TraceEvent:
        return trace_event(play.trial_id or None, play.loaded.id, fact)

    row: Row = {
        "caseId": play.loaded.id,
        "runId": play.trial_id or None,
        "verdict": verdict,
        "findings": findings,
        "notes": outcome.notes,
        "expected": [traced(fact) for fact in expected],
        "emitted": [
            {**traced(sent.fact), "late": True} if sent.late else traced(sent.fact) for sent in timeline.emitted
        ],
        "observed": [traced(fact) for fact in evidence.observed],
        "firstDivergentIndex": index,
        "divergence": divergence
        and {
            "index": divergence.position,
            "expected": divergence.expected and traced(divergence.expected),
            "observed": divergence.observed and traced(divergence.observed),
        },
        "ui": _ui_check(play, evidence, "not-run" if verdict == "not-run" else _ui_verdict(screen, play, closed)),
        "toolExecutions": len(play.of(Executed)),
        "replay": "not-run",
        "diagnosis": findings[0] if verdict == "fail" else None,
        "waitingFor": findings[0]["message"] if findings and verdict != "fail" else None,
        "sensor": evidence.sensor,
        "closed": closed,
        "counts": play.counts,
        "known": False,
        "fixed": False,
    }
    holds = {entry.turn: entry.gate for entry in play.of(Held)}
    if gates := [gate for run in play.open_runs() if (gate := holds.get(run.turn))]:
        row["gates"] = gates
    if case.expect.operations:
        row["byOperation"] = True
    for origin in play.setup.of(Origin):
        row["forkOf"] = origin.trial_id
    exhibits(play, timeline, row)
    return row, None if closed else closes_at


def trace_event(trial_id: str | None, case_id: str, fact: Fact) -> TraceEvent:
    attempt, operation, kind = fact
    return {"runId": trial_id, "caseId": case_id, "attempt": attempt, "correlationId": operation, "kind": kind}


def _changed_at(play: Play) -> float:
    latest: tuple[Observed | Ended | Routed, ...]
    latest = (*play.of(Observed)[-1:], *play.of(Ended)[-1:], *play.of(Routed)[-1:])
    return max((entry.time for entry in latest), default=0.0)


def _with(outcome: Outcome, *codes: Code) -> list[Finding]:
    return [finding for finding in outcome.gaps if finding["code"] in codes][:1]


def _is_grave(broken: bool, play: Play, outcome: Outcome) -> bool:
    """Whether a fault stands even in an app that lacks what the case needs."""
    return any(finding["code"] in ALWAYS for finding in outcome.faults) if play.attached else broken


def _compared(play: Play, evidence: Evidence, timeline: Timeline) -> tuple[list[Fact], list[Fact]]:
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
        sent = [item.fact for item in timeline.emitted if not item.late and item.fact.operation not in traces]
        expected = sent + expected
    if case.operation not in traces or blind_spots(expect, evidence):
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
    if problems := outcome.shortfalls + outcome.gaps:
        return f"Waiting for `done`, or for this to change: {problems[0]['message']}"
    return f"Everything matches. Waiting for `done`, or for the streams to end and {QUIET_SECONDS:g} s of quiet."


def _ui_verdict(screen: Outcome, play: Play, closed: bool) -> Verdict:
    if screen.faults or (screen.shortfalls and closed):
        return "fail"
    if screen.shortfalls:
        return "pending"
    return "not-observed" if screen.gaps or not play.of(Observed) else "pass"


def _ui_check(play: Play, evidence: Evidence, verdict: Verdict) -> UiCheck:
    ui = play.loaded.case.expect.ui
    expected = ui.model_dump(exclude_defaults=True) if ui else {}
    if ui and len(ui.status) == 1:
        expected["status"] = ui.status[0]
    return {
        "verdict": verdict,
        "expected": expected,
        "observed": evidence.ui,
        "states": [
            {"after": min(moment.events, len(evidence.observed)), "ui": moment.ui} for moment in evidence.moments
        ],
    }
