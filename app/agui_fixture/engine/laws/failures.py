"""The laws on what a page shows once something has gone wrong."""

from collections import Counter

from agui_fixture.engine.journal import Offered
from agui_fixture.engine.laws.quoting import name, quote, subject
from agui_fixture.engine.seen import statuses
from agui_fixture.engine.seen.film import Still
from agui_fixture.engine.seen.marks import SUCCESS_WORDS, squeezed
from agui_fixture.engine.seen.view import BEGINNINGS, View
from agui_fixture.model.findings import Finding, fault
from agui_fixture.model.frames import Item

_CAUSES = {
    "RUN_ERROR": "the run failed",
    "CONNECTION_BROKEN": "the connection broke",
    "CONNECTION_CLOSED": "the stream ended unfinished",
    "HTTP_ERROR": "the request was refused",
}


def _cause(view: View, still: Still) -> str:
    """What went wrong last, up to this still."""
    events = [
        (position, "the tool failed" if failure.of_tool else _CAUSES[failure.at["type"]])
        for position, failure in view.failures
    ]
    events += [
        (position, f"the user pressed {str(view.film[position - 1].action).title()}") for position in view.refusals
    ]
    return max((event for event in events if event[0] <= still.position), default=(0, "the run ended"))[1]


def stuck(view: View) -> Finding | None:
    last = view.film[-1]
    if last.frame.streams or view.awaits_answer(last.position):
        return None
    if left := view.lingering(last, view.fresh(last, 0)):
        item = min(left, key=lambda each: (each.collapsed, each.kind == "busy"))
        first = last
        for still in reversed(view.film):
            if view.mark(item) not in view.mark.count(view.lingering(still)):
                break
            first = still if not (still.frame.streams or still.action or view.awaits_answer(still.position)) else first
        message = f"{name(item)} still shows after {_cause(view, first)}."
        return fault("stuck", "ui-update", message, first.at, subject(view, item))
    if last.frame.input == "locked" and all(run.film[-1].frame.input == "ready" for run in view.reference.runs[:1]):
        return fault(
            "stuck", "ui-update", f"The text box stays locked after {_cause(view, last)}.", last.at, "the text box"
        )
    return None


def silent(view: View) -> Finding | None:
    film, ui = view.film, view.play.loaded.case.expect.ui
    for position, failure in view.failures:
        start, end = view.beginning(position), film.next_action(position - 1)
        # A lenient client shows the answer of a stream that is only untidy, and the case allows that.
        if failure.of_runtime and ui and "idle" in ui.status and view.shows_answer(film[end]):
            continue
        # Stop explains any failure after it. Reject explains only that the tool did not succeed.
        refusals = film.actions("stop", "reject") if failure.of_tool else film.actions("stop")
        stopped = any(start <= refusal < position for refusal in refusals)
        # The app may try again by itself, and the agent may put a tool's failure into words.
        retried = not failure.of_tool and any(still.at["type"] == "REQUEST" for still in film[position + 1 : end])
        explained = failure.of_tool and any(
            position < film.reaching(message.pieces[0][0]) <= end for message in view.story.messages if message.pieces
        )
        followed = failure.of_tool and any(position < later <= end for later, _ in view.failures)
        if (
            failure.late
            or stopped
            or retried
            or explained
            or followed
            or any(map(view.signals, film[start + 1 : end + 1]))
        ):
            continue
        if "error" in {status for still in film[position : end + 1] for status in still.frame.matched}:
            continue
        if not view.reference.runs and statuses.has_unread_news(view, film[end]):
            continue
        return fault(
            "silent",
            "ui-update",
            f"Nothing on the page tells the user that {_cause(view, film[position])}.",
            failure.at,
            "a tool" if failure.of_tool else "a run",
        )
    return _unread(view)


def _unread(view: View) -> Finding | None:
    """A client may refuse a stream that breaks the protocol, or make the best of it. It may not just show nothing."""
    film, story, reference = view.film, view.story, view.reference
    drawn = {message.pieces[0][0]["turn"] for message in story.messages if message.pieces and reference.shows_text}
    drawn |= {call.start["turn"] for call in story.calls.values() if call.name in reference.cards}
    for position in (film.reaching(at) for at in story.illegal if at["turn"] in drawn and reference.runs):
        start, end = view.beginning(position), film.next_action(position - 1)
        if position >= len(film) or view.failures_in(film[end]) or any(start < at <= end for at in view.refusals):
            continue
        told = any(view.signals(still) or "error" in still.frame.matched for still in film[start + 1 : end + 1])
        if not (told or view.shows_answer(film[end])):
            message = "The stream broke the protocol, and the page shows neither an answer nor an error."
            return fault("silent", "ui-update", message, film[position].at, "a run")
    return None


def false_success(view: View) -> Finding | None:
    for still in view.film[min(view.troubles, default=len(view.film)) :]:
        places = statuses.false_success(view, still)
        items = [still.items[place] for place in places] or _kept_rows(view, still)
        if items:
            words = f"{name(items[0])} shows" if places else f"The row {name(items[0])} stays"
            message, about = f"{words} though {_cause(view, still)}.", subject(view, items[0]) if places else "a row"
            return fault("false-success", "ui-update", message, still.at, about)
    return _unmoved_card(view)


def _unmoved_card(view: View) -> Finding | None:
    """A card may show all that it has from the start. More than a line or two, or a word of success, is a result."""
    for call in view.story.calls.values():
        failed, card = view.film.reaching(call.failure), view.reference.cards.get(call.name, set())
        if failed < len(view.film) and (len(card) > 2 or any(SUCCESS_WORDS.search(mark.words) for mark in card)):
            still, start = view.film[view.film.next_rest(failed)], view.film.reaching(call.start)
            items = [still.items[place] for place in view.fresh(still, start - 1)]
            shown = view.mark.count(items)
            # A later call that went well has earned a card of its own.
            for other in view.story.calls.values():
                if view.film.reaching(other.start) > start and view.has_succeeded(other, still.position):
                    shown -= Counter(view.reference.cards.get(other.name, ()))
            if card <= shown.keys() and not view.signals(still):
                words = ", ".join(quote(item.text) for item in [item for item in items if view.mark(item) in card][:3])
                message = f"The card still looks like a result ({words}) though the tool failed."
                return fault("false-success", "ui-update", message, view.film[failed].at, call.name)
    return None


def _kept_rows(view: View, still: Still) -> list[Item]:
    """Rows outside the chat that a call put there before it was carried out, and that it never earned."""
    if still.frame.moment != "later":
        return []
    found = []
    for call in view.story.calls.values():
        start = view.film.reaching(call.start)
        done = call.result and not call.failure
        wrote = any(view.writes(start))
        if done or wrote or start >= len(view.film) or view.awaits_answer(still.position):
            continue
        values = [squeezed(value) for value in call.values if len(value) > 2]
        rows = [
            place for place in view.fresh(still, start - 1) if still.items[place].listed and not still.items[place].chat
        ]
        signals = [place for place in rows if view.is_signal(still.items[place], still.position)]
        answered = any(call.name in view.declared and offered.answered for offered in view.play.of(Offered))
        if not (signals or answered):
            found += [
                still.items[place]
                for place in rows
                if any(value in squeezed(still.items[place].text) for value in values)
            ]
    return found


def stale(view: View) -> Finding | None:
    film = view.film
    for position, failure in view.failures:
        if not failure.late:
            continue
        for still in film[position:]:
            appeared = set(view.signals(still)) & set(view.fresh(still, position - 1))
            if appeared and all(each.late for each in view.failures_in(still)):
                message = f"{name(still.items[min(appeared)])} appeared when an earlier attempt's failure arrived late."
                return fault("stale", "active-attempt", message, still.at, "a late event")
    last, start = film[-1], view.beginning(len(film) - 1)
    earlier = [position for position, failure in view.failures if position <= start]
    troubled = any(not failure.late for failure in view.failures_in(last)) or any(
        start < each for each in view.refusals
    )
    if earlier and not troubled and not last.frame.streams and last.at["turn"] > film[start].at["turn"]:
        before = {film[start].items[place].text for place in view.signals(film[start])}
        for item in (last.items[place] for place in view.signals(last)):
            if item.text in before and item.kind != "button":
                message = f"{name(item)} still shows after a later run went well."
                return fault("stale", "active-attempt", message, view.timeline.end(), "an old error")
    return None


def lost_input(view: View) -> Finding | None:
    film = view.film
    for position in film.actions("draft", "fill"):
        typed = " ".join((film[position].frame.typed or "").split())
        end = next(
            (
                action
                for action in film.actions("reload", "new_thread", "fill", "click", "press", "approve", "reject")
                if action > position
            ),
            len(film) - 1,
        )
        holders = [item for item in film[position + 1].items if item.kind == "field" and item.value == typed]
        for holder in holders if typed else ():
            in_box = holder.chat and film[position].frame.streams
            stop = next((action for action in film.actions(*BEGINNINGS) if action > position), end) if in_box else end
            for still in film[position + 1 : min(end, stop) + 1]:
                # A field's name may change with the run, so the number of fields that hold the text must fall too.
                kept = [item.text for item in still.items if item.kind == "field" and item.value == typed]
                if len(kept) < len(holders) and (holder.text not in kept or (in_box and not holder.text)):
                    failed = any(position < failure <= still.position for failure, _ in view.failures)
                    if failed or in_box:
                        field = quote(holder.text) if holder.text else "a field"
                        message = f"What the user had typed in {field} is gone after {_cause(view, still)}."
                        return fault("lost-input", "ui-update", message, still.at, field)
                    break
    return None
