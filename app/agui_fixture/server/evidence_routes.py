"""Observations in, verdicts out."""

import asyncio
import json
import re
from functools import cache
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import FailFast, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from agui_fixture import limits
from agui_fixture.core.document import Results, Row
from agui_fixture.core.observation import Observation
from agui_fixture.errors import FixtureError
from agui_fixture.server.asgi import BodyTooLargeError, invalid, read_body
from agui_fixture.server.routing import Served, documented, json_response

router = APIRouter(tags=["verdicts"])

_TRIAL_ID = re.compile(rb'"runId"\s*:\s*("(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4}){1,400}")')
_OBSERVATION = {"$ref": "#/components/schemas/Observation"}
_BODY = {"application/json": {"schema": {"anyOf": [_OBSERVATION, {"type": "array", "items": _OBSERVATION}]}}}


class Accepted(TypedDict):
    accepted: int


class Forgotten(TypedDict):
    forgotten: int


@cache
def _list_parser() -> TypeAdapter[list[Observation]]:
    return TypeAdapter(Annotated[list[Observation], FailFast()])


@router.post(
    "/observations",
    responses=documented(Accepted),
    openapi_extra={"requestBody": {"required": True, "content": _BODY}},
)
async def observe(request: Request, service: Served) -> Response:
    """Takes one observation or a list, whole or not at all. Any content type is read as JSON."""
    try:
        body = await read_body(request.receive, limits.CONTROL_BODY_BYTES)
    except BodyTooLargeError as error:
        service.refuse_evidence(
            [json.loads(id.decode(errors="replace")) for id in dict.fromkeys(_TRIAL_ID.findall(error.start))]
        )
        raise
    try:
        is_list = body.lstrip().startswith(b"[")
        observations = _list_parser().validate_json(body) if is_list else [Observation.model_validate_json(body)]
    except ValidationError as error:
        raise invalid(error) from None
    service.observe(observations)
    return json_response({"accepted": len(observations)})


@router.get("/results", responses={**documented(Results), 409: {"model": Results, "description": "`strict`: no pass."}})
async def results(
    request: Request,
    service: Served,
    trial: str | None = None,
    case: Annotated[list[str], Query()] = [],  # noqa: B006
    suite: Annotated[list[str], Query()] = [],  # noqa: B006
    wait: Annotated[float, Query(ge=0, le=limits.WAIT_SECONDS, description="Seconds to wait for a verdict.")] = 0,
    strict: Annotated[bool, Query(description="Answer 409 unless the status is `pass`.")] = False,
    format: Literal["json", "table", "junit", "markdown", "html"] = "json",
    brief: Annotated[bool, Query(description="Leave the lists of events and UI states empty.")] = False,
) -> Response:
    """The verdicts."""
    _refuse_unknown(request, "trial", "case", "suite", "wait", "strict", "format", "brief")
    query = service.query(trial, case, suite)
    if wait:
        waiting = asyncio.ensure_future(service.settled_results(query, wait))
        leaving = asyncio.ensure_future(_disconnect(request))
        try:
            await asyncio.wait([waiting, leaving], return_when=asyncio.FIRST_COMPLETED)
        finally:
            waiting.cancel()
            leaving.cancel()
    found = service.results(query)
    if brief:
        found["results"] = [_brief(row) for row in found["results"]]
    status = 409 if strict and found["status"] != "pass" else 200
    if format == "json":
        return json_response(found, status)
    from agui_fixture.report import FORMATS, render

    return Response(render(found, format), status, media_type=FORMATS[format].media_type)


@router.delete("/results", responses=documented(Forgotten))
async def forget(request: Request, service: Served, trial: str | None = None) -> Response:
    """Forgets one trial, or all of them."""
    _refuse_unknown(request, "trial")
    return json_response({"forgotten": service.store.forget(trial)})


def _refuse_unknown(request: Request, *known: str) -> None:
    """A misspelt `strict` would let CI pass, and a misspelt `trial` would forget every trial."""
    for name in request.query_params.keys() - known:
        raise FixtureError(f"There is no parameter {name!r:.60}. There are: {', '.join(known)}.")


async def _disconnect(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


def _brief(row: Row) -> Row:
    return {**row, "expected": [], "emitted": [], "observed": [], "ui": {**row["ui"], "states": []}}
