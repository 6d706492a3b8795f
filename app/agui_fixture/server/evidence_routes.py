"""Observations in, verdicts out."""

import asyncio
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import FailFast
from pydantic_core import to_json

from agui_fixture import limits
from agui_fixture.cases.base import several
from agui_fixture.errors import FixtureError
from agui_fixture.model.api import Accepted, Forgotten
from agui_fixture.model.observation import Observation
from agui_fixture.model.results import Results, Row
from agui_fixture.report import FORMATS, render
from agui_fixture.server import results as gathering
from agui_fixture.server.asgi import BodyTooLargeError, ids_named, invalid
from agui_fixture.server.routing import ERRORS, ControlRoute, Handler, Served

router = APIRouter(tags=["verdicts"], route_class=ControlRoute, responses=ERRORS)
Repeated = Annotated[list[str], Query(default_factory=list)]
_REPORT = {"model": Results, "content": {format.media_type: {} for format in FORMATS.values()}}


class _EvidenceRoute(ControlRoute):
    """Tells the service which trials a refused body names."""

    def get_route_handler(self) -> Handler:
        handler = super().get_route_handler()

        async def handle(request: Request) -> Response:
            try:
                return await handler(request)
            except BodyTooLargeError as error:
                raise _refused(request, error.start, error) from None

        return handle

    async def answer(self, handler: Handler, request: Request, content: bytes) -> Response:
        try:
            return await super().answer(handler, request, content)
        except RequestValidationError as error:
            raise _refused(request, content, invalid(error.errors())) from None
        except FixtureError as error:
            raise _refused(request, content, error) from None


def _refused(request: Request, content: bytes, error: FixtureError) -> FixtureError:
    request.app.state.service.refuse(ids_named("runId", content), "A batch of observations", error)
    return error


async def observe(
    observations: Annotated[list[Observation], FailFast(), several(Observation), Body()], service: Served
) -> Accepted:
    """Takes one observation or a list, whole or not at all. Any content type is read as JSON."""
    service.observe(observations)
    return {"accepted": len(observations)}


router.add_api_route("/observations", observe, methods=["POST"], route_class_override=_EvidenceRoute)


@router.get("/results/", include_in_schema=False)
@router.get("/results", responses={200: _REPORT, 409: {**_REPORT, "description": "`strict`: no pass."}})
async def results(
    request: Request,
    service: Served,
    trial: Repeated,
    case: Repeated,
    suite: Repeated,
    wait: Annotated[float, Query(ge=0, le=limits.WAIT_SECONDS, description="Seconds to wait for a verdict.")] = 0,
    strict: Annotated[bool, Query(description="Answer 409 unless the status is `pass`.")] = False,
    format: Literal["json", "table", "junit", "markdown", "html"] = "json",
    brief: Annotated[bool, Query(description="Leave the lists of events and UI states empty.")] = False,
) -> Response:
    """The verdicts."""
    _check_parameters(request, ("trial", "case", "suite"), ("wait", "strict", "format", "brief"))
    waiting = asyncio.ensure_future(gathering.settled(service, gathering.Query(trial, case, suite), wait))
    leaving = asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([waiting, leaving], return_when=asyncio.FIRST_COMPLETED)
    finally:
        leaving.cancel()
        left = waiting.cancel()
    if left:
        return Response(status_code=400)
    found = waiting.result()
    if brief:
        found["results"] = [_brief(row) for row in found["results"]]
    # Thousands of rows take long to write, and streams go on meanwhile.
    content = (
        await asyncio.to_thread(_written, found, format) if len(found["results"]) > 100 else _written(found, format)
    )
    return Response(
        content, 409 if strict and found["status"] != "pass" else 200, media_type=FORMATS[format].media_type
    )


@router.delete("/results/", include_in_schema=False)
@router.delete("/results")
async def forget(request: Request, service: Served, trial: Repeated) -> Forgotten:
    """Forgets these trials, or all of them."""
    _check_parameters(request, ("trial",))
    return {"forgotten": sum(map(service.store.forget, trial)) if trial else service.store.forget()}


@router.api_route("/health", methods=["HEAD"], include_in_schema=False)  # `wait-on` asks with HEAD.
@router.get("/health")
async def health() -> dict[str, str]:
    """Readiness."""
    return {"status": "ok"}


def _check_parameters(request: Request, lists: tuple[str, ...], singles: tuple[str, ...] = ()) -> None:
    """A misspelt `strict` would let CI pass, and a misspelt `trial` would forget every trial."""
    given = request.query_params
    for name in given.keys() - {*lists, *singles}:
        raise FixtureError(f"There is no parameter {name!r:.60}. There are: {', '.join([*lists, *singles])}.")
    for name in given:
        if name in singles and len(given.getlist(name)) > 1:
            raise FixtureError(f"The parameter `{name}` is given twice. Give it once.")
        if "" in given.getlist(name):
            raise FixtureError(f"The parameter `{name}` is empty. Give it a value, or leave it out.")


def _written(found: Results, format: str) -> bytes:
    if format != "json":
        return render(found, format).encode()
    # One call for all rows would hold the interpreter's lock throughout.
    rows = b",".join(map(to_json, found["results"]))
    return to_json({**found, "results": []}).replace(b'"results":[]', b'"results":[%b]' % rows, 1)


def _brief(row: Row) -> Row:
    return {**row, "expected": [], "emitted": [], "observed": [], "ui": {**row["ui"], "states": []}}
