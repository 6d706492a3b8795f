"""Plays tool-failure as a frontend would, without a browser."""

import httpx

CASE = "tool-failure"
GOOD = ("request_received", "tool_started", "tool_failed", "ui_rendered")
DROPS_FAILURE = ("request_received", "tool_started", "ui_rendered")
HOSTILE = "<img src=x onerror=alert(1)>]]>&\"'|`` [a](b)\x00\x1b[31m\n\u202e\uffff é"


def play(trial, kinds=GOOD):
    httpx.post(trial.url(CASE), trust_env=False).raise_for_status()
    ids = {"runId": trial.id, "caseId": CASE}
    events = [{**ids, "attempt": 1, "correlationId": "profile-update", "kind": kind} for kind in kinds]
    shown = {**ids, "ui": {"status": "error", "retry": True}}
    trial.client.observe(*events[:-1], shown, events[-1], {**ids, "done": True})
    return trial
