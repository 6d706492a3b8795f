"""The JSON Schema of a case file, for editors."""

from typing import Any

from agui_fixture.cases.case import Case

_NULL = {"type": "null"}
_MERGED = ("Tool", "Expect", "ExpectedUi", "Phrases", "Checkpoint")


def case_schema() -> dict[str, Any]:
    schema = Case.model_json_schema()
    # A case that extends another gives part of a tool, and removes a key with null.
    schema["$defs"]["Tool"].pop("required")
    for model in (schema, *(schema["$defs"][name] for name in _MERGED)):
        for field in model["properties"].values():
            described = {key: field.pop(key) for key in ("title", "description", "default") if key in field}
            choices = field.pop("anyOf", None) or [dict(field)]
            field.clear()
            field.update(described, anyOf=[*(choice for choice in choices if choice != _NULL), _NULL])
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
