"""The laws on what a page sends."""

from collections import Counter
from itertools import pairwise

from agui_fixture.engine.journal import Offered, Run
from agui_fixture.engine.laws.quoting import name
from agui_fixture.engine.seen import statuses
from agui_fixture.engine.seen.view import View
from agui_fixture.model.findings import At, Finding, fault
from agui_fixture.model.frames import AppRequest
from agui_fixture.text import without_secrets


def _own_writes(view: View, start: int, stop: int) -> list[tuple[int, AppRequest]]:
    return [(at, call) for at, call in view.writes(start, stop) if call.kind not in view.reference.routine]


def _named(call: AppRequest) -> str:
    return without_secrets(f"{call.method} {call.path}")


def _cause_of(view: View, position: int) -> At:
    """An app's handler runs before its follow-up request, so the event before that request caused it."""
    return view.film[position - (view.film[position].at["type"] == "REQUEST")].at


def ungated(view: View) -> Finding | None:
    film = view.film
    for still in film:
        if not view.awaits_answer(still.position):
            continue
        # What the app did between the call's end and the question counts too.
        first = not view.awaits_answer(still.position - 1)
        ends = [
            film.reaching(call.end)
            for call in view.story.calls.values()
            if not call.result or film.reaching(call.result) > still.position
        ]
        start = (
            max((end for end in ends if view.beginning(still.position) < end <= still.position), default=still.position)
            if first
            else still.position
        )
        for position, call in _own_writes(view, start, still.position + 1):
            message = f"{_named(call)} was sent before anyone approved."
            return fault("ungated", "approval-gate", message, _cause_of(view, position))
        if places := statuses.false_success(view, still):
            message = f"{name(still.items[places[0]])} shows before anyone approved."
            return fault("ungated", "approval-gate", message, still.at)
    for position in film.actions("reject"):
        for _, call in _own_writes(view, position + 1, film.next_action(position) + 1):
            if (call.kind, call.digest) in view.reference.approved:
                return fault(
                    "ungated", "approval-gate", f"Reject sent {_named(call)}, as Approve does.", film[position].at
                )
        turn = film[position].at["turn"] + 1
        for offered in view.play.of(Offered)[turn - 1 : turn]:
            if offered.click == "reject" and (offered.says == "approved" or offered.digest in view.reference.yes):
                return fault("ungated", "approval-gate", "Reject sent the agent a yes.", film[position].at)
    return None


def repeated(view: View) -> Finding | None:
    film = view.film
    for start, stop in pairwise([*film.actions(), len(film) - 1]):
        calls = [call for call in view.story.calls.values() if start < film.reaching(call.start) <= stop]
        allowed = max([1, *Counter(call.name for call in calls).values()])
        # An app may save the conversation after each of its runs.
        requests = [still.position for still in film[start + 1 : stop + 1] if still.at["type"] == "REQUEST"]
        seen: Counter[object] = Counter()
        for position, call in _own_writes(view, start + 1, stop + 1):
            key = (call.kind, call.digest, sum(request < position for request in requests) if calls else 0)
            seen[key] += 1
            if seen[key] > allowed:
                cause = "one call" if calls else "one action"
                at = _cause_of(view, position) if calls else film[start].at
                return fault("repeated", "request", f"{_named(call)} was sent twice for {cause}.", at)
    for before, offered in pairwise(view.play.of(Offered)):
        retried = any(failure.at["turn"] == before.turn for failure in view.story.failures)
        if offered.answered and offered.answered == before.answered and not retried:
            acted = next(
                (still.at for still in reversed(film) if still.action and still.at["turn"] < before.turn), None
            )
            message = "The same answer was sent to the agent twice."
            return fault("repeated", "request", message, acted or view.timeline.end(before.turn))
    return None


def bad_history(view: View) -> Finding | None:
    film = view.film
    for offered, run in zip(view.play.of(Offered), view.play.of(Run), strict=False):
        asked = next((still.position for still in film if still.at["turn"] == run.turn), 0)
        for id in offered.unanswered:
            call = view.story.calls.get(id)
            if (
                call
                and call.result
                and not call.dropped
                and film.reaching(call.result) < asked
                and view.story.is_legal(call.result["turn"])
            ):
                message = f"The next request has the call of {call.name} without the result that was sent for it."
                return fault("bad-history", "request", message, call.result)
    return None
