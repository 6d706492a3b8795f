"""Turns the first divergence into a finding that names the layer to look at."""

from agui_fixture.engine.evidence import Evidence
from agui_fixture.engine.timeline import Timeline
from agui_fixture.model.codes import Law, Unmet
from agui_fixture.model.findings import Finding, fault
from agui_fixture.model.trace import Divergence, Fact

_OF_TOOLS = ("tool_started", "tool_completed", "tool_failed")


def diagnose(
    divergence: Divergence, expected: list[Fact], evidence: Evidence, timeline: Timeline, others: list[Finding]
) -> Finding:
    """`others` are the findings of the other checks, one of which may explain the divergence better."""
    _, wanted, seen = divergence
    sent, before = [emitted.fact for emitted in timeline.emitted], evidence.observed[: divergence.position]
    by_layer = {finding["layer"]: finding for finding in reversed(others)}
    by_code = {finding["code"]: finding for finding in reversed(others)}
    current = wanted or (expected[-1] if expected else None)
    # The event that carried the last fact on which both lists agree.
    agreed = next(filter(None, map(timeline.of_fact, reversed(before))), timeline.end(1))
    rendered = bool(seen and seen.kind == "ui_rendered")

    if seen and current and current.kind == "approval_required":
        if seen.kind in _OF_TOOLS and seen not in sent:
            return fault("ungated", "approval-gate", f"The app reported {seen} before anyone approved.", agreed)
        if "approval-gate" in by_layer:
            return by_layer["approval-gate"]
    if seen and current and seen.attempt < current.attempt:
        message = f"{seen} was taken as current, though a later attempt was the active one."
        late = [emitted.at for emitted in timeline.emitted if emitted.late]
        return fault("stale", "active-attempt", message, late[0] if late else agreed)
    if rendered and not wanted and "active-attempt" in by_layer:
        return by_layer["active-attempt"]
    if (
        seen
        and not rendered
        and before.count(seen) >= sent.count(seen)
        and (not wanted or wanted.kind == "ui_rendered")
    ):
        message = f"The trace has {seen} more often than the server sent it."
        return fault("wrong-trace", "adapter", message, timeline.of_fact(seen) or agreed)
    if wanted and wanted.kind == "ui_rendered":
        cause = next((fact for fact in reversed(before) if fact.kind != "ui_rendered"), "The run")
        shown = f"shows `{evidence.ui['status']}`" if evidence.ui and not seen else "never showed the outcome"
        code: Law | Unmet = "stuck" if "stuck" in by_code else "silent" if "silent" in by_code else "wrong-status"
        return fault(code, "ui-update", f"{cause} was delivered, but the UI {shown}.", timeline.end(agreed["turn"]))
    if wanted and sent.count(wanted) <= before.count(wanted):
        message = f"The requests that came never led to {wanted}."
        return by_layer.get("request", fault("missing-request", "request", message, timeline.end()))
    if rendered and (not wanted or evidence.sensor != "app" or wanted in evidence.observed):
        place = f"before {wanted} arrived" if wanted else "that the case does not expect"
        return by_code.get(
            "false-success", fault("wrong-status", "ui-update", f"The UI showed an outcome {place}.", agreed)
        )
    if wanted:
        instead = f"has {seen} there" if seen else "ends before it"
        message = f"The server sent {wanted}, but the {evidence.sensor or 'app'}'s trace {instead}."
        return fault("wrong-trace", "adapter", message, timeline.of_fact(wanted) or agreed)
    message = f"A request that the case does not expect led to {seen}."
    return by_layer.get("request", fault("extra-request", "request", message, agreed))


def without_echoes(findings: list[Finding]) -> list[Finding]:
    """One bug trips several checks. A finding is left out when an earlier one accounts for it."""
    kept: list[Finding] = []
    for finding in findings:
        codes = {earlier["code"] for earlier in kept}
        repeats = finding["code"] in codes and (finding["code"] not in _EACH_ITS_OWN or finding in kept)
        if not repeats and codes.isdisjoint(_EXPLAINED_BY.get(finding["code"], ())):
            kept.append(finding)
    return kept


_EACH_ITS_OWN = ("differs", "wrong-text", "wrong-element", "wrong-call")
_EXPLAINED_BY = {
    "stuck": ("crash", "wrong-trace"),
    "silent": ("crash", "wrong-trace"),
    "wrong-status": ("crash", "wrong-trace", "stale", "ungated", "stuck", "silent", "false-success"),
    "wrong-retry": ("crash", "stuck", "silent", "wrong-trace"),
    "wrong-element": ("crash", "no-control"),
    "wrong-call": ("crash", "no-control"),
    "console-error": ("crash",),
    "no-control": ("crash", "stuck", "ungated"),
    "unfinished-stream": ("crash", "no-control", "stuck"),
    "false-success": ("ungated",),
    "wrong-request": ("ungated",),
    "wrong-text": ("crash", "silent", "differs", "ungated", "stuck", "wrong-request", "missing-request", "no-control"),
    "page-error": ("crash",),
    "extra-request": ("ungated", "repeated"),
    "missing-request": ("crash", "stuck", "ungated", "no-control", "wrong-request"),
    "wrong-executions": ("crash", "ungated", "no-control", "wrong-request", "missing-request"),
}
