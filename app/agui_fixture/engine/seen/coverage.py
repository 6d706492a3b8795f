"""What a healthy run exercised, and what of it never showed on the page."""

from typing import Any

from agui_fixture.engine.journal import Offered
from agui_fixture.engine.seen.view import View
from agui_fixture.protocol.events import type_of
from agui_fixture.protocol.request import at


def notes(view: View) -> list[str]:
    film, drawn = view.film, dict[str, bool]()
    for call in view.story.calls.values():
        start = film.reaching(call.start)
        stills = film[start : film.next_rest(min(view.decided(call), len(film) - 1)) + 1]
        items = (still.items[place] for still in stills for place in view.fresh(still, start - 1))
        own = any(view.mark(item) not in view.reference.common and not view.mark.is_spoken(item.text) for item in items)
        drawn[call.name] = drawn.get(call.name, False) or own
    keys = _state_keys(view)
    lines = [f"State keys: {', '.join(keys)}."] if keys else []
    lines += [f"The call of {name} had no visible effect." for name, shown in drawn.items() if not shown]
    return lines + [f"Changing the state key {key} had no visible effect." for key, shown in keys.items() if not shown]


def _state_keys(view: View) -> dict[str, bool]:
    """For each key that an event changed, whether the page changed with it."""
    state: Any = view.play.of(Offered)[0].state if view.play.of(Offered) else None
    keys: dict[str, bool] = {}
    for place, event in view.timeline.events():
        changed: list[str] = []
        if type_of(event) == "STATE_SNAPSHOT" and isinstance(snapshot := event.get("snapshot"), dict):
            changed, state = [key for key, value in snapshot.items() if at(state, key) != value], snapshot
        elif type_of(event) == "STATE_DELTA" and isinstance(event.get("delta"), list):
            changed = [part for step in event["delta"] for part in str(at(step, "path")).split("/")[1:2]]
        position = view.film.reaching(place)
        for key in changed if position < len(view.film) else ():
            keys[key] = keys.get(key, False) or view.film[position].items != view.film[position - 1].items
    return keys
