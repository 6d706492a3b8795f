"""The shape of the results value, from which every report is made."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from agui_fixture.model.findings import At, Finding
from agui_fixture.model.trace import Kind, Sensor, Status

FORMAT_VERSION = 1

Verdict = Literal["fail", "pending", "not-observed", "not-run", "pass"]
Index = int | Literal["none", "not-observed", "not-run"]


class TraceEvent(TypedDict):
    runId: str | None
    caseId: str
    attempt: int
    correlationId: str
    kind: Kind
    late: NotRequired[bool]  # In `emitted`: sent after its attempt was over, and not compared.


class DivergenceAt(TypedDict):
    index: int
    expected: TraceEvent | None
    observed: TraceEvent | None


class UiState(TypedDict):
    status: Status
    also: NotRequired[list[Status]]
    blind: NotRequired[list[Status]]  # Statuses that the reporter has no way to see.
    retry: NotRequired[bool]
    attempt: NotRequired[int]
    editable: NotRequired[bool]


class UiMoment(TypedDict):
    after: int  # How many events of `observed` came before this state.
    ui: UiState


class UiCheck(TypedDict):
    verdict: Verdict
    expected: dict[str, Any]
    observed: UiState | None
    states: list[UiMoment]


class SinceBaseline(TypedDict):
    new: list[Finding]
    gone: list[Finding]


class Shot(TypedDict):
    at: At
    words: NotRequired[str]  # What happened. Names stand in backticks.
    picture: NotRequired[str]  # A JPEG of the page after this step, in base64.


class About(TypedDict):
    does: str  # The case's description.
    should: str  # Its expectations, in sentences.


class Row(TypedDict):
    caseId: str
    runId: str | None  # None when nobody played the case.
    verdict: Verdict
    expected: list[TraceEvent]
    emitted: list[TraceEvent]
    observed: list[TraceEvent]
    firstDivergentIndex: Index
    divergence: DivergenceAt | None
    ui: UiCheck
    toolExecutions: int
    replay: Index
    findings: list[Finding]  # Why the verdict is not `pass`.
    notes: list[str]  # These never change a verdict.
    diagnosis: Finding | None  # The first finding of a `fail`.
    waitingFor: str | None  # The first finding's message, when the verdict is neither `pass` nor `fail`.
    sensor: Sensor | None
    closed: bool
    counts: bool  # False for forks, experiments and cases that only play.
    known: bool  # Its findings are listed or accepted. It does not lower the status.
    fixed: bool  # A listed or accepted finding is gone. It fails the status until that is recorded.
    about: NotRequired[About]  # Results that release 0.1.0 saved lack it.
    ownCase: NotRequired[bool]  # Only this trial has the case.
    reason: NotRequired[str]  # Why the settings list the failure, or skip the case.
    skipped: NotRequired[bool]  # The settings skip the case. A driver does not play it, and it lowers no status.
    baseline: NotRequired[SinceBaseline]  # Only a case that the baseline holds has this.
    gates: NotRequired[list[str]]  # The gates at which a stream is held now.
    forkOf: NotRequired[str]
    byOperation: NotRequired[bool]  # The index counts within the divergent event's `correlationId`.
    film: NotRequired[list[Shot]]  # The steps of a `fail`, in order.
    # Only a driver's rows have these.
    healthyFilm: NotRequired[list[Shot]]  # The steps of the healthy run that a `fail` was compared with.
    screenshot: NotRequired[str]  # A JPEG, in base64.
    screenshotFile: NotRequired[str]
    pageErrors: NotRequired[list[str]]  # Only in results that release 0.1.0 saved.
    rerun: NotRequired[str]  # The command that shows this case in a browser.


class Results(TypedDict):
    version: int
    status: Verdict
    results: list[Row]
    evicted: dict[str, int]  # For each case, the trials that were forgotten without a pass.
    ranAt: NotRequired[str]  # When the last of these trials ran, in UTC and ISO 8601.
    fixtureVersion: NotRequired[str]  # The release of agui-fixture that judged them.
    app: NotRequired[str]  # The URL that a driver opened, without its credentials.
    coverage: NotRequired[list[str]]  # What was and was not tried, in plain sentences.
    shard: NotRequired[list[int]]  # Which part of a run this is, and of how many.
    idleShards: NotRequired[list[str]]  # The merged files in which nothing was played. Only `report` sets this.
