"""Gathers the rows that a query asks for."""

from collections.abc import Sequence
from dataclasses import dataclass

from agui_fixture.core.document import FORMAT_VERSION, Results, Row
from agui_fixture.core.fork import Comparison, compare
from agui_fixture.core.journal import Play, Trial
from agui_fixture.core.status import status_of
from agui_fixture.core.store import Store
from agui_fixture.core.verdict import judge
from agui_fixture.language.loader import LoadedCase


@dataclass
class Query:
    trial: str | None
    asked: Sequence[LoadedCase]  # These get a `not-run` row when nobody played them.
    narrowed: bool  # Other cases are left out.


def gather(store: Store, query: Query, now: float) -> tuple[Results, float | None]:
    """The results, and the next time at which a row closes by itself."""
    store.expire(now)
    asked = {loaded.id: loaded for loaded in query.asked}
    trials = store.trials.values() if query.trial is None else filter(None, [store.trials.get(query.trial)])
    rows: list[Row] = []
    deadlines = []
    for trial in trials:
        for case_id, play in trial.plays.items():
            if (query.narrowed and case_id not in asked) or not play.has_row:
                continue
            row, closes_at = store.row(trial, play, now)
            rows.append(_with_replay(store, trial, row, now) if trial.setup and trial.setup.forks else row)
            if closes_at is not None:
                deadlines.append(closes_at)
    played = {row["caseId"] for row in rows if row["counts"] or query.trial or _only_plays(asked.get(row["caseId"]))}
    for case_id, loaded in asked.items():
        if case_id not in played:
            rows.append({**judge(Play(query.trial or "", loaded), now)[0], "runId": query.trial})
            for event in rows[-1]["expected"]:
                event["runId"] = query.trial
    evicted = {id: count for id, count in store.evicted(query.trial).items() if id in asked or not query.narrowed}
    results: Results = {
        "version": FORMAT_VERSION,
        "status": status_of(rows, evicted),
        "results": rows,
        "evicted": evicted,
    }
    return results, min(deadlines, default=None)


def is_settled(results: Results) -> bool:
    """Whether `wait` may return."""
    rows = results["results"]
    deciding = [row for row in rows if row["counts"]] or rows
    return results["status"] in ("pass", "fail") or all(row["closed"] for row in deciding)


def comparison(store: Store, fork: Trial, now: float) -> Comparison | None:
    """None until both the fork and its original have been played."""
    origin = fork.setup.origin if fork.setup else None
    original = origin and store.trials.get(origin.trial_id)
    if not origin or not original:
        return None
    plays = [trial.plays.get(origin.case_id) for trial in (original, fork)]
    if not (plays[0] and plays[0].runs and plays[1] and plays[1].runs):
        return None
    return compare(origin, store.row(original, plays[0], now)[0], store.row(fork, plays[1], now)[0])


def _only_plays(loaded: LoadedCase | None) -> bool:
    return loaded is not None and loaded.case.plays_only


def _with_replay(store: Store, trial: Trial, row: Row, now: float) -> Row:
    """The `replay` column shows the latest fork that was played."""
    for fork_id, case_id in reversed(trial.prepare().forks.items()):
        fork = store.trials.get(fork_id) if case_id == row["caseId"] else None
        if fork and (compared := comparison(store, fork, now)) and compared["original"] == trial.id:
            return {**row, "replay": compared["firstDivergentIndex"]}
    return row
