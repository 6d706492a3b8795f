"""Judges what only a driver can report: the laws, whether the case applies, and what stood in its way."""

from typing import NamedTuple

from agui_fixture.cases.expect import Ending, Expect, Phrases
from agui_fixture.engine.element_checks import check_calls, check_elements
from agui_fixture.engine.evidence import Report, in_order
from agui_fixture.engine.journal import Observed, Offered, Play, Run
from agui_fixture.engine.laws import broken_laws
from agui_fixture.engine.outcome import Outcome
from agui_fixture.engine.seen import coverage, statuses
from agui_fixture.engine.seen.film import Still
from agui_fixture.engine.seen.reference import learnt
from agui_fixture.engine.seen.story import strings_in
from agui_fixture.engine.seen.view import View
from agui_fixture.engine.timeline import Timeline
from agui_fixture.model.findings import Finding, fault, gap
from agui_fixture.model.observation import Observation
from agui_fixture.protocol.events import type_of
from agui_fixture.text import without_payloads

# These are faults in any app, whether or not the case applies to it.
ALWAYS = ("crash", "ungated", "repeated")
NOTHING_SHOWS = "The page shows nothing of a run, so it cannot be judged."
_NEEDS_DRIVER = "Only `check` and `explore` can judge this case."


class Driven(NamedTuple):
    expect: Expect  # What the case expects, less what this app never shows.
    outcome: Outcome
    reports: list[Report] = []
    view: View | None = None

    def check(self, ending: Ending) -> Outcome:
        """The elements and the calls of an ending."""
        if self.view is None:
            return Outcome(gaps=[gap(_NEEDS_DRIVER)] if ending.elements or ending.calls else [])
        readings = [(item.elements.at, item.elements.found) for item in _observations(self.view.play) if item.elements]
        elements = check_elements(ending.elements, self.expect, readings, "At the end")
        return elements + check_calls(ending, self.expect, self.view.film)


def _observations(play: Play) -> list[Observation]:
    return [entry.observation for entry in play.of(Observed)]


def judge_driven(play: Play, timeline: Timeline) -> Driven:
    expect, attached, observations = play.loaded.case.expect, play.attached, _observations(play)
    outcome = Outcome(notes=[item.note for item in observations if item.note])
    frames = [item.frame for item in observations if item.frame]
    for obstacle in (item.obstacle for item in observations if item.obstacle):
        at = frames[-1].at if frames else timeline.end()
        if obstacle.code == "crash" or obstacle.code == "no-control":
            outcome.faults.append(fault(obstacle.code, "ui-update", obstacle.message, at))
        else:
            outcome.gaps.append(gap(obstacle.message, obstacle.code))
    # A page that froze or left has no last frame, and the laws cannot tell what it would have shown.
    # A frame holds only what has changed, so one that is lost spoils those after it.
    if not (
        attached
        and not in_order(play)[2]
        and any(frame.moment == "later" for frame in frames)
        and any(item.done for item in observations)
    ):
        outcome.gaps += [gap(_NEEDS_DRIVER)] if expect.needs_driver or attached else []
        return Driven(expect, outcome)

    if any(in_order(each)[2] for each in attached.healthy):
        outcome.gaps.append(gap("A frame of a healthy run was lost, so there is nothing to compare with."))
        return Driven(expect, outcome)

    view = View(play, timeline, learnt(attached.healthy, tuple(each.length for each in attached.healthy)))
    if expect.same_screen and not view.twins:
        outcome.gaps.append(gap("The case's healthy run crashed, or was not played.", "not-driven"))
    if not play.counts and not view.troubles:
        outcome.notes += coverage.notes(view)
    outcome.faults[:0] = broken_laws(view)
    if any(each["code"] == "crash" for each in outcome.faults):
        outcome.gaps = [each for each in outcome.gaps if each["code"] not in ("not-driven", "does-not-apply")]
    elif reason := _why_not(view):
        outcome.gaps.append(reason)
    if any(each["code"] in ("does-not-apply", "not-driven") for each in outcome.gaps):
        blind = any(each["code"] == "does-not-apply" or each["message"] == NOTHING_SHOWS for each in outcome.gaps)
        outcome.faults = [each for each in outcome.faults if each["code"] in ALWAYS or not blind]
    if not view.reference.shows_text and expect.probes:
        checkpoints = {name: each.model_copy(update=dict(Phrases())) for name, each in expect.checkpoints.items()}
        expect = expect.model_copy(update={"text": None, "checkpoints": checkpoints})
        outcome.notes.append("The app shows no replies, so the case's phrases were not looked for.")
    outcome += _check_logs(view, expect) + _check_checkpoints(view, expect, observations)
    return Driven(expect, outcome, list(statuses.reports(view, expect, attached.ui)), view)


def _why_not(view: View) -> Finding | None:
    """Why the case says nothing about this app."""
    case, story, reference, film = view.play.loaded.case, view.story, view.reference, view.film
    if not view.play.of(Run):
        return None
    films = [run.film for run in reference.runs] or [film]
    blank = all(_words(still) <= _words(each[0]) for each in films for still in each)
    if blank:
        return gap(NOTHING_SHOWS, "not-driven")
    asked = [film.reaching(at) for at in story.asks]
    prompted = any(
        statuses.shows_prompt(view, still) or "awaiting_approval" in still.frame.matched
        for still in film[min(asked, default=0) :]
    )
    draws = not reference.runs or any(call.name in reference.cards for call in story.calls.values())
    state = view.play.of(Offered)[0].state
    if asked and not prompted:
        lack = "shows no prompt when the agent asks for approval in this way"
    elif "card" in case.needs and not draws:
        lack = "draws no card for the case's tool"
    elif "activity" in case.needs and not _shows_activity(view):
        lack = "does not show the case's activity"
    elif "state" in case.needs and not (isinstance(state, dict) and state):
        lack = "sends no shared state with its first message"
    elif "history" in case.needs and not reference.keeps_history:
        lack = "shows only its latest reply"
    elif not (
        reference.shows_text or draws or story.failures or asked or film.actions("stop") or case.expect.needs_driver
    ):
        lack = "shows no replies"
    else:
        return None
    return gap(f"The app {lack}.", "does-not-apply")


def _shows_activity(view: View) -> bool:
    snapshots = (event for _, event in view.timeline.events() if type_of(event) == "ACTIVITY_SNAPSHOT")
    texts = [text for event in snapshots for text in strings_in(event.get("content"))]
    return any(view.times_shown(text, still.position) for text in texts for still in view.film)


def _words(still: Still) -> set[str]:
    return {item.text for item in still.items if item.kind != "field"}


def _check_logs(view: View, expect: Expect) -> Outcome:
    """An uncaught error that leaves the page working is a note, unless the case forbids it."""
    outcome, typed = Outcome(), view.film.typed
    thrown = [(still, error) for still in view.film for error in still.frame.errors]
    outcome.notes += dict.fromkeys(f"Page error: {without_payloads(error, typed)}" for _, error in thrown[:5])
    logged = [(still, error) for still in view.film[1:] for error in still.frame.logged] + thrown
    if expect.console_errors is not None and logged:
        still, error = min(logged, key=lambda pair: pair[0].position)
        message = f"The console has an error: {without_payloads(error, typed)}"
        outcome.shortfalls.append(fault("console-error", "ui-update", message, still.at))
    return outcome


def _check_checkpoints(view: View, expect: Expect, observations: list[Observation]) -> Outcome:
    outcome = Outcome()
    for name, checkpoint in expect.checkpoints.items():
        at = view.timeline.checkpoints.get(name)
        readings = [
            (item.elements.at, item.elements.found) for item in observations if item.elements and item.elements.at == at
        ]
        outcome += check_elements(checkpoint.elements, expect, readings[:1], f"At the checkpoint `{name}`")
    return outcome
