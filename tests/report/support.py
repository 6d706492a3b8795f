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


def finding(row, code, message):
    """A finding at the last step of the row's film."""
    return {"code": code, "layer": "ui-update", "message": message, "at": row["film"][-1]["at"]}


def driven(row, case, found, pictures=None):
    """The row as `check` gives it. `pictures` are of the step before, the wrong one, the end and the healthy run."""
    row = {**row, "caseId": case, "findings": [found], "rerun": f"agui-fixture check URL --case {case} --headed"}
    if not pictures:
        return row
    before, wrong, last, healthy = pictures
    *early, second_last, end = row["film"]
    film = [*early, {**second_last, "picture": before}, {**end, "picture": wrong}]
    return {**row, "film": film, "screenshot": last, "healthyFilm": [*early, second_last, {**end, "picture": healthy}]}
