"""Which transport a case's fault can exist on."""

from agui_fixture.cases.case import Branch, Case
from agui_fixture.cases.responses import steps_of
from agui_fixture.protocol.channel import REFUSALS, Fault


def misfit(case: Case, on_channel: bool) -> str | None:
    """Why the case does not apply on this transport."""
    if not on_channel:
        needed = "The case needs CopilotKit's Intelligence channel, and this run is on SSE. See --transport."
        return needed if any(step.socket for step in steps_of(case)) else None
    branches = [branch for turn in case.turns for branch in turn.branches or [turn]]
    wires = filter(None, [case.wire, *(branch.wire for branch in branches)])
    has_bytes = any(step.action in ("raw", "comment") or step.drop is not None for step in steps_of(case))
    if has_bytes or any(wire.split or wire.newline == "crlf" for wire in wires):
        return "The case is about the bytes of an SSE stream, and this run is on the Intelligence channel."
    if any(map(_has_second_run, branches)):
        return "The case sends a second run in one stream, and a client leaves the channel when the first has ended."
    return None


def _has_second_run(branch: Branch) -> bool:
    return any(step.action == "start" for step in branch.steps[1:])


def refusal_of(branch: Branch) -> Fault | None:
    return next((step.socket for step in branch.steps[:1] if step.socket in REFUSALS), None)
