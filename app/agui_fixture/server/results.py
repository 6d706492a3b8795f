"""Gathers the rows that a query asks for."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from time import monotonic

from agui_fixture.cases.case import Case
from agui_fixture.cases.catalogue import DEFAULT_SUITE
from agui_fixture.cases.loader import LoadedCase
from agui_fixture.engine.comparison import compare
from agui_fixture.engine.journal import Forked, Gap, Play, Run, TrialJournal
from agui_fixture.engine.judge import judge
from agui_fixture.model.api import Comparison
from agui_fixture.model.findings import gap
from agui_fixture.model.results import FORMAT_VERSION, Results, Row
from agui_fixture.model.status import decides, status_of
from agui_fixture.report.stamp import stamped
from agui_fixture.server.service import Service
from agui_fixture.server.store import Store, StoredTrial

# Judging pauses this often, so that open streams keep their pace.
SLICE_SECONDS = 0.004
# An unfiltered poll reads every trial, so it looks again no more often than this.
POLL_SECONDS = 0.05


@dataclass
class Query:
    trials: Sequence[str] = ()
    cases: Sequence[str] = ()
    suites: Sequence[str] = ()


async def settled(service: Service, query: Query, wait: float = 0) -> Results:
    """The results, once the status is `pass` or `fail`, every row is closed, or the time is up."""
    deadline = monotonic() + wait
    with service.waiter(query.trials[0] if len(query.trials) == 1 else None) as waiter:
        while True:
            await _judge_in_slices(service, query)
            results, closes_at = gather(service, query)
            deciding = [row for row in results["results"] if decides(row)] or results["results"]
            decided = results["status"] in ("pass", "fail") or all(row["closed"] for row in deciding)
            if decided or monotonic() >= deadline or service.closing:
                return results
            await waiter.sleep(min(deadline, closes_at or deadline))
            if len(query.trials) != 1:
                await asyncio.sleep(POLL_SECONDS)


async def _judge_in_slices(service: Service, query: Query) -> None:
    began = monotonic()
    for trial, play in list(_plays(service, query)):
        service.store.judged(trial, play, now := monotonic())
        if now - began > SLICE_SECONDS:
            await asyncio.sleep(0)
            began = monotonic()


def _plays(service: Service, query: Query) -> Iterator[tuple[StoredTrial, Play]]:
    held = service.store.trials
    only = set(_required(service, query)) if query.cases or query.suites else None
    for trial in filter(None, map(held.get, dict.fromkeys(query.trials))) if query.trials else held.values():
        yield from ((trial, play) for id, play in trial.plays.items() if (only is None or id in only) and play.has_row)


def _required(service: Service, query: Query) -> list[str]:
    """The cases that must have been played. A file that was never read may hold a member of any suite."""
    catalogue = service.catalogue
    cases, suites = (query.cases, query.suites) if query.cases or query.suites else service.required
    suites = suites if cases or suites else [DEFAULT_SUITE]
    unread = [id for id in catalogue.missing if id not in catalogue] if suites else []
    return list(dict.fromkeys([*cases, *catalogue.select(suites=suites), *unread]))


def gather(service: Service, query: Query) -> tuple[Results, float | None]:
    """The results, and the next time at which a row closes by itself."""
    store, now, required = service.store, monotonic(), _required(service, query)
    store.follow_baseline()
    store.expire(now)
    judged = [(trial, store.judged(trial, play, now)) for trial, play in _plays(service, query)]
    rows = [_with_replay(store, trial, found.row, now) for trial, found in judged]
    for trial_id in dict.fromkeys(query.trials) or [""]:
        own = [row for row in rows if row["runId"] == trial_id] if trial_id else rows
        shown, counted = {row["caseId"] for row in own}, {row["caseId"] for row in own if row["counts"]}
        for id in required:
            if cause := service.catalogue.missing.get(id):
                rows.append(_unplayed(trial_id, LoadedCase(id, Case(), {}), f"The case cannot be read. {cause}"))
                continue
            loaded = service.case(trial_id, id)
            if id not in (shown if trial_id or loaded.case.plays_only else counted):
                rows.append(service.exemptions.marked(_unplayed(trial_id, loaded), loaded))
    narrowed = bool(query.cases or query.suites)
    evicted = {id: count for id, count in store.evicted(query.trials).items() if id in required or not narrowed}
    status = status_of(rows, evicted)
    closes_at = min((found.closes_at for _, found in judged if found.closes_at), default=None)
    results: Results = {"version": FORMAT_VERSION, "status": status, "results": rows, "evicted": evicted}
    return stamped(results, max((trial.ran_at for trial, _ in judged), default=None)), closes_at


def _unplayed(trial_id: str, loaded: LoadedCase, missing: str | None = None) -> Row:
    play = TrialJournal(trial_id).play(loaded)
    if missing:
        play.add(Gap(gap(missing, "missing-case")))
    return judge(play, 0)[0]


def comparison(store: Store, fork: StoredTrial, now: float) -> Comparison | None:
    """None until both the fork and its original have been played."""
    origin = fork.origin
    original = origin and store.trials.get(origin.trial_id)
    if not origin or not original:
        return None
    plays = [trial.plays.get(origin.case_id) for trial in (original, fork)]
    if not (plays[0] and plays[0].of(Run) and plays[1] and plays[1].of(Run)):
        return None
    return compare(origin, store.judged(original, plays[0], now).row, store.judged(fork, plays[1], now).row)


def _with_replay(store: Store, trial: TrialJournal, row: Row, now: float) -> Row:
    """The `replay` column shows the latest fork that was played."""
    for fork_id, case_id in reversed(trial.setup.of(Forked)):
        fork = store.trials.get(fork_id) if case_id == row["caseId"] else None
        if fork and (compared := comparison(store, fork, now)) and compared["original"] == trial.id:
            return {**row, "replay": compared["firstDivergentIndex"]}
    return row
