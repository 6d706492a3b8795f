"""Holds the screen and the requests to what a case expects."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from agui_fixture.core.document import UiState
from agui_fixture.core.evidence import Evidence
from agui_fixture.core.journal import Finding, Play
from agui_fixture.core.observation import Observation, Screen
from agui_fixture.core.trace import OUTCOME_STATUS, Status
from agui_fixture.language.expect import Expect, Phrases, Ui


@dataclass
class Outcome:
    faults: list[Finding] = field(default_factory=list)  # No later evidence can mend these.
    shortfalls: list[Finding] = field(default_factory=list)  # Faults once the trial is closed.
    gaps: list[str] = field(default_factory=list)  # Evidence that a pass needs and lacks.


def needed_statuses(expect: Expect) -> list[Status]:
    """The statuses that a reporter must be able to see for the case to be judged."""
    ui = expect.ui or Ui()
    needed = [*ui.seen, *(never.status for never in ui.never)]
    for choices in (ui.status, *(checkpoint.status for checkpoint in expect.checkpoints.values())):
        if "idle" in choices:
            needed.append("running")  # Idle means nothing from a reporter that cannot see running.
        elif len(choices) == 1:
            needed += choices
    for kinds in (expect.trace or ()) if "ui_rendered" not in expect.ignore else ():
        needed += [
            OUTCOME_STATUS[kind] for kind, then in pairwise(kinds) if then == "ui_rendered" and kind in OUTCOME_STATUS
        ]
    return list(dict.fromkeys(needed))


def blind_spots(expect: Expect, evidence: Evidence) -> list[Status]:
    blind = {status for moment in evidence.moments for status in moment.ui.get("blind", ())}
    return [status for status in needed_statuses(expect) if status in blind]


def check_screen(expect: Expect, evidence: Evidence) -> Outcome:
    outcome = Outcome()
    blind = blind_spots(expect, evidence)
    outcome.gaps += [f"The reporter cannot see the status `{status}`." for status in blind]
    if expect.ui:
        _check_history(expect.ui, evidence, blind, outcome)
        _check_final(expect.ui, evidence.ui, outcome)
    for name in expect.checkpoints:
        _check_checkpoint(expect, name, _deciding_report(expect, name, evidence), outcome)
    if expect.text:
        _check_phrases(expect.text, expect.probes, evidence.screen, "At the end", outcome)
    if expect.page_errors is not None:
        if evidence.page_errors is None:
            outcome.gaps.append("The count of uncaught page errors was not reported.")
        elif evidence.page_errors:
            outcome.faults.append(Finding("ui-update", f"The page threw {evidence.page_errors} uncaught error(s)."))
    return outcome


def checkpoint_is_met(expect: Expect, report: Observation) -> bool:
    outcome = Outcome()
    if report.checkpoint in expect.checkpoints:
        _check_checkpoint(expect, report.checkpoint, report, outcome)
    return not outcome.shortfalls


def _deciding_report(expect: Expect, name: str, evidence: Evidence) -> Observation | None:
    """A report that meets the checkpoint ends the hold. Later ones may show what the user did next."""
    report = None
    for report in evidence.checkpoints.get(name, ()):
        outcome = Outcome()
        _check_checkpoint(expect, name, report, outcome)
        if not (outcome.shortfalls or outcome.gaps):
            break
    return report


def _check_history(ui: Ui, evidence: Evidence, blind: list[Status], outcome: Outcome) -> None:
    for before, moment in pairwise(evidence.moments):
        status = OUTCOME_STATUS.get(moment.late.kind) if moment.late else None
        flipped = status in moment.statuses and status not in before.statuses and status not in ui.status
        if moment.late and (flipped or moment.ui.get("attempt") == moment.late.attempt != before.ui.get("attempt")):
            message = f"The UI changed when the late {moment.late} arrived. Ignore events of old attempts."
            outcome.faults.append(Finding("active-attempt", message))
    for never in ui.never:
        for moment in evidence.moments:
            if never.status in moment.statuses and never.attempt in (None, moment.attempt):
                during = f" during attempt {never.attempt}" if never.attempt else ""
                message = f"The UI showed `{never.status}`{during}, which this case never allows."
                gated = never.status == "completed" and "awaiting_approval" in ui.status
                outcome.faults.append(Finding("approval-gate" if gated else "ui-update", message))
                break
    for status in ui.seen:
        if (
            evidence.moments
            and status not in blind
            and not any(status in moment.statuses for moment in evidence.moments)
        ):
            layer = "approval-gate" if status == "awaiting_approval" else "ui-update"
            outcome.shortfalls.append(Finding(layer, f"The UI never showed `{status}`."))  # type: ignore[arg-type]


def _check_final(expected: Ui, ui: UiState | None, outcome: Outcome) -> None:
    if ui is None:
        outcome.gaps.append("No UI state was reported.")
        return
    _check_status(expected.status, ui, "At the end", outcome)
    still_running = "running" in ui.get("also", ()) and ui["status"] != "awaiting_approval"
    if expected.status and still_running and "running" not in expected.status:
        outcome.shortfalls.append(Finding("ui-update", "At the end the UI still shows `running`."))
    if expected.retry is not None and "retry" not in ui:
        outcome.gaps.append("`ui.retry` was not reported.")
    elif expected.retry is not None and ui["retry"] != expected.retry:
        outcome.shortfalls.append(
            Finding("ui-update", f"At the end the UI offers {'no' if expected.retry else 'a'} retry.")
        )
    if expected.editable is not None and ui.get("editable", expected.editable) != expected.editable:
        outcome.shortfalls.append(
            Finding("ui-update", f"At the end the input is {'locked' if expected.editable else 'editable'}.")
        )
    if expected.attempt is not None and ui.get("attempt", expected.attempt) != expected.attempt:
        message = f"At the end the UI is on attempt {ui['attempt']}, not attempt {expected.attempt}."
        outcome.shortfalls.append(Finding("active-attempt", message))


def _check_status(choices: list[Status], ui: UiState, when: str, outcome: Outcome) -> None:
    if not choices or ui["status"] in choices:
        return
    unseen = [status for status in choices if status in ui.get("blind", ())]
    # A spinner that outlasts the run is wrong whatever else shows, except beside an approval.
    if unseen and (ui["status"] != "running" or "awaiting_approval" in unseen):
        outcome.gaps.append(f"The reporter cannot see the status `{unseen[0]}`.")
    else:
        wanted = " or ".join(f"`{status}`" for status in choices)
        outcome.shortfalls.append(Finding("ui-update", f"{when} the UI shows `{ui['status']}`, not {wanted}."))


def _check_checkpoint(expect: Expect, name: str, report: Observation | None, outcome: Outcome) -> None:
    expected, when = expect.checkpoints[name], f"At the checkpoint `{name}`"
    if report is None or (expected.status and report.ui is None):
        outcome.gaps.append(f"The UI was not reported at the checkpoint `{name}`.")
        return
    if report.ui:
        _check_status(expected.status, report.ui, when, outcome)
    _check_phrases(expected, expect.probes, report.screen, when, outcome)


def _check_phrases(expected: Phrases, probes: list[str], screen: Screen | None, when: str, outcome: Outcome) -> None:
    if not expected.phrases:
        return
    if screen is None or screen.counts is None or len(screen.counts) != len(probes):
        outcome.gaps.append("The counts of the case's phrases were not reported.")
        return
    count = dict(zip(probes, screen.counts, strict=True))
    problems = [
        f'"{text}" does not show' for text in (*expected.shows, *expected.once, *expected.order) if not count[text]
    ]
    single = (*expected.once, *expected.at_most_once)
    problems += [f'"{text}" shows {count[text]} times, not once' for text in single if count[text] > 1]
    problems += [f'"{text}" shows, and must not' for text in expected.hides if count[text]]
    rank = {probes[probe]: place for place, probe in enumerate(screen.order) if probe < len(probes)}
    for first, second in pairwise(expected.order):
        if first not in rank or second not in rank:
            outcome.gaps.append("The order of the case's phrases was not reported.")
        elif rank[first] > rank[second]:
            problems.append(f'"{second}" shows before "{first}"')
    outcome.shortfalls += [Finding("ui-update", f"{when} {problem}.") for problem in problems]


def check_requests(play: Play, evidence: Evidence) -> Outcome:
    """Whether the script was played to its end, by the requests that it expects and no others."""
    case = play.loaded.case
    outcome = Outcome(faults=list(play.faults), gaps=list(play.gaps))
    required = max((number for number, turn in enumerate(case.turns, 1) if not turn.optional), default=0)
    if len(play.runs) < required:
        outcome.shortfalls.append(Finding("request", f"Request {len(play.runs) + 1} of {required} never came."))
    for number, run in enumerate(play.runs, 1):
        if not run.complete:
            state = "has not ended" if run.open else "was ended by the client before the script's end"
            outcome.shortfalls.append(Finding("request", f"The stream of request {number} {state}."))

    counts = Counter(run.kind for run in play.runs) + Counter(play.routes)
    counts["run"], counts["stop"] = len(play.runs), sum(run.stopped for run in play.runs)
    for kind, bounds in case.expect.requests.items():
        if bounds.max is not None and counts[kind] > bounds.max:
            outcome.faults.append(
                Finding("request", f"{counts[kind]} {kind} request(s) came; the case allows {bounds.max}.")
            )
        elif counts[kind] < bounds.min:
            outcome.shortfalls.append(
                Finding("request", f"{counts[kind]} {kind} request(s) came; the case wants {bounds.min}.")
            )

    if (executions := case.expect.executions) is not None:
        message = f"The tool ran {play.tool.executions} time(s), not {executions}."
        if play.tool.executions > executions:
            asked = any(emitted.fact.kind == "approval_required" for emitted in play.emitted)
            outcome.faults.append(Finding("approval-gate" if asked else "request", message))
        elif play.tool.executions < executions:
            outcome.shortfalls.append(Finding("request", message))

    for emitted in play.emitted:
        if emitted.must_arrive and emitted.fact not in evidence.arrived_late:
            outcome.gaps.append(f"The arrival of the late {emitted.fact} was not reported with `stale: true`.")
    actions = [step.action for step in case.user]
    if "reload" in actions and len(evidence.pages - {None}) < 2:
        outcome.gaps.append("Nothing was reported from a reloaded page.")
    return outcome


def unmet_need(play: Play) -> str | None:
    """What the case needs of an app, and this app has not shown."""
    case = play.loaded.case
    if case.tool and "without-tool" in play.routes and not play.runs:
        return f"The case needs a frontend tool named `{case.tool.name}`. Offer it, or rename it with `overrides`."
    if "without-context" in play.routes and not play.runs:
        return f"The case needs the context entry `{case.needed_context[0]}`. Extend the case to name the app's own."
    for route in ("info", "connect", "threads"):
        if route in case.needs and route not in play.routes:
            return f"The case needs an app that calls CopilotKit's `/{route}` route, and this one did not."
    return None
