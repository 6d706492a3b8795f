"""The codes of findings. They need no dependency, so that `agui-fixture results` starts quickly."""

from typing import TYPE_CHECKING, Literal, get_args

if TYPE_CHECKING:
    from agui_fixture.model.findings import Finding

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
NotRun = Literal["missing-case", "interrupted", "unreachable", "by-hand", "does-not-apply", "not-played"]
NotObserved = Literal["refused", "not-driven", "not-reported", "waiting"]
# A failure in results that release 0.1.0 saved is `unclassified`, and has no `at`.
Code = Literal[Law, Unmet, "unclassified", NotRun, NotObserved]
WORST_CODE_FIRST: tuple[Code, ...] = get_args(Code)
Bug = tuple[Code, str]


def bug_of(finding: "Finding") -> Bug:
    return finding["code"], finding.get("about", finding["message"])
