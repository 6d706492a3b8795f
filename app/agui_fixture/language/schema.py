"""The JSON Schema of a case file, for editors."""

import ast
import inspect
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from agui_fixture.language import case, expect, steps
from agui_fixture.language.model import Model

_NULL = {"type": "null"}


def case_schema() -> dict[str, Any]:
    schema = case.Case.model_json_schema()
    models = {**vars(steps), **vars(expect), **vars(case)}
    for name, definition in {**schema["$defs"], "Case": schema}.items():
        for key, description in _docstrings(models[name]):
            if key in definition["properties"]:
                definition["properties"][key]["description"] = description
    # A case that extends another gives part of a tool, and removes a key with null.
    schema["$defs"]["Tool"].pop("required")
    for model in (schema, *(schema["$defs"][name] for name in ("Tool", "Expect", "Ui", "Phrases", "Checkpoint"))):
        for field in model["properties"].values():
            described = {key: field.pop(key) for key in ("title", "description", "default") if key in field}
            choices = field.pop("anyOf", None) or [dict(field)]
            field.clear()
            field.update(described, anyOf=[*(choice for choice in choices if choice != _NULL), _NULL])
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _docstrings(model: type[Model]) -> Iterator[tuple[str, str]]:
    """The docstring under each field. pydantic can read them too, but does so at every start, for 45 ms."""
    for base in reversed(model.__mro__[: model.__mro__.index(Model)]):
        [definition] = ast.parse(inspect.getsource(base)).body
        for pair in pairwise(ast.iter_child_nodes(definition)):
            match pair:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                    yield model.model_fields[name].alias or name, text
