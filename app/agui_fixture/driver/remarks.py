"""Adds to a row what only the driver knows: a step that was not done, a request that was stopped, a selector."""

import re
from collections.abc import Iterable, Sequence

from agui_fixture.driver.user import StepError
from agui_fixture.driver.watch import Look
from agui_fixture.model.results import Row, Verdict

_QUOTED = re.compile(r"[{\[].*|\"[^\"]*\"?")


def withhold(row: Row, verdict: Verdict, why: str) -> None:
    row.update({"verdict": verdict, "waitingFor": why, "diagnosis": None, "divergence": None, "closed": True})
    row["firstDivergentIndex"] = "not-run" if verdict == "not-run" else "not-observed"
    row["ui"]["verdict"] = verdict


def _had_no_request(row: Row) -> bool:
    return row["verdict"] == "not-run" and (row["waitingFor"] or "").startswith("No request")


def note_step(row: Row, step: StepError) -> None:
    """A case whose step was not done never passes."""
    if diagnosis := row["diagnosis"]:
        if step.layer and diagnosis["layer"] == "request":  # The request is missing because of the step.
            row["diagnosis"] = {"code": "no-control", "layer": step.layer, "message": f"{step} {diagnosis['message']}"}
        elif step.layer:
            diagnosis["message"] += f" {step}"
    elif row["verdict"] == "not-run":
        if _had_no_request(row):  # Otherwise the app lacks what the case needs, and the row says so.
            row["waitingFor"] = str(step)
    elif step.layer:
        row.update(
            {
                "verdict": "fail",
                "waitingFor": None,
                "diagnosis": {"code": "no-control", "layer": step.layer, "message": str(step)},
            }
        )
    else:
        withhold(row, "not-observed", str(step))


def note_traffic(row: Row, look: Look, runs: Sequence[str], messages: Sequence[str], acted: bool) -> None:
    """`runs` and `messages` are the requests that the guard stopped during the case."""
    if runs or look["dropped"]:
        how = f"{runs[0]} came from a worker, or by neither fetch nor XHR" if runs else "A run went over a WebSocket"
        withhold(row, "not-run", f"{how}, so it could not be sent to the fixture. It was stopped.")
    elif acted and _had_no_request(row):
        if messages:
            cause = f"It sent the message by {messages[0]}, which is not AG-UI. That request was stopped."
        elif look["refused"] == 404:
            cause = "It asked for an agent that the fixture does not list. Name it with --agent."
        elif look["refused"]:
            cause = f"The fixture refused its request with {look['refused']}. Check `check.agent_urls`."
        elif look["runs"]:
            cause = "Its request failed in the browser. On a running server, allow the app's origin."
        else:
            cause = "If Enter does not send, set `ui.actions.send`. If the text went to the wrong box, set `ui.input`."
        row["waitingFor"] = f"The app made no run that the fixture could play. {cause}"


def note_selectors(row: Row, look: Look, statuses: Sequence[str]) -> None:
    """Names the selector behind a failure, or the setting that would make a case observable."""
    expected, shown = row["ui"]["expected"], row["ui"]["observed"]
    wanted = expected.get("status", [])
    wanted = [wanted] if isinstance(wanted, str) else wanted
    if diagnosis := row["diagnosis"]:
        if not shown or diagnosis["layer"] not in ("ui-update", "approval-gate"):
            return
        showing = [shown["status"], *shown.get("also", ())]
        if wanted and shown["status"] not in wanted:
            absent = [status for status in wanted if status not in showing and "idle" not in wanted]
            for status in filter(look["status"].__contains__, [*absent, shown["status"]]):
                found = "matches" if status in showing else "matches nothing visible"
                diagnosis["message"] += f" `ui.status.{status}` (`{look['status'][status]}`) {found}."
        elif expected.get("retry") and shown.get("retry") is False and "retry" in look["actions"]:
            diagnosis["message"] += f" `ui.actions.retry` (`{look['actions']['retry']}`) matches nothing usable."
    elif row["verdict"] == "not-observed" and "Set `" not in (why := row["waitingFor"] or ""):
        needed = dict.fromkeys([*statuses, *(status for status in wanted if f"`{status}`" in why)])
        missing = [_setting(status, look) for status in needed if status not in look["status"]]
        missing += ["`ui.actions.retry`"] if "retry" in expected and "retry" not in (shown or {}) else []
        if missing:
            row["waitingFor"] = f"{why} Set {', '.join(missing)}."


def _setting(status: str, look: Look) -> str:
    return "`ui.actions.approve`" if look["profile"] and status == "awaiting_approval" else f"`ui.status.{status}`"


def without_payloads(errors: Iterable[str], typed: Iterable[str]) -> list[str]:
    """An error's message may quote a prompt or a payload."""
    cleaned = []
    for error in errors:
        for text in typed:
            error = error.replace(text, "…")
        cleaned.append(_QUOTED.sub("…", error)[:200])
    return list(dict.fromkeys(cleaned))
