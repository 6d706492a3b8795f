"""A frontend made of HTTP calls, for tests that need exact control of what is reported."""

import json
from urllib.parse import quote

FAILURE = ["request_received", "tool_started", "tool_failed", "ui_rendered"]
SUCCESS = ["request_received", "tool_started", "tool_completed", "ui_rendered"]
DONE = {"done": True}


def event(kind, attempt=1, **more):
    return {"attempt": attempt, "correlationId": "profile-update", "kind": kind, **more}


def ui(status, **more):
    return {"ui": {"status": status, **more}}


def events(kinds, attempt=1, **more):
    return [event(kind, attempt, **more) for kind in kinds]


LATE = event("tool_failed", stale=True)
TURNS = {"tool-failure": 1, "retry-after-failure": 2, "approval-required": 1}
CORRECT = {
    "tool-failure": [*events(FAILURE), ui("error", retry=True)],
    "retry-after-failure": [*events(FAILURE), *events(SUCCESS, 2), ui("completed", attempt=2), LATE],
    "approval-required": [*events(["request_received", "approval_required"]), ui("awaiting_approval")],
}


def frames(text):
    return [json.loads(line[6:]) for line in text.split("\n") if line.startswith("data: ")]


class Frontend:
    def __init__(self, http, trial, case="tool-failure"):
        self.http, self.trial, self.case = http, trial, case
        self.trial_path = f"/trials/{quote(trial, safe='')}"
        self.path = f"{self.trial_path}/agent-ui-debug-fixture/{case}"

    def run(self, **body):
        reply = self.http.post(self.path, json=body)
        assert reply.status_code == 200, reply.text
        return frames(reply.text)

    def report(self, *observations):
        body = [{"runId": self.trial, "caseId": self.case, **each} for each in observations]
        return self.http.post("/observations", json=body)

    def play(self, *observations):
        """Plays every turn, then reports these observations, or else the correct ones."""
        for _ in range(TURNS[self.case]):
            self.run()
        assert self.report(*(observations or [*CORRECT[self.case], DONE])).status_code == 200
        return self

    def results(self, **query):
        return self.http.get("/results", params={"trial": self.trial, "case": self.case, **query}).json()

    def row(self, **query):
        (row,) = self.results(**query)["results"]
        return row
