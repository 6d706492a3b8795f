"""The replies of the control routes, other than results."""

from typing import Any, Literal

from typing_extensions import TypedDict

from agui_fixture.model.findings import At
from agui_fixture.model.results import DivergenceAt, Index, UiState
from agui_fixture.model.trace import Status


class ErrorReply(TypedDict):
    error: str
    message: str


class CaseSummary(TypedDict):
    id: str
    description: str
    symptom: str
    reports: list[str]
    suites: list[str]
    valid: bool


class Cases(TypedDict):
    cases: list[CaseSummary]
    problems: list[str]  # Of case files that cannot be read now.


class Brief(TypedDict):
    id: str
    input: str
    user: list[dict[str, Any]]
    needs: list[str]
    tool: str | None
    probes: list[str]
    statuses: list[Status]
    ui: dict[str, Any]  # The selectors in the server's settings.
    source: dict[str, Any]  # The case as a file would hold it, with `extends` and overrides applied.


class ForkSummary(TypedDict):
    name: str
    family: str
    title: str
    turn: int
    subject: str | None  # The tool or the state key that it is about.


class Forks(TypedDict):
    forks: list[ForkSummary]


class RequestRule(TypedDict, total=False):
    """A request fits if it fits every part. All but `method` are patterns, which Python and JavaScript read alike."""

    method: str
    url: str  # Without the query.
    body: str
    fields: dict[str, str]  # The body is a JSON object that has each of these.


class AttachReply(TypedDict):
    script: str
    agentUrls: list[str]
    agentRequests: list[RequestRule]  # A runner stops these if they get past the script,
    infoRequests: list[RequestRule]  # unless they also fit one of these.
    targets: list[str]  # What a runner reads after each step, and reports as `elements`.


class Created(TypedDict):
    id: str
    url: str


class Named(TypedDict):
    id: str


class Accepted(TypedDict):
    accepted: int


class Forgotten(TypedDict):
    forgotten: int


StepAction = Literal["hold", "next", "run-on", "fail", "drop"]


class StepHold(TypedDict):
    id: int
    caseId: str
    at: At
    event: str  # JSON text. It is empty for the end of a stream, and for a user's action.
    canFail: bool  # False when a driver waits, and no stream.


class Stepping(TypedDict):
    trial: str
    on: bool
    held: list[StepHold]  # The oldest comes first.
    failed: list[str]  # The cases in which a person has failed a run.


class Sides(TypedDict):
    original: list[UiState]
    fork: list[UiState]


class Comparison(TypedDict):
    caseId: str
    original: str
    fork: str | None
    changed: dict[str, Any]
    source: Literal["observed", "emitted"]
    firstDivergentIndex: Index
    divergence: DivergenceAt | None  # The original is `expected`, and the fork is `observed`.
    ui: Sides
