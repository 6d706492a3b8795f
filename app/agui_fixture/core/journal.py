"""What happened in a trial. Facts are only ever added."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from agui_fixture.core.document import Layer, Row
from agui_fixture.core.observation import Observation
from agui_fixture.core.tool import FixtureTool
from agui_fixture.core.trace import Fact
from agui_fixture.language.case import Override
from agui_fixture.language.loader import LoadedCase
from agui_fixture.language.script import Send, Track


class Finding(NamedTuple):
    layer: Layer
    message: str


class Emitted(NamedTuple):
    fact: Fact
    late: bool = False  # Sent when its attempt was no longer the active one.
    must_arrive: bool = False


@dataclass(slots=True, eq=False)
class Run:
    """One request and its stream."""

    track: Track
    kind: str
    attempt: int
    thread: str
    id: str
    values: Mapping[str, bytes]
    # The user's message, kept only so that `/connect` can replay it.
    prompt_id: str | None
    prompt: str
    sent: list[Send] = field(default_factory=list)
    open: bool = True
    complete: bool = False  # It reached its end, or a place where the script lets the client end it.
    stopped: bool = False
    holding: str | None = None


class Play:
    """The journal of one case in one trial."""

    __slots__ = (
        "attempt",
        "changed_at",
        "emitted",
        "faults",
        "gaps",
        "labels",
        "loaded",
        "observations",
        "routes",
        "row",
        "runs",
        "tool",
        "trial_id",
    )

    def __init__(self, trial_id: str, loaded: LoadedCase) -> None:
        self.trial_id = trial_id
        self.loaded = loaded
        self.tool = FixtureTool(loaded.case.tool.responses if loaded.case.tool else ())
        self.attempt = 0
        self.runs: list[Run] = []
        self.emitted: list[Emitted] = []
        self.labels: dict[str, tuple[int, int]] = {}  # The turn and attempt that last made each label.
        # Most trials leave these empty, and an empty tuple costs nothing.
        self.observations: tuple[()] | list[Observation] = ()
        self.faults: tuple[Finding, ...] = ()
        self.gaps: tuple[str, ...] = ()  # Reasons why the evidence cannot be enough.
        self.routes: Mapping[str, int] = _NO_ROUTES  # Requests other than runs.
        self.changed_at = 0.0
        self.row: tuple[Row, float | None] | None = None  # The verdict, cached until the next change.

    @property
    def was_played(self) -> bool:
        """A scripted refusal counts."""
        if self.runs or self.faults:
            return True
        case = self.loaded.case
        return any(
            route in self.routes for route in [*case.routes, *["connect"] * bool(case.connect and not case.turns)]
        )

    @property
    def has_row(self) -> bool:
        """False when a page only connected."""
        return self.was_played or bool(self.observations) or any(route.startswith("without-") for route in self.routes)

    def touch(self, now: float) -> None:
        self.changed_at = now
        self.row = None

    def add_fault(self, finding: Finding) -> None:
        if len(self.faults) < 10:  # The first one is reported.
            self.faults += (finding,)

    def add_gap(self, reason: str) -> None:
        if reason not in self.gaps:
            self.gaps += (reason,)
        self.row = None

    def count_route(self, route: str) -> None:
        self.routes = {**self.routes, route: self.routes.get(route, 0) + 1}
        self.row = None


_NO_ROUTES: Mapping[str, int] = {}


@dataclass(slots=True)
class Origin:
    """Where a fork came from."""

    trial_id: str
    case_id: str
    changed: dict[str, Any]  # The condition, without its payload.
    input: str | None  # Stands in for whatever the user types.


@dataclass(slots=True)
class Setup:
    """What a trial was given beyond its requests."""

    cases: dict[str, LoadedCase] = field(default_factory=dict)
    overrides: dict[str, Override] = field(default_factory=dict)
    experiment: bool = False
    origin: Origin | None = None
    forks: dict[str, str] = field(default_factory=dict)  # The case of each fork of this trial, by the fork's id.
    released: set[str] = field(default_factory=set)
    gap: str | None = None  # Why none of its cases can pass, those played later included.


class Trial:
    __slots__ = ("id", "plays", "setup", "size", "used_at")

    def __init__(self, id: str) -> None:
        self.id = id
        self.plays: dict[str, Play] = {}
        self.setup: Setup | None = None
        self.size = 0  # Roughly the bytes that it holds.
        self.used_at = 0.0

    def prepare(self) -> Setup:
        self.setup = self.setup or Setup()
        return self.setup

    def play(self, loaded: LoadedCase) -> Play:
        play = self.plays.get(loaded.id)
        if play is None:
            play = self.plays[loaded.id] = Play(self.id, loaded)
            if self.setup and self.setup.gap:
                play.add_gap(self.setup.gap)
        return play

    def add_gap(self, reason: str) -> None:
        self.prepare().gap = reason
        for play in self.plays.values():
            play.add_gap(reason)
