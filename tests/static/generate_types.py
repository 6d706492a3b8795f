"""Writes the TypeScript types of the server's replies, from their models. `make types` runs it."""

import json
import subprocess
from pathlib import Path

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema
from typing_extensions import is_typeddict

from agui_fixture.model import api, results
from agui_fixture.server import views

ROOT = Path(__file__).parents[2]
TARGET = ROOT / "app/agui_fixture/static/shared/replies.d.ts"
BANNER = "// The server's replies. `make types` writes this file from the Python models."


class Untitled(GenerateJsonSchema):
    """The generator would make a named type of every field that has a title."""

    def field_title_should_be_set(self, schema):
        return False


def generate():
    models = {model for module in (api, results, views) for model in vars(module).values() if is_typeddict(model)}
    adapters = [(model, "serialization", TypeAdapter(model)) for model in models]
    _, schema = TypeAdapter.json_schemas(adapters, schema_generator=Untitled)
    schema |= {"title": "Reply", "anyOf": [{"$ref": f"#/$defs/{name}"} for name in sorted(schema["$defs"])]}
    command = ["npx", "--yes", "--prefer-offline", "json-schema-to-typescript", "--no-additionalProperties"]
    return subprocess.run(
        [*command, f"--bannerComment={BANNER}"],
        input=json.dumps(schema),
        cwd=ROOT / "tests/frontends",
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout


if __name__ == "__main__":
    TARGET.write_text(generate())
