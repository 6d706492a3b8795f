"""What happened in a trial, as frozen entries that are only ever added."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

from agui_fixture.cases.case import Override
from agui_fixture.cases.loader import LoadedCase
from agui_fixture.cases.script import Send, Track, Upcoming
from agui_fixture.model.codes import Law, Unmet
from agui_fixture.model.findings import At, Finding, Layer
from agui_fixture.model.observation import Observation
from agui_fixture.model.page import Ui
from agui_fixture.protocol.channel import Transport

E = TypeVar("E")
# The playground's trial ids begin with this. An id outlasts a restart of the server, and a trial's set-up does not.
PLAYGROUND = "~playground-"


class Journal:
    """An entry's position is its index in `entries`. Entries are grouped by kind on first use, as most go unread."""

    __slots__ = ("_by_kind", "_grouped", "entries")

    def __init__(self) -> None:
        self.entries: list[object] = []
        self._by_kind: dict[type, list[Any]] = {}
        self._grouped = 0

    def add(self, entry: object) -> None:
        self.entries.append(entry)

    def of(self, kind: type[E]) -> Sequence[E]:
        return self._kinds().get(kind, ()) if self.entries else ()

    def has(self, *kinds: type) -> bool:
        return not self._kinds().keys().isdisjoint(kinds) if self.entries else False

    def _kinds(self) -> dict[type, list[Any]]:
        if self._grouped < len(self.entries):
            for entry in self.entries[self._grouped :]:
                self._by_kind.setdefault(type(entry), []).append(entry)
            self._grouped = len(self.entries)
        return self._by_kind


# The entries of one case.


class Run(NamedTuple):
    """A request was taken as a turn."""

    turn: int
    track: Track
    kind: str
    attempt: int
    thread: str
    id: str
    values: Mapping[str, Any]
    # The user's message is kept only so that `/connect` can replay it.
    prompt_id: str | None
    prompt: str


class Sent(NamedTuple):
    run: Run
    first: int  # The index that the first of these events has in its turn.
    send: Send


class Executed(NamedTuple):
    """The case's tool ran."""

    turn: int


class Held(NamedTuple):
    turn: int
    gate: str | None  # None says that the stream goes on.


class Stopped(NamedTuple):
    turn: int


class Ended(NamedTuple):
    turn: int
    how: Literal["closed", "dropped", "left"]
    time: float


class Routed(NamedTuple):
    """A request for another of CopilotKit's routes came."""

    route: str
    time: float
    thread: str | None = None


class Addressed(NamedTuple):
    """The run named an agent other than `default`."""

    turn: int
    agent: str


class Channelled(NamedTuple):
    """The play's runs go over the Intelligence channel."""


class ThreadDeleted(NamedTuple):
    """The app deleted this run's thread."""

    turn: int


class Objected(NamedTuple):
    """A request came that the case does not allow."""

    code: Law | Unmet
    layer: Layer
    message: str


class Lacked(NamedTuple):
    """A request was refused, because the app lacks something that the case needs."""

    message: str


class Observed(NamedTuple):
    observation: Observation
    time: float


class Attached(NamedTuple):
    """A page runs the fixture's script, so its runs are stepped and its frames are judged."""

    ui: Ui
    healthy: "tuple[Play, ...]"
    rerun: str | None


class Offered(NamedTuple):
    """What the laws need to know of an attached page's request."""

    turn: int
    via_runtime: bool
    tools: tuple[str, ...]
    state: Any
    click: str  # The user's answer since the run before: `approve`, `reject`, `other` or nothing.
    says: str | None  # How the answer in the request reads.
    digest: str  # A hash of that answer.
    answered: tuple[str, ...]  # The interrupts and the calls that it answers.
    unanswered: tuple[str, ...]  # The calls in its history that have no result there.


class Altered(NamedTuple):
    """In step mode, a run left the case's script before this event."""

    how: Literal["fail", "drop", "left", "burst"]
    at: At


class Gap(NamedTuple):
    """Evidence was lost, so there can be no pass. In a trial's own journal, this holds for every case."""

    finding: Finding


# The entries of a whole trial.


class Given(NamedTuple):
    loaded: LoadedCase


class Configured(NamedTuple):
    overrides: dict[str, Override]
    experiment: bool
    info: dict[str, Any] | None = None  # The `/info` of the app's own runtime.
    transport: Transport | None = None


class Origin(NamedTuple):
    """The trial is a fork of this one."""

    trial_id: str
    case_id: str
    changed: dict[str, Any]  # The condition, without its payload.
    input: str | None  # Stands in for whatever the user types.


class Forked(NamedTuple):
    fork_id: str
    case_id: str


class ThreadEdited(NamedTuple):
    thread: str
    fields: Mapping[str, Any]  # `name`, `archived` or both.


class Released(NamedTuple):
    gate: str


class StepMode(NamedTuple):
    on: bool


class Paused(NamedTuple):
    """A run waits for a person. With no run, a driver does."""

    id: int
    case_id: str
    run: Run | None
    upcoming: Upcoming


class Resumed(NamedTuple):
    id: int
    time: float


class Play(Journal):
    """The journal of one case in one trial."""

    __slots__ = ("loaded", "setup", "trial_id")

    def __init__(self, trial: "TrialJournal", loaded: LoadedCase) -> None:
        super().__init__()
        self.trial_id, self.setup, self.loaded = trial.id, trial.setup, loaded

    @property
    def length(self) -> int:
        """A verdict holds for as long as this stays the same."""
        return len(self.entries) + len(self.setup.entries)

    @property
    def counts(self) -> bool:
        """Forks, experiments, the playground and cases that only play are shown, and have no say in the status."""
        configured = self.setup.of(Configured)
        experiment = bool(configured) and configured[-1].experiment
        aside = experiment or self.setup.of(Origin) or self.trial_id.startswith(PLAYGROUND)
        return not (aside or self.loaded.case.plays_only)

    @property
    def attached(self) -> Attached | None:
        return next(iter(self.of(Attached)), None)

    @property
    def was_played(self) -> bool:
        """A scripted refusal counts."""
        if self.has(Run, Objected):
            return True
        case = self.loaded.case
        scripted = {*case.routes, *(["connect"] if case.connect and not case.turns else [])}
        return any(entry.route in scripted for entry in self.of(Routed))

    @property
    def has_row(self) -> bool:
        """A page that only connected gets no row."""
        return self.was_played or self.has(Observed, Lacked)

    def open_runs(self) -> list[Run]:
        ended = {entry.turn for entry in self.of(Ended)}
        return [run for run in self.of(Run) if run.turn not in ended]

    def is_stopped(self, run: Run) -> bool:
        return (run.turn,) in self.of(Stopped)


class TrialJournal:
    __slots__ = ("id", "plays", "setup")

    def __init__(self, id: str) -> None:
        self.id = id
        self.setup = Journal()
        self.plays: dict[str, Play] = {}

    def play(self, loaded: LoadedCase) -> Play:
        play = self.plays.get(loaded.id)
        if play is None:
            play = self.plays[loaded.id] = Play(self, loaded)
        return play

    @property
    def cases(self) -> dict[str, LoadedCase]:
        """The cases that only this trial has."""
        return {entry.loaded.id: entry.loaded for entry in self.setup.of(Given)}

    @property
    def origin(self) -> Origin | None:
        return next(iter(self.setup.of(Origin)), None)
