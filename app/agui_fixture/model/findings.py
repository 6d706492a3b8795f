"""Why a row is not a pass."""

from typing import Literal, NotRequired, get_args

from typing_extensions import TypedDict

Layer = Literal["adapter", "ui-update", "active-attempt", "approval-gate", "request"]

# Each list has the worst code first. docs/verdicts.md says what they mean.
Law = Literal[
    "crash",
    "ungated",
    "repeated",
    "false-success",
    "lost-input",
    "stuck",
    "silent",
    "stale",
    "differs",
    "junk",
    "bad-history",
]
Unmet = Literal[
    "no-control",
    "wrong-trace",
    "wrong-status",
    "wrong-retry",
    "wrong-text",
    "wrong-element",
    "wrong-call",
    "console-error",
    "page-error",
    "wrong-request",
    "extra-request",
    "missing-request",
    "unfinished-stream",
    "wrong-executions",
]
# These explain a verdict that is neither `pass` nor `fail`.
NotRun = Literal["missing-case", "interrupted", "unreachable", "does-not-apply", "not-played"]
NotObserved = Literal["refused", "not-driven", "not-reported", "waiting"]
# A failure in results that release 0.1.0 saved is `unclassified`, and has no `at`.
Code = Literal[Law, Unmet, "unclassified", NotRun, NotObserved]
WORST_CODE_FIRST: tuple[Code, ...] = get_args(Code)


class At(TypedDict):
    """An AG-UI event. A broken connection, an HTTP error and a user's action have a `type` of their own."""

    turn: int
    index: int
    type: str


class Finding(TypedDict):
    code: Code
    message: str
    layer: NotRequired[Layer]  # Every finding of a `fail`, other than `refused`, has `layer` and `at`.
    at: NotRequired[At]
    about: NotRequired[str]  # Findings with the same code and subject are one bug, whatever brought it out.


Bug = tuple[Code, str]


def bug_of(finding: Finding) -> Bug:
    return finding["code"], finding.get("about", finding["message"])


def fault(code: Law | Unmet, layer: Layer, message: str, at: At, about: str | None = None) -> Finding:
    finding: Finding = {"code": code, "layer": layer, "message": message, "at": at}
    return {**finding, "about": about} if about else finding


def gap(message: str, code: NotRun | NotObserved = "not-reported") -> Finding:
    return {"code": code, "message": message}
