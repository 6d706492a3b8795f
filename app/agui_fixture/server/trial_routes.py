"""Lists cases, and sets trials up: own cases, overrides, gates and forks."""

import re
from itertools import count
from time import monotonic
from urllib.parse import quote

from fastapi import APIRouter, Request
from pydantic import ConfigDict, Field

from agui_fixture import limits
from agui_fixture.cases import forks
from agui_fixture.cases.base import NAME, Model
from agui_fixture.cases.case import Override
from agui_fixture.cases.catalogue import check_case_id
from agui_fixture.cases.loader import load_case
from agui_fixture.cases.yamlfile import Document
from agui_fixture.engine import replay
from agui_fixture.engine.journal import Configured, Forked, Given, Origin, Released, Run
from agui_fixture.engine.screen_checks import needed_statuses
from agui_fixture.errors import FixtureError, conflict, not_found, over_limit
from agui_fixture.model.api import Brief, Cases, CaseSummary, Comparison, Created, Forks, Named
from agui_fixture.model.observation import Id
from agui_fixture.protocol.channel import Transport
from agui_fixture.protocol.copilotkit import Info
from agui_fixture.server.agent import PREFIX
from agui_fixture.server.results import comparison
from agui_fixture.server.routing import ERRORS, ControlRoute, Served, base_url

router = APIRouter(tags=["trials"], route_class=ControlRoute, responses=ERRORS)
_CASE_FILE = {"requestBody": {"required": True, "content": {"application/json": {"schema": {"type": "object"}}}}}


class _Body(Model):
    model_config = ConfigDict(defer_build=False)  # FastAPI warns about a body whose model is not built.


class TrialSetup(_Body):
    overrides: dict[str, Override] = {}
    experiment: bool = Field(False, description="The trial is shown, and does not count towards the status.")
    info: Info | None = Field(None, description="The `/info` of the app's own runtime, whose features are kept.")
    transport: Transport | None = Field(None, description="The default is the server's, or else the `mode` of `info`.")


class ForkRequest(_Body):
    caseId: Id
    id: Id | None = None
    change: forks.Change


def _created(request: Request, trial_id: str, case_id: str) -> Created:
    return {"id": trial_id, "url": f"{base_url(request)}/trials/{quote(trial_id, safe='')}{PREFIX}/{case_id}"}


@router.get("/cases")
async def cases(service: Served) -> Cases:
    """The cases on offer."""
    catalogue = service.catalogue

    def summary(id: str) -> CaseSummary:
        loaded = catalogue.get(id)
        return {
            "id": id,
            "description": loaded.case.description,
            "symptom": loaded.case.symptom,
            "reports": loaded.case.reports,
            "suites": catalogue.suites(id),
            "valid": replay.is_valid(loaded),
        }

    return {"cases": [summary(id) for id in catalogue.ids], "problems": catalogue.problems}


@router.get("/trials/{trial:text}/cases/{case}")
async def brief(trial: str, case: str, service: Served) -> Brief:
    """What a driver and an observer need to know about a case."""
    source = service.case(trial, case).case
    return {
        "id": case,
        "input": source.input,
        "user": [{"action": step.action, "value": step.value} for step in source.user],
        "needs": [*source.needs],
        "tool": source.tool.name if source.tool else None,
        "probes": source.expect.probes,
        "statuses": needed_statuses(source.expect),
        "ui": service.options.ui.model_dump(exclude_none=True),
        "source": source.to_document(),
    }


@router.get("/trials/{trial:text}/cases/{case}/forks")
async def named_forks(trial: str, case: str, service: Served) -> Forks:
    """The forks that `change.fork` can name, most telling first."""
    return {"forks": forks.summaries(service.case(trial, case).case)}


@router.put("/trials/{trial:text}/cases/{case}", status_code=201, openapi_extra=_CASE_FILE)
async def put_case(trial: str, case: str, request: Request, service: Served) -> Created:
    """Gives one trial a case of its own, as YAML or JSON."""
    check_case_id(case)
    body = await request.body()
    loaded = load_case(case, Document(case, body), lambda base: service.case(trial, base))
    held = service.trial(trial)
    if case in held.plays:
        raise conflict("This trial has begun the case. Use a new trial id, or DELETE /results?trial= first.")
    held.setup.add(Given(loaded))
    service.store.grow(held, 20 * len(body) + 8 * loaded.script().size)
    return _created(request, trial, case)


@router.post("/trials/{trial:text}/gates/{gate}")
async def release(trial: str, gate: str, service: Served) -> Named:
    """Releases a gate, now or before a stream reaches it."""
    if not re.fullmatch(NAME, gate):
        raise FixtureError(f"{gate!r:.120} cannot be a gate's name. Use up to 100 letters, digits, `-`, `_` and `.`.")
    setup = service.trial(trial).setup
    if Released(gate) not in setup.of(Released):
        if len(setup.of(Released)) >= limits.GATES_PER_TRIAL:
            raise over_limit(f"A trial has {limits.GATES_PER_TRIAL} gates at most.")
        setup.add(Released(gate))
        service.changed(trial)
    return {"id": gate}


@router.post("/trials/{trial:text}/fork", status_code=201)
async def fork(trial: str, asked: ForkRequest, request: Request, service: Served) -> Created:
    """Makes a new trial of one case, with exactly one condition changed."""
    trials, loaded = service.store.trials, service.case(trial, asked.caseId)
    original = trials.get(trial)
    if not (original and loaded.id in original.plays and original.plays[loaded.id].of(Run)):
        raise not_found("Trial", f"The trial {trial!r:.220} has not played {loaded.id}. Play it, then fork it.")
    forked = loaded.changed(forks.fork(loaded.case, asked.change))
    id = asked.id or next(id for number in count(1) if (id := f"{trial[:150]}-fork-{number}") not in trials)
    if id in trials:
        raise conflict(f"The trial id {id!r} is in use. Choose another, or leave `id` out.")
    original.setup.add(Forked(id, loaded.id))
    held = service.trial(id)
    held.setup.add(Given(forked))
    held.setup.add(service.configured(trial)._replace(overrides={}, experiment=False))
    held.setup.add(Origin(trial, loaded.id, asked.change.condition, asked.change.input))
    service.store.grow(held, 8 * forked.script().size + len(asked.change.input or ""))
    return _created(request, id, loaded.id)


@router.get("/trials/{trial:text}/comparison")
async def compare(trial: str, service: Served) -> Comparison:
    """Where a fork left its original."""
    held = service.store.trials.get(trial)
    if not (held and held.origin):
        raise not_found("Fork", f"The trial {trial!r:.220} is not a fork. Make one with POST /trials/<id>/fork.")
    found = comparison(service.store, held, monotonic())
    if found is None:
        raise conflict("Play the fork first. Its original must still be held, too.")
    return found


@router.put("/trials/{trial:text}")
async def set_up(trial: str, asked: TrialSetup, service: Served) -> Named:
    """Sets a trial up before it is played."""
    known = service.store.trials.get(trial)
    if known and (known.plays or known.origin):
        raise conflict("This trial has begun. Use a new trial id, or DELETE /results?trial= first.")
    if asked.overrides:
        service.catalogue.check_tool_names(asked.overrides, known.cases.values() if known else ())
    held = service.trial(trial)
    held.setup.add(Configured(asked.overrides, asked.experiment, asked.info, asked.transport))
    service.store.grow(held, 20 * len(asked.model_dump_json()))
    return {"id": trial}
