"""Names the layer to look at, from the first divergence."""

from agui_fixture.core.evidence import Evidence
from agui_fixture.core.journal import Finding, Play
from agui_fixture.core.trace import Divergence, Fact


def diagnose(play: Play, evidence: Evidence, expected: list[Fact], at: Divergence, others: list[Finding]) -> Finding:
    """`others` are the findings of the other checks, one of which may explain the divergence better."""
    wanted, seen = at.expected, at.observed
    sent = [emitted.fact for emitted in play.emitted]
    by_layer = {finding.layer: finding for finding in reversed(others)}
    unanswered = bool(expected) and expected[-1].kind == "approval_required"

    if seen and (unanswered if wanted is None else wanted.kind == "approval_required"):
        if seen.kind in ("tool_started", "tool_completed", "tool_failed") and seen not in sent:
            return Finding("approval-gate", f"The app reported {seen} before anyone approved.")
        if "approval-gate" in by_layer:
            return by_layer["approval-gate"]
    if seen and seen.attempt < (wanted or expected[-1] if expected else seen).attempt:
        return Finding("active-attempt", f"{seen} was taken as current, though a later attempt was the active one.")
    if seen and seen.kind == "ui_rendered" and not wanted and "active-attempt" in by_layer:
        return by_layer["active-attempt"]

    surplus = seen and seen.kind != "ui_rendered" and evidence.observed[: at.position].count(seen) >= sent.count(seen)
    if surplus and (wanted is None or wanted.kind == "ui_rendered"):
        return Finding("adapter", f"The trace has {seen} more often than the server sent it.")
    if wanted and wanted.kind == "ui_rendered":
        cause = next(
            (fact for fact in reversed(expected[: expected.index(wanted)]) if fact.kind != "ui_rendered"), None
        )
        shown = f"shows `{evidence.ui['status']}`" if evidence.ui and not seen else "never showed the outcome"
        return Finding("ui-update", f"{cause or 'The run'} was delivered, but the UI {shown}.")
    if wanted and sent.count(wanted) <= evidence.observed[: at.position].count(wanted):
        return by_layer.get("request", Finding("request", f"The requests that came never led to {wanted}."))
    if seen and seen.kind == "ui_rendered" and (not wanted or evidence.sensor != "app" or wanted in evidence.observed):
        place = f"before {wanted} arrived" if wanted else "that the case does not expect"
        return Finding("ui-update", f"The UI showed an outcome {place}.")
    if wanted:
        instead = f"has {seen} there" if seen else "ends before it"
        return Finding("adapter", f"The server sent {wanted}, but the {evidence.sensor or 'app'}'s trace {instead}.")
    return by_layer.get("request", Finding("request", f"A request that the case does not expect led to {seen}."))


def with_suspects(finding: Finding, evidence: Evidence) -> Finding:
    """Delivery to the client or the wire does not clear the app's adapter."""
    if finding.layer != "ui-update" or evidence.sensor not in ("client", "wire"):
        return finding
    suspect = f"Events were seen at the {evidence.sensor}, so the app's adapter is a suspect too."
    return Finding(finding.layer, f"{finding.message} {suspect}")
