"""Brings rows that release 0.1.0 saved up to date. They have no findings, and only their English tells them apart."""

from typing import Any

_NOT_RUN = {
    "No request for this case reached the server.": "not-played",
    "The check was interrupted": "interrupted",
    "The case needs ": "does-not-apply",
}
_CODES = {"not-run": "unreachable", "not-observed": "not-reported", "pending": "waiting"}


def migrated(row: Any) -> Any:
    """Whatever is not such a row is left for the validator to name."""
    if not isinstance(row, dict) or "findings" in row:
        return row
    diagnosis, verdict, message = row.get("diagnosis"), str(row.get("verdict")), row.get("waitingFor")
    findings = []
    if isinstance(diagnosis, dict):
        diagnosis = {"code": "unclassified", **diagnosis}
        findings.append(diagnosis)
    elif isinstance(message, str) and verdict in _CODES:
        named = (code for start, code in _NOT_RUN.items() if verdict == "not-run" and message.startswith(start))
        findings.append({"code": next(named, _CODES[verdict]), "message": message})
    # That release took a known failure as final, whether or not its trial was closed.
    closed = {"closed": True} if row.get("known") is True else {}
    return {**row, **closed, "findings": findings, "notes": [], "diagnosis": diagnosis}
