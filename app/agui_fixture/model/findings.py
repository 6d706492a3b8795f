"""Why a row is not a pass."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from agui_fixture.model.codes import Code, Law, NotObserved, NotRun, Unmet

Layer = Literal["adapter", "ui-update", "active-attempt", "approval-gate", "request"]


class At(TypedDict):
    """An AG-UI event. A broken connection, an HTTP error and a user's action have a `type` of their own."""

    turn: int
    index: int
    type: str


class Finding(TypedDict):
    code: Code
    message: str
    layer: NotRequired[Layer]  # A finding that blames the app has `layer` and `at`.
    at: NotRequired[At]
    about: NotRequired[str]  # Findings with the same code and subject are one bug, whatever brought it out.


def fault(code: Law | Unmet, layer: Layer, message: str, at: At, about: str | None = None) -> Finding:
    finding: Finding = {"code": code, "layer": layer, "message": message, "at": at}
    return {**finding, "about": about} if about else finding


def gap(message: str, code: NotRun | NotObserved = "not-reported") -> Finding:
    return {"code": code, "message": message}
