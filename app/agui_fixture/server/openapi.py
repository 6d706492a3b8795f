"""Adds to the OpenAPI document what FastAPI cannot see: bodies read by hand, and the plain ASGI agent endpoint."""

from typing import Any

from pydantic import TypeAdapter

from agui_fixture.core.observation import Observation
from agui_fixture.core.request import RunInput
from agui_fixture.server.agent import PREFIX
from agui_fixture.server.trial_routes import BODY_MODELS

_REFERENCE = "#/components/schemas/{model}"


def completed(document: dict[str, Any]) -> dict[str, Any]:
    schemas = document["components"]["schemas"]
    for model in (Observation, RunInput, *BODY_MODELS):
        schema = TypeAdapter(model).json_schema(ref_template=_REFERENCE)
        schemas.update({**schema.pop("$defs", {}), model.__name__: schema})
    for base, names in ((PREFIX, ["case"]), (f"/trials/{{trial}}{PREFIX}", ["trial", "case"])):
        document["paths"][f"{base}/{{case}}"] = _agent_routes(names)
    results = document["paths"]["/results"]["get"]["responses"]
    for status in ("200", "409"):
        results[status]["content"].update({type: {} for type in ("text/*", "application/xml")})
    return document


def _agent_routes(names: list[str]) -> dict[str, Any]:
    def json_of(model: str) -> dict[str, Any]:
        return {"application/json": {"schema": {"$ref": _REFERENCE.format(model=model)}}}

    common = {
        "tags": ["agent"],
        "parameters": [{"name": name, "in": "path", "required": True, "schema": {"type": "string"}} for name in names],
        "responses": {
            "200": {"description": "AG-UI events.", "content": {"text/event-stream": {}}},
            "4XX": {"description": "The message says what to do.", "content": json_of("Error")},
        },
    }
    return {
        "get": {"summary": "Preview", "description": "Streams the case's main path. Records nothing.", **common},
        "post": {
            "summary": "Play the next turn",
            "description": "Takes a RunAgentInput, an empty body, or CopilotKit's single-route envelope. "
            "CopilotKit's REST routes are below this URL.",
            "requestBody": {"content": json_of("RunInput")},
            **common,
        },
    }
