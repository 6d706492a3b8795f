"""Holds the screen to what a case expects."""

from collections.abc import Callable, Sequence
from itertools import chain, pairwise

from agui_fixture.cases.expect import Ending, Expect, ExpectedUi, Phrases
from agui_fixture.engine.evidence import Evidence
from agui_fixture.engine.outcome import Outcome
from agui_fixture.engine.timeline import Timeline
from agui_fixture.model.findings import At, Finding, Layer, fault, gap
from agui_fixture.model.observation import Observation, Screen
from agui_fixture.model.results import UiState
from agui_fixture.model.trace import OUTCOME_STATUS, Status


def needed_statuses(expect: Expect) -> list[Status]:
    """The statuses that a reporter must be able to see for the case to be judged."""
    ui = expect.ui or ExpectedUi()
    needed = [*ui.seen, *(never.status for never in ui.never)]
    for choices in (ui.status, *(checkpoint.status for checkpoint in expect.checkpoints.values())):
        if "idle" in choices:
            needed.append("running")  # Idle means nothing from a reporter that cannot see running.
        elif len(choices) == 1:
            needed += choices
    for kinds in chain(expect.trace or (), *expect.operations.values()) if "ui_rendered" not in expect.ignore else ():
        needed += [
            OUTCOME_STATUS[kind] for kind, then in pairwise(kinds) if then == "ui_rendered" and kind in OUTCOME_STATUS
        ]
    return list(dict.fromkeys(needed))


def blind_spots(expect: Expect, evidence: Evidence) -> list[Status]:
    blind = {status for moment in evidence.moments for status in moment.ui.get("blind", ())}
    return [status for status in needed_statuses(expect) if status in blind]


def check_screen(
    expect: Expect, evidence: Evidence, timeline: Timeline, driven: Callable[[Ending], Outcome]
) -> Outcome:
    """`driven` checks what only a driver can see."""
    outcome = Outcome()
    if evidence.crashed_at:
        outcome.faults.append(
            fault("crash", "ui-update", "The page threw an error and went blank.", evidence.crashed_at)
        )
    if expect.ui:
        outcome.faults += _old_attempts(expect.ui, evidence)

    def check(ending: Ending) -> Outcome:
        blind = blind_spots(expect if ending is expect else Expect(ui=ending.ui), evidence)
        found = Outcome(gaps=[_unseen(status) for status in blind]) + driven(ending)
        if ending.ui:
            _check_history(ending.ui, evidence, blind, timeline.end(), found)
            _check_final(ending.ui, evidence, timeline.end(), found)
        if ending.text:
            found += _check_phrases(ending.text, expect.probes, evidence.screen, "At the end", timeline)
        return found

    outcome += check(expect) + _one_of([check(ending) for ending in expect.any_of])
    for name in expect.checkpoints:
        outcome += _check_checkpoint(expect, name, evidence.checkpoints.get(name, ()), timeline)
    errors = f"The page threw {evidence.page_errors} uncaught error(s)."
    if expect.page_errors is None:
        outcome.notes += [errors] if evidence.page_errors and not evidence.has_frames else []
    elif evidence.page_errors is None:
        outcome.gaps.append(gap("The count of uncaught page errors was not reported."))
    elif evidence.threw_at:
        outcome.faults.append(fault("page-error", "ui-update", errors, evidence.threw_at))
    return outcome


def _one_of(choices: list[Outcome]) -> Outcome:
    misses = [choice.faults + choice.shortfalls for choice in choices]
    if not all(misses):
        return min(
            (choice for choice, missed in zip(choices, misses, strict=True) if not missed),
            key=lambda each: len(each.gaps),
        )
    message = "None of `any_of` holds. " + " ".join(missed[0]["message"] for missed in misses)
    return Outcome(shortfalls=[{**missed[0], "message": message} for missed in misses[:1]])


def _unseen(status: Status) -> Finding:
    remedy = f"Give `ui.status.{status}` a selector that matches when it shows."
    return gap(f"The reporter cannot see the status `{status}`. {remedy}")


def _old_attempts(ui: ExpectedUi, evidence: Evidence) -> list[Finding]:
    """The first sign that an earlier attempt acts on the screen."""
    for before, moment in pairwise(evidence.moments):
        appeared = set(moment.statuses) - set(before.statuses) - set(ui.status)
        if late := moment.late:
            went_back = moment.ui.get("attempt") == late.attempt != before.ui.get("attempt")
            if went_back or OUTCOME_STATUS.get(late.kind) in appeared:
                message = f"The UI changed when the late {late} arrived. Ignore events of old attempts."
                return [fault("stale", "active-attempt", message, moment.at)]
        recovered = before.attempt == moment.attempt > 1 and "completed" in before.statuses
        if recovered and ui.status and "error" in appeared:
            message = f"An error came back after attempt {moment.attempt} had succeeded. Ignore events of old attempts."
            return [fault("stale", "active-attempt", message, moment.at)]
    return []


def _check_history(ui: ExpectedUi, evidence: Evidence, blind: list[Status], end: At, outcome: Outcome) -> None:
    for never in ui.never:
        for moment in evidence.moments:
            if never.status in moment.statuses and never.attempt in (None, moment.attempt):
                during = f" during attempt {never.attempt}" if never.attempt else ""
                message = f"The UI showed `{never.status}`{during}, which this case never allows."
                outcome.faults.append(_wrong_status(never.status, ui.status, message, moment.at))
                break
    shown = {status for moment in evidence.moments for status in moment.statuses}
    for status in ui.seen:
        if shown and status not in shown and status not in blind:
            layer: Layer = "approval-gate" if status == "awaiting_approval" else "ui-update"
            outcome.shortfalls.append(fault("wrong-status", layer, f"The UI never showed `{status}`.", end))


def _wrong_status(shown: Status, wanted: list[Status], message: str, at: At) -> Finding:
    if shown == "completed" and "awaiting_approval" in wanted:
        return fault("ungated", "approval-gate", message, at)
    if shown == "completed":
        return fault("false-success", "ui-update", message, at)
    if shown == "running":
        return fault("stuck", "ui-update", message, at)
    return fault("silent" if shown == "idle" and "error" in wanted else "wrong-status", "ui-update", message, at)


def _check_final(expected: ExpectedUi, evidence: Evidence, end: At, outcome: Outcome) -> None:
    if (ui := evidence.ui) is None:
        outcome.gaps.append(gap("No UI state was reported."))
        return
    status = _check_status(expected.status, ui, "At the end", end)
    outcome.gaps += status.gaps
    # Frames call a status blind only where it seems to show, so the status that is left proves nothing.
    if evidence.has_frames and ui["status"] in expected.status:
        outcome.gaps += [_unseen(each) for each in ui.get("blind", ()) if each not in expected.status]
    found = status.shortfalls
    beside = set(ui.get("also", ())) - set(expected.status) if expected.status else set()
    if "running" in beside and ui["status"] != "awaiting_approval":
        found.append(fault("stuck", "ui-update", "At the end the UI still shows `running`.", end))
    if "error" in beside and evidence.moments[-1].attempt > 1:
        found.append(fault("stale", "active-attempt", "At the end the UI still shows an earlier attempt's error.", end))
    if expected.retry is not None and "retry" not in ui:
        outcome.gaps.append(gap("`ui.retry` was not reported."))
    # A wrong status already explains a wrong retry button, so only the status is reported.
    elif expected.retry is not None and ui["retry"] != expected.retry and not found:
        message = f"At the end the UI offers {'no' if expected.retry else 'a'} retry."
        found.append(fault("wrong-retry", "ui-update", message, end))
    if expected.editable and ui.get("editable") is False:
        found.append(fault("stuck", "ui-update", "At the end the input is locked.", end))
    elif expected.editable is False and ui.get("editable"):
        found.append(fault("wrong-status", "ui-update", "At the end the input is editable.", end))
    if expected.attempt not in (None, ui.get("attempt", expected.attempt)):
        message = f"At the end the UI is on attempt {ui['attempt']}, not attempt {expected.attempt}."
        found.append(fault("stale", "active-attempt", message, end))
    outcome.shortfalls += found


def _check_status(choices: list[Status], ui: UiState, when: str, at: At) -> Outcome:
    if not choices or ui["status"] in choices:
        return Outcome()
    unseen = [status for status in choices if status in ui.get("blind", ())]
    # A spinner that outlasts the run is wrong whatever else shows, except beside an approval.
    if unseen and (ui["status"] != "running" or "awaiting_approval" in unseen):
        return Outcome(gaps=[_unseen(unseen[0])])
    message = f"{when} the UI shows `{ui['status']}`, not {' or '.join(f'`{status}`' for status in choices)}."
    return Outcome(shortfalls=[_wrong_status(ui["status"], choices, message, at)])


def checkpoint_is_met(expect: Expect, name: str, reports: Sequence[Observation], timeline: Timeline) -> bool:
    return bool(reports) and not _check_checkpoint(expect, name, reports, timeline).shortfalls


def _check_checkpoint(expect: Expect, name: str, reports: Sequence[Observation], timeline: Timeline) -> Outcome:
    """The first report that meets the checkpoint decides, since later ones may show what the user did next."""
    expected, when = expect.checkpoints[name], f"At the checkpoint `{name}`"
    at = timeline.checkpoints.get(name, timeline.end())
    outcome = Outcome(gaps=[gap(f"The UI was not reported at the checkpoint `{name}`.")])
    for report in reports:
        if report.ui or not expected.status:
            outcome = _check_status(expected.status, report.ui, when, at) if report.ui else Outcome()
            outcome += _check_phrases(expected, expect.probes, report.screen, when, at)
        if not (outcome.shortfalls or outcome.gaps):
            break
    return outcome


def _check_phrases(
    expected: Phrases, probes: list[str], screen: Screen | None, when: str, place: Timeline | At
) -> Outcome:
    if not expected.phrases:
        return Outcome()
    if screen is None or screen.counts is None or len(screen.counts) != len(probes):
        return Outcome(gaps=[gap("The counts of the case's phrases were not reported.")])
    outcome, count = Outcome(), dict(zip(probes, screen.counts, strict=True))
    problems = {text: "does not show" for text in (*expected.shows, *expected.once, *expected.order) if not count[text]}
    for text in (*expected.once, *expected.at_most_once):
        problems |= {text: f"shows {count[text]} times, not once"} if count[text] > 1 else {}
    problems |= {text: "shows, and must not" for text in expected.hides if count[text]}
    rank = {probes[probe]: position for position, probe in enumerate(screen.order) if probe < len(probes)}
    for first, second in pairwise(expected.order):
        if first not in rank or second not in rank:
            outcome.gaps.append(gap("The order of the case's phrases was not reported."))
        elif rank[first] > rank[second]:
            problems.setdefault(second, f'shows before "{first}"')
    for text, problem in problems.items():
        at = (place.of_phrase(text) or place.end()) if isinstance(place, Timeline) else place
        outcome.shortfalls.append(fault("wrong-text", "ui-update", f'{when} "{text}" {problem}.', at))
    return outcome
