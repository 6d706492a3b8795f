"""`agui-fixture schema`."""

import json
from argparse import ArgumentParser, Namespace

_NULL = {"type": "null"}


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "Editors use it to complete and check case files."


def run(args: Namespace) -> int:
    from agui_fixture.language.case import Case

    schema = Case.model_json_schema()
    # A case that extends another gives part of a tool, and removes a key with null.
    schema["$defs"]["Tool"].pop("required")
    for model in (schema, *(schema["$defs"][name] for name in ("Tool", "Expect", "Ui", "Phrases", "Checkpoint"))):
        for field in model["properties"].values():
            described = {key: field.pop(key) for key in ("title", "description", "default") if key in field}
            choices = field.pop("anyOf", None) or [dict(field)]
            field.clear()
            field.update(described, anyOf=[*(choice for choice in choices if choice != _NULL), _NULL])
    print(json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}, indent=1))
    return 0
