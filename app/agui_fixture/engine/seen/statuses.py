"""Turns each still into what an observer would report: trace events, a UI state, and counts of phrases."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, get_args

from agui_fixture.cases.expect import Expect
from agui_fixture.engine.evidence import Report
from agui_fixture.engine.journal import Run
from agui_fixture.engine.seen.film import Still
from agui_fixture.engine.seen.marks import DEED_WORDS, SUCCESS_WORDS, is_payload
from agui_fixture.engine.seen.view import View
from agui_fixture.model.observation import Observation, Screen
from agui_fixture.model.page import Shown, Ui
from agui_fixture.model.results import UiState
from agui_fixture.model.trace import Fact, Status

_FIRST_SHOWN_FIRST: tuple[Status, ...] = get_args(Shown)
_OUTCOMES = ("error", "completed", "stopped")


def reports(view: View, expect: Expect, selectors: Ui) -> Iterator[Report]:
    film, play = view.film, view.play
    sent = [(film.reaching(emitted.at), emitted) for emitted in view.timeline.emitted]
    checkpoints = {film.reaching(at): name for name, at in view.timeline.checkpoints.items()}
    proved = view.reference.proved | {name for still in film for name in still.frame.matched}
    active, rendered, shown = Fact(0, play.loaded.case.operation, "request_received"), None, UiState(status="idle")
    outcome_sent, errors = False, 0
    inherited: Status | None = None

    def report(still: Still, fact: Fact | None = None, **fields: Any) -> Report:
        if fact:
            fields |= {"attempt": fact.attempt, "correlationId": fact.operation, "kind": fact.kind}
        observation = Observation.model_construct(runId="", caseId="", sensor="wire", **fields)
        return Report(observation, still.at)

    for still in film:
        for emitted in (emitted for position, emitted in sent if position == still.position):
            yield report(still, emitted.fact, stale=emitted.late)
            active = emitted.fact if emitted.fact.kind == "request_received" else active
            outcome_sent = emitted.fact.kind in ("tool_failed", "tool_completed")
        if still.action:
            inherited = shown["status"]
            continue
        ui = _ui(view, still, selectors, proved)
        # A toast that fades as time passes has told its news.
        if not (still.frame.moment == "later" and ui["status"] == "idle" and shown["status"] in _OUTCOMES):
            shown = ui
        errors += len(still.frame.errors)
        yield report(still, ui=shown, screen=Screen.model_construct(errors=errors))
        if still.position in checkpoints:
            yield report(still, ui=shown, screen=_counts(view, still, expect), checkpoint=checkpoints[still.position])
        # A new attempt's page may go on showing the outcome of the one before, until it has drawn its own.
        inherited = inherited if shown["status"] == inherited and not still.rests else None
        is_due = active.attempt == _attempt(view, still) and not inherited and (outcome_sent or not still.frame.streams)
        if shown["status"] in _OUTCOMES and is_due and rendered != (active.attempt, shown["status"]):
            rendered = (active.attempt, shown["status"])
            yield report(still, active._replace(kind="ui_rendered"))
    yield report(film[-1], screen=_counts(view, film[-1], expect))


def _attempt(view: View, still: Still) -> int:
    return next((run.attempt for run in view.play.of(Run) if run.turn == still.at["turn"]), 0)


def _ui(view: View, still: Still, selectors: Ui, proved: set[str]) -> UiState:
    frame, learnt = still.frame, _learnt(view, still)
    chosen = {*(selectors.status or ())}
    # A selector decides once it has been seen to match. Until then it can only fail to see.
    showing = {name for name in chosen & proved if name in frame.matched} | (learnt - chosen)
    blind = (learnt & chosen) - proved
    if "error" not in learnt | (chosen & proved) and not view.reference.runs and has_unread_news(view, still):
        blind.add("error")
    status, *also = [name for name in _FIRST_SHOWN_FIRST if name in showing] or ["idle"]
    ui: UiState = {"status": status, "editable": frame.input == "ready"}
    if also:
        ui["also"] = also
    if blind:
        ui["blind"] = sorted(blind)
    if "retry" not in selectors.actions:
        # In a chat, sending the message again is a retry.
        ui["retry"] = "retry" in frame.offers or (frame.input == "ready" and "running" not in showing)
    elif "retry" in proved:
        ui["retry"] = "retry" in frame.matched
    return ui


def has_unread_news(view: View, still: Still) -> bool:
    """After a failure, text has come that may or may not tell of it."""
    failures = [
        position for position, _ in view.failures if view.beginning(still.position) < position <= still.position
    ]
    places = view.fresh(still, failures[0] - 1) if failures else []
    return any(still.items[place].kind == "text" and view.mark(still.items[place]) for place in places)


def _learnt(view: View, still: Still) -> set[Status]:
    frame, fresh, start = still.frame, view.fresh(still), view.beginning(still.position)
    found: set[Status] = set()
    if view.awaits_answer(still.position) and shows_prompt(view, still):
        found.add("awaiting_approval")
    busy = view.lingering(still, fresh)
    if any(not item.collapsed for item in busy) or (frame.streams and view.reference.hides_progress):
        found.add("running")
    if frame.streams and ("stop" in frame.offers or frame.input == "locked"):
        found.add("running")

    failures, signals = view.failures_in(still), set(view.signals(still))
    if not failures:
        signals &= set(fresh)
    elif all(failure.late for failure in failures):
        late = next(position for position, failure in view.failures if failure is failures[0])
        signals &= set(view.fresh(still, late - 1))
    if signals and any(start < position <= still.position for position in view.refusals):
        found.add("error" if any(still.items[place].alarm for place in signals) else "stopped")
    elif signals:
        found.add("error")

    calls = [call for call in view.story.calls.values() if start < view.film.reaching(call.start) <= still.position]
    if any(view.is_success(view.mark(still.items[place])) and not still.items[place].collapsed for place in fresh):
        succeeded = any(view.has_succeeded(call, still.position) for call in calls)
        found |= {"completed"} if succeeded or false_success(view, still) else set()
    elif calls and not (found or frame.streams) and all(view.has_succeeded(call, still.position) for call in calls):
        # An app that has no words for success looks now as it does after a healthy run.
        wordless = not any(
            view.is_success(mark) for call in calls for mark in view.reference.success.get(call.name, ())
        )
        found |= {"completed"} if wordless and any(call.result for call in calls) else set()
    return found


def shows_prompt(view: View, still: Still) -> bool:
    """A prompt whose buttons have unusual names still shows buttons that no plain reply has."""
    if {"approve", "reject"} & set(still.frame.offers):
        return True
    asked = max(
        (position for at in view.story.asks if (position := view.film.reaching(at)) <= still.position), default=0
    )
    buttons = [still.items[place] for place in view.fresh(still, asked - 1)] if asked else []
    unusual = [
        item
        for item in buttons
        if item.kind == "button" and not (item.disabled or item.collapsed) and (mark := view.mark(item))
        if mark.words and mark not in view.reference.common and mark not in view.idle
    ]
    return len(unusual) > 1


def false_success(view: View, still: Still) -> list[int]:
    """The places of words of success for which no call has succeeded."""
    earned = Counter(view.idle)
    for call in view.story.calls.values():
        if view.has_succeeded(call, still.position):
            if call.name not in view.reference.success:
                return []
            earned += view.reference.success[call.name]
    surplus = view.mark.count(still.visible) - earned
    refused = any(position <= still.position for position in view.refusals) or view.awaits_answer(still.position)
    places = []
    for place, item in enumerate(still.items):
        mark = view.mark(item)
        if not (mark and mark in surplus and not item.collapsed):
            continue
        if view.is_success(mark) or (mark.green and view.follows_success(mark)):
            # A card may show its heading with any outcome, and say beside it which one.
            explained = view.is_explained(still, place) or (refused and not DEED_WORDS.search(mark.words))
            places += [place] if SUCCESS_WORDS.search(mark.words) or not explained else []
    return places


def _counts(view: View, still: Still, expect: Expect) -> Screen:
    """Layout adds and removes spaces, so they are left out on both sides."""
    text, phrases = "".join(still.text().split()), ["".join(probe.split()) for probe in expect.probes]
    groups = expect.phrase_groups
    limited = {phrase for group in groups for phrase in (*group.once, *group.at_most_once)}
    limited -= {phrase for group in groups for phrase in (*group.shows, *group.hides)}
    blocks = Counter(
        "".join(item.text.split()) for item in still.items if item.kind == "text" and not is_payload(item.text)
    )
    counts = []
    for probe, phrase in zip(expect.probes, phrases, strict=True):
        # A block that is there twice counts, even when a person has to open one of them first.
        doubled = max((count for block, count in blocks.items() if count > 1 and phrase in block), default=0)
        count = max(text.count(phrase), doubled if probe in limited else 0)
        counts.append(-(-count // view.reference.copies))
    order = sorted((place for place, count in enumerate(counts) if count), key=lambda place: text.find(phrases[place]))
    return Screen.model_construct(counts=counts, order=order)
