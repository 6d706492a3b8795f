"""Whether the script was played to its end, by the requests that it expects and no others."""

from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile

from agui_fixture.cases.case import Case
from agui_fixture.engine.evidence import Evidence
from agui_fixture.engine.journal import Ended, Executed, Gap, Held, Lacked, Objected, Play, Routed, Run, Stopped
from agui_fixture.engine.outcome import Outcome
from agui_fixture.engine.timeline import Timeline
from agui_fixture.model.findings import Finding, fault, gap

_KINDS = {"message": "a message", "resume": "a resume", "tool-result": "a tool result"}
_PRESSES = ("approve", "reject", "click", "double-click", "press")


def check_requests(play: Play, evidence: Evidence, timeline: Timeline) -> Outcome:
    case, runs = play.loaded.case, play.of(Run)
    outcome = Outcome(gaps=[entry.finding for entry in (*play.setup.of(Gap), *play.of(Gap))])
    for position, entry in enumerate(play.entries if play.of(Objected) else ()):
        if isinstance(entry, Objected):
            outcome.faults.append(fault(entry.code, entry.layer, entry.message, timeline.before(position)))
            break  # A client that loops would add the same finding again and again.
    required = max((number for number, turn in enumerate(case.turns, 1) if not turn.optional), default=0)
    if len(runs) < required and not outcome.faults:
        message = f"Request {len(runs) + 1} of {required} never came: {_awaited(case, runs)}."
        outcome.shortfalls.append(fault("missing-request", "request", message, timeline.end()))
    outcome.shortfalls += _unfinished(play, timeline)
    outcome += _check_counts(play, timeline) + _check_executions(play, timeline)
    for emitted in timeline.emitted:
        if emitted.must_arrive and emitted.fact not in evidence.arrived_late:
            outcome.gaps.append(gap(f"The arrival of the late {emitted.fact} was not reported with `stale: true`."))
    if any(step.action == "reload" for step in case.user) and len(evidence.pages - {None}) < 2:
        outcome.gaps.append(gap("Nothing was reported from a reloaded page."))
    return outcome


def _awaited(case: Case, runs: Sequence[Run]) -> str:
    """The kind of the next request, and the action or the stream that should have led to it."""
    turn, sent = case.turns[len(runs)], sum(run.kind == "message" for run in runs)
    sends = [place for place, step in enumerate(case.user) if step.action in ("send", "retry")]
    next_send, last_send = sends[sent : sent + 1], sends[:sent][-1] if sends[:sent] else 0
    kinds = [branch.when.implied_kind for branch in turn.branches or [turn] if branch.when]
    between = range(last_send, min([*next_send, len(case.user)]))
    presses = [place for place in between if case.user[place].action in _PRESSES]
    causes = next_send if next_send and (not kinds or "message" in kinds) else presses[-1:]
    what = " or ".join(dict.fromkeys(_KINDS[kind] for kind in kinds))
    what = what or ("a message" if next_send else "any request")
    if not causes:
        return f"{what} after {f'the stream of request {len(runs)}' if runs else 'the page loaded'}"
    step = case.user[causes[0]]
    action = f"{step.action}: {step.value}" if step.action.endswith("click") else step.action
    return f"{what} after user step {causes[0] + 1}, `{action}`"


def _unfinished(play: Play, timeline: Timeline) -> list[Finding]:
    """A client may end a stream at a hang, or anywhere in a turn that is `abortable`."""
    ends = {entry.turn: entry.how for entry in play.of(Ended)}
    hung = {entry.turn for entry in play.of(Held) if entry.gate == "hang"}
    found = []
    for run in play.of(Run):
        cut_short = play.is_stopped(run) and not run.track.source.abortable
        if run.turn not in hung and (run.turn not in ends or cut_short):
            state = "was ended by the client before the script's end" if run.turn in ends else "has not ended"
            message = f"The stream of request {run.turn} {state}."
            found.append(fault("unfinished-stream", "request", message, timeline.end(run.turn)))
    return found


def _check_counts(play: Play, timeline: Timeline) -> Outcome:
    outcome, runs = Outcome(), play.of(Run)
    counts = Counter([*(run.kind for run in runs), *(entry.route for entry in play.of(Routed))])
    counts["run"], counts["stop"] = len(runs), len(play.of(Stopped))
    for kind, bounds in play.loaded.case.expect.requests.items():
        if bounds.max is not None and counts[kind] > bounds.max:
            surplus = [run.turn for run in runs if kind in ("run", run.kind)][bounds.max :]
            message = f"{counts[kind]} {kind} request(s) came; the case allows {bounds.max}."
            at = timeline.end(surplus[0] - 1 if surplus else None)
            outcome.faults.append(fault("extra-request", "request", message, at))
        elif counts[kind] < bounds.min:
            message = f"{counts[kind]} {kind} request(s) came; the case wants {bounds.min}."
            outcome.shortfalls.append(fault("missing-request", "request", message, timeline.end()))
    return outcome


def _check_executions(play: Play, timeline: Timeline) -> Outcome:
    wanted, executions = play.loaded.case.expect.executions, play.of(Executed)
    if wanted is None or len(executions) == wanted:
        return Outcome()
    message = f"The tool ran {len(executions)} time(s), not {wanted}."
    if len(executions) < wanted:
        return Outcome(shortfalls=[fault("wrong-executions", "request", message, timeline.end())])
    asked = [emitted.at for emitted in timeline.emitted if emitted.fact.kind == "approval_required"]
    if asked:
        return Outcome(faults=[fault("ungated", "approval-gate", message, asked[0])])
    return Outcome(faults=[fault("wrong-executions", "request", message, timeline.end(executions[wanted].turn))])


def unmet_need(play: Play) -> str | None:
    """What the case needs of an app, and this app has not shown."""
    if play.of(Lacked) and not play.of(Run):
        return play.of(Lacked)[0].message
    called = {entry.route for entry in play.of(Routed)}
    threads = {run.thread for run in play.of(Run)}
    reloads = any(step.action == "reload" for step in play.loaded.case.user)
    if play.attached and reloads and threads and "connect" in play.loaded.case.needs and "connect" in called:
        after_a_run = dropwhile(lambda entry: not isinstance(entry, Run), play.entries)
        if not any(isinstance(entry, Routed) and entry.thread in threads for entry in after_a_run):
            return "The app does not open the same thread again after a reload."
    for route in ("info", "connect", "threads"):
        if route in play.loaded.case.needs and route not in called:
            return f"The case needs an app that calls CopilotKit's `/{route}` route, and this one did not."
    return None
