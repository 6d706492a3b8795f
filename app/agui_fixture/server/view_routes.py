"""What the dashboard and the playground ask the server for. These routes are no part of the public API."""

from collections import Counter
from time import monotonic
from typing import Annotated

from fastapi import APIRouter, Query

from agui_fixture.engine.journal import Forked, Run
from agui_fixture.engine.stand_in import play_like
from agui_fixture.errors import conflict, not_found
from agui_fixture.model.api import Named
from agui_fixture.model.results import Row
from agui_fixture.report import wording
from agui_fixture.server import results, views
from agui_fixture.server.routing import ControlRoute, Served
from agui_fixture.server.service import Service
from agui_fixture.server.store import StoredTrial

PAGE_SIZE = 50

router = APIRouter(prefix="/views", route_class=ControlRoute, include_in_schema=False)


@router.get("/table")
async def table(
    service: Served,
    opened: Annotated[list[str], Query(alias="open", default_factory=list)],
    trial: str = "",
    q: str = "",
    verdict: str = "",
    page: int = 1,
) -> views.TableView:
    """One page of rows, worst first and then newest first. An open row stays, wherever new trials have pushed it."""
    found = await results.settled(service, results.Query())
    rows, text = wording.worst_first({**found, "results": found["results"][::-1]}), q.strip().lower()
    searched = [
        row for row in rows if trial in ("", row["runId"]) and text in f"{row['caseId']} {row['runId'] or ''}".lower()
    ]
    matching = [row for row in searched if verdict in ("", wording.label(row))]
    page = max(1, min(page, (len(matching) + PAGE_SIZE - 1) // PAGE_SIZE))
    open_keys = set(opened)
    shown = open_keys | set(map(views.key_of, matching[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]))
    lines = [
        views.line(row, _detail(service, row) if key in open_keys else None)
        for row in rows
        if (key := views.key_of(row)) in shown
    ]
    return {
        "status": found["status"],
        "notes": wording.status_notes(found),
        "trials": len({row["runId"] for row in rows} - {None}),
        "counts": Counter(map(wording.label, searched)),
        "total": len(matching),
        "page": page,
        "pageSize": PAGE_SIZE,
        "columns": list(wording.COLUMNS),
        "lines": lines,
    }


@router.get("/evidence")
async def evidence(service: Served, trial: str, case: str) -> views.EvidenceView:
    found = await results.settled(service, results.Query([trial], [case]))
    return views.evidence(found["results"][0])


@router.post("/play")
async def play_fork(service: Served, fork: str) -> Named:
    """Plays a fork with the requests that its original took."""
    held = service.store.trials.get(fork)
    origin = held and held.origin
    original = origin and service.store.trials.get(origin.trial_id)
    if not (held and origin and original and origin.case_id in original.plays):
        raise not_found("Fork", "The fork or its original was cleared. Make a new fork.")
    play = held.play(service.case(fork, origin.case_id))
    if play.of(Run):
        raise conflict("This fork has been played. Make a new one.")
    play_like(original.plays[origin.case_id], play, service.pace > 0, monotonic())
    service.changed(fork)
    service.store.grow(held, 100 * len(play.entries))
    return {"id": fork}


def _detail(service: Service, row: Row) -> views.DetailView:
    store, case_id = service.store, row["caseId"]
    trial = store.trials.get(row["runId"] or "")
    play = trial and trial.plays.get(case_id)
    loaded = play.loaded if play else service.catalogue.get(case_id) if case_id in service.catalogue else None
    made = [store.trials.get(id) for id, of in (trial.setup.of(Forked) if trial else ()) if of == case_id]
    fork = next((held for held in reversed(made) if held and held.origin), None)
    has_result = any(event["kind"] in ("tool_completed", "tool_failed") for event in row["emitted"])

    def compared(held: StoredTrial) -> views.ComparisonView | None:
        return views.comparison(results.comparison(store, held, monotonic()))

    return {
        "about": loaded.case.description if loaded else "",
        "evidence": views.evidence(row),
        "gates": row.get("gates", []),
        "played": bool(play and play.of(Run)),
        "runsTool": has_result or bool(loaded and loaded.case.tool and loaded.case.tool.responses),
        "comparison": compared(trial) if trial else None,
        "latestFork": {"id": fork.id, "comparison": compared(fork)} if fork else None,
    }
