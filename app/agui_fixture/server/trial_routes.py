"""Lists cases, and sets trials up: own cases, overrides, gates and forks."""

from itertools import count
from time import monotonic
from typing import Any, TypeVar
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ValidationError
from typing_extensions import TypedDict

from agui_fixture import limits
from agui_fixture.catalogue import check_case_id
from agui_fixture.core import replay
from agui_fixture.core.checks import needed_statuses
from agui_fixture.core.fork import Change, Comparison, fork_case
from agui_fixture.core.observation import Id
from agui_fixture.core.results import comparison
from agui_fixture.core.trace import Status
from agui_fixture.errors import conflict, not_found, over_limit
from agui_fixture.language.case import Override
from agui_fixture.language.loader import LoadedCase, load_case
from agui_fixture.language.model import Model
from agui_fixture.server.agent import PREFIX
from agui_fixture.server.asgi import invalid, read_body
from agui_fixture.server.routing import Served, documented, json_response
from agui_fixture.yamlfile import Document

router = APIRouter(tags=["trials"])
M = TypeVar("M", bound=BaseModel)


class CaseSummary(TypedDict):
    id: str
    description: str
    symptom: str
    reports: list[str]
    suites: list[str]
    valid: bool


class Cases(TypedDict):
    cases: list[CaseSummary]
    problems: list[str]  # Of case files whose last good version is being served.


class Brief(TypedDict):
    id: str
    input: str
    user: list[dict[str, str | None]]
    needs: list[str]
    tool: str | None
    probes: list[str]
    statuses: list[Status]


class Created(TypedDict):
    id: str
    url: str


class Named(TypedDict):
    id: str


class TrialSetup(Model):
    overrides: dict[str, Override] = {}
    experiment: bool = False
    """The trial is shown, and does not count towards the status."""


class ForkRequest(Model):
    caseId: Id
    id: Id | None = None
    change: Change


BODY_MODELS = (TrialSetup, ForkRequest)


def _takes(model: type[BaseModel]) -> dict[str, Any]:
    schema = {"$ref": f"#/components/schemas/{model.__name__}"}
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


async def _read(request: Request, model: type[M]) -> M:
    """Reads JSON whatever the content type says, so that a plain `curl -d` works."""
    try:
        return model.model_validate_json(await read_body(request.receive, limits.CONTROL_BODY_BYTES))
    except ValidationError as error:
        raise invalid(error) from None


def _created(request: Request, trial_id: str, case_id: str) -> Response:
    url = f"{request.base_url}trials/{quote(trial_id, safe='')}{PREFIX}/{case_id}"
    return json_response({"id": trial_id, "url": url}, 201)


def summary(loaded: LoadedCase) -> CaseSummary:
    case = loaded.case
    return {
        "id": loaded.id,
        "description": case.description,
        "symptom": case.symptom,
        "reports": case.reports,
        "suites": case.suites,
        "valid": replay.is_valid(loaded),
    }


@router.get("/cases", responses=documented(Cases))
async def cases(service: Served) -> Response:
    """The cases on offer."""
    catalogue = service.catalogue
    return json_response(
        {"cases": [summary(catalogue.get(id)) for id in catalogue.ids], "problems": catalogue.problems}
    )


@router.get("/trials/{trial:text}/cases/{case}", responses=documented(Brief))
async def brief(trial: str, case: str, service: Served) -> Response:
    """What a driver and an observer need to know about a case."""
    source = service.case(trial, case).case
    return json_response(
        {
            "id": case,
            "input": source.input,
            "user": source.user,
            "needs": source.needs,
            "tool": source.tool and source.tool.name,
            "probes": source.expect.probes,
            "statuses": needed_statuses(source.expect),
        }
    )


@router.put(
    "/trials/{trial:text}/cases/{case}",
    status_code=201,
    responses=documented(Created, 201),
    openapi_extra={"requestBody": {"required": True, "content": {"application/json": {"schema": {"type": "object"}}}}},
)
async def put_case(trial: str, case: str, request: Request, service: Served) -> Response:
    """Gives one trial a case of its own, as YAML or JSON."""
    check_case_id(case)
    body = await read_body(request.receive, limits.CONTROL_BODY_BYTES)
    loaded = load_case(case, Document(case, body), lambda base: service.case(trial, base))
    held = service.trial(trial)
    if case in held.plays:
        raise conflict("This trial has begun the case. Use a new trial id, or DELETE /results?trial= first.")
    held.prepare().cases[case] = loaded
    service.store.grow(held, 20 * len(body) + 2 * loaded.script().size, monotonic())
    return _created(request, trial, case)


@router.post("/trials/{trial:text}/gates/{gate}", responses=documented(Named))
async def release(trial: str, gate: str, service: Served) -> Response:
    """Releases a gate, now or before a stream reaches it."""
    check_case_id(gate)
    released = service.trial(trial).prepare().released
    if len(released) >= limits.GATES_PER_TRIAL:
        raise over_limit(f"A trial has {limits.GATES_PER_TRIAL} gates at most.")
    released.add(gate)
    service.changed(trial)
    return json_response({"id": gate})


@router.post(
    "/trials/{trial:text}/fork", status_code=201, responses=documented(Created, 201), openapi_extra=_takes(ForkRequest)
)
async def fork(trial: str, request: Request, service: Served) -> Response:
    """Makes a new trial of one case, with exactly one condition changed."""
    asked, trials = await _read(request, ForkRequest), service.store.trials
    loaded = service.case(trial, asked.caseId)
    original = trials.get(trial)
    if not (original and loaded.id in original.plays and original.plays[loaded.id].runs):
        raise not_found("Trial", f"The trial {trial!r:.220} has not played {loaded.id}. Play it, then fork it.")
    forked, origin = fork_case(trial, loaded, asked.change)
    id = asked.id or next(id for number in count(1) if (id := f"{trial[:150]}-fork-{number}") not in trials)
    if id in trials:
        raise conflict(f"The trial id {id!r} is in use. Choose another, or leave `id` out.")
    original.prepare().forks[id] = loaded.id
    held = service.trial(id)
    setup = held.prepare()
    setup.cases[loaded.id], setup.origin, setup.experiment = forked, origin, True
    service.store.grow(held, 2 * forked.script().size + len(origin.input or ""), monotonic())
    return _created(request, id, loaded.id)


@router.get("/trials/{trial:text}/comparison", responses=documented(Comparison))
async def compare(trial: str, service: Served) -> Response:
    """Where a fork left its original."""
    held = service.store.trials.get(trial)
    if not (held and held.setup and held.setup.origin):
        raise not_found("Fork", f"The trial {trial!r:.220} is not a fork. Make one with POST /trials/<id>/fork.")
    found = comparison(service.store, held, monotonic())
    if found is None:
        raise conflict("Play the fork first. Its original must still be held, too.")
    return json_response(found)


@router.put("/trials/{trial:text}", responses=documented(Named), openapi_extra=_takes(TrialSetup))
async def set_up(trial: str, request: Request, service: Served) -> Response:
    """Sets a trial up before it is played."""
    asked, known = await _read(request, TrialSetup), service.store.trials.get(trial)
    if known and (known.plays or (known.setup and known.setup.origin)):
        raise conflict("This trial has begun. Use a new trial id, or DELETE /results?trial= first.")
    if asked.overrides:
        service.catalogue.check_tool_names(asked.overrides, known.setup.cases.values() if known and known.setup else ())
    held = service.trial(trial)
    setup = held.prepare()
    setup.overrides, setup.experiment = asked.overrides, asked.experiment
    service.store.grow(held, 20 * len(asked.model_dump_json()), monotonic())
    return json_response({"id": trial})
