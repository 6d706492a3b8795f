"""Makes up arguments for a tool from its schema."""

import random
from typing import Any

from agui_fixture.protocol.request import at


def made_up(tool: dict[str, Any]) -> dict[str, Any]:
    """The same tool always gets the same arguments."""
    from faker import Faker
    from jsf import JSF

    if not at(tool, "parameters", "properties"):
        return {}
    random.seed(str(tool.get("name")))
    Faker.seed(str(tool.get("name")))
    try:
        found = JSF({"type": "object", **_plain(tool["parameters"])}, allow_none_optionals=0).generate(
            use_examples=True
        )
    except Exception:  # The library raises many kinds of error for a schema that it does not support.
        return {}
    return found if isinstance(found, dict) else {}


def _plain(schema: Any) -> Any:
    """Asks for short, whole values. A reference to another document is dropped, since the library would fetch it."""
    if isinstance(schema, list):
        return [_plain(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    # The library runs the code in a `$provider`, and the schema comes from the page.
    own: dict[str, Any] = {
        key: {name: _plain(each) for name, each in value.items()}
        if key == "properties" and isinstance(value, dict)
        else _plain(value)
        for key, value in schema.items()
        if not key.startswith("$") or key == "$defs" or (key == "$ref" and str(value).startswith("#"))
    }
    kind = own.get("type")
    if kind == "string" and not own.keys() & {
        "enum",
        "const",
        "format",
        "pattern",
        "minLength",
        "maxLength",
        "contentEncoding",
    }:
        return {"$provider": "faker.catch_phrase", **own}
    if kind == "array":
        count = min(max(2, own.get("minItems", 0)), own.get("maxItems", 100))
        return {**own, "minItems": count, "maxItems": count}
    if kind in ("number", "integer") and not own.keys() & {"exclusiveMinimum", "exclusiveMaximum", "multipleOf"}:
        least = max(own.get("minimum", 2), min(2, own.get("maximum", 2)))
        return (
            {**own, "type": "integer", "minimum": least, "maximum": min(own.get("maximum", least + 90), least + 90)}
            if least == int(least)
            else own
        )
    return own
