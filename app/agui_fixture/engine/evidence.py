"""Puts what a frontend reported in order, and picks the events that are compared."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, get_args

from agui_fixture.engine.journal import Observed, Play
from agui_fixture.engine.timeline import PAGE_LOAD, Timeline
from agui_fixture.model.findings import At
from agui_fixture.model.observation import Observation, Screen
from agui_fixture.model.results import UiState
from agui_fixture.model.trace import Fact, Sensor, Status

_NEAREST_FIRST: tuple[Sensor, ...] = get_args(Sensor)


class Moment(NamedTuple):
    """A UI state, and what had arrived before it."""

    ui: UiState
    events: int
    attempt: int
    late: Fact | None
    at: At

    @property
    def statuses(self) -> list[Status]:
        return [self.ui["status"], *self.ui.get("also", ())]


@dataclass
class Evidence:
    observed: list[Fact] = field(default_factory=list)  # It ends where an observation is missing.
    sensor: Sensor | None = None
    has_events: bool = False
    missing: str | None = None
    arrived_late: set[Fact] = field(default_factory=set)
    moments: list[Moment] = field(default_factory=list)
    screen: Screen | None = None
    page_errors: int | None = None
    threw_at: At | None = None
    crashed_at: At | None = None
    checkpoints: dict[str, list[Observation]] = field(default_factory=dict)
    pages: set[str | None] = field(default_factory=set)
    done: bool = False
    has_frames: bool = False

    @property
    def ui(self) -> UiState | None:
        return self.moments[-1].ui if self.moments else None


class Report(NamedTuple):
    observation: Observation
    at: At | None = None  # Only a frame knows the event that it follows.


def read_evidence(play: Play, timeline: Timeline, from_frames: Sequence[Report] = ()) -> Evidence:
    reported, trusted, missing = in_order(play)
    # A frontend's own reports are placed by the events that it relayed, or by the journal.
    ordered = [report.observation for report in from_frames] + reported
    places = {id(report.observation): report.at for report in from_frames}
    trusted += len(from_frames)
    arrivals = {id(entry.observation): at for at, entry in enumerate(play.entries) if isinstance(entry, Observed)}
    late = {emitted.fact: emitted.at for emitted in timeline.emitted if emitted.late}
    sent = {emitted.fact: emitted.at for emitted in reversed(timeline.emitted)}
    relaying = {item.sensor for item in ordered if item.fact in sent and not (item.stale and item.fact in late)}
    sensor = next((sensor for sensor in _NEAREST_FIRST if sensor in relaying), None)
    evidence = Evidence(sensor=sensor, missing=missing, has_frames=bool(from_frames))
    attempt, latest_late, relayed = 0, None, PAGE_LOAD
    for position, item in enumerate(ordered):
        evidence.pages.add(item.page)
        evidence.done |= item.done
        if fact := item.fact:
            evidence.has_events = True
            relayed = (late if item.stale else sent).get(fact, relayed)
            if item.stale and fact in late:
                evidence.arrived_late.add(fact)
                latest_late = fact
            # What the server never sent, `ui_rendered` included, counts from any sensor.
            elif position < trusted and (item.sensor == sensor or fact not in sent):
                evidence.observed.append(fact)
            if fact.kind == "request_received" and not item.stale:
                attempt, latest_late = fact.attempt, None
        if item.checkpoint:
            evidence.checkpoints.setdefault(item.checkpoint, []).append(item)
        if item.ui and not (item.checkpoint and item.ui == evidence.ui):
            known = position < trusted  # Past a gap, the active attempt and the order are unknown.
            evidence.moments.append(
                Moment(
                    item.ui,
                    len(evidence.observed),
                    attempt * known,
                    latest_late if known else None,
                    places.get(id(item)) or relayed,
                )
            )
        if item.screen and item.screen.counts is not None:
            evidence.screen = item.screen
        if item.screen and item.screen.errors is not None:
            evidence.page_errors = max(evidence.page_errors or 0, item.screen.errors)
            at = places.get(id(item)) or timeline.before(arrivals[id(item)]) if item.screen.errors else None
            evidence.threw_at = evidence.threw_at or at
            evidence.crashed_at = evidence.crashed_at or (at if item.screen.blank else None)
    return evidence


def in_order(play: Play) -> tuple[list[Observation], int, str | None]:
    """The observations in order, how many come before the first gap, and what is missing there."""
    pages: dict[str | None, dict[int, list[Observation]]] = {}
    loads: dict[str | None, int] = {}
    # An unnumbered observation keeps its place. Each None is filled with a numbered one.
    slots: list[Observation | None] = []
    for item, _ in play.of(Observed):
        if item.seq is None:
            slots.append(item)
        elif item not in (versions := pages.setdefault(item.page, {}).setdefault(item.seq, []))[:2]:
            versions.append(item)
            slots.append(None)
            loads[item.page] = max(loads.get(item.page, 0), item.load)

    numbered: list[tuple[Observation, str | None]] = []
    for page in sorted(pages, key=loads.__getitem__):
        for wanted, (seq, versions) in enumerate(sorted(pages[page].items())):
            problem = f"Observation {wanted} of a page never arrived." if seq != wanted else None
            if len(versions) > 1:
                problem = problem or f"Observation {seq} of a page came with two contents."
            numbered += [(item, problem) for item in versions]

    rest = iter(numbered)
    merged = [(item, None) if item else next(rest) for item in slots]
    trusted, missing = next(((at, problem) for at, (_, problem) in enumerate(merged) if problem), (len(merged), None))
    return [item for item, _ in merged], trusted, missing
