"""The shape of one event, as the AG-UI SDK describes it and as `@ag-ui/client` enforces it."""

import re
from functools import cache
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from agui_fixture.errors import suggest
from agui_fixture.protocol.events import Event, RuleError, quoted, type_of

Schema = dict[str, Any]
Path = tuple[str | int, ...]

# Older producers send these as null, so the client reads them as absent. Any other optional null is fatal.
_TOLERATED_NULL = re.compile(
    r"""\w+\.(rawEvent|subagentRunId)
    | RUN_STARTED\.(parentRunId|input|input\.(state|forwardedProps|tools\.parameters|resume\.payload))
    | RUN_FINISHED\.(result|outcome|outcome\.pendingToolCallIds)
    | RUN_FINISHED\.usage\.(provider|reasoningTokens|cachedInputTokens|cacheWriteInputTokens)
    | RUN_ERROR\.usage | SUBAGENT_FINISHED\.result | TOOL_CALL_(START|CHUNK)\.parentMessageId | TOOL_CALL_RESULT\.role
    """,
    re.VERBOSE,
)
_KINDS = {"string": str, "boolean": bool, "array": list, "object": dict}
_WORDS = {"string": "text", "boolean": "true or false", "array": "a list", "object": "an object"}
# This stands for a member of a union that is newer than the client, which leaves it out.
_UNKNOWN = object()


@cache
def _adapter() -> TypeAdapter[BaseModel]:
    # Importing the SDK takes a tenth of a second, and the built-in cases are served without it.
    from ag_ui import core

    return TypeAdapter(core.Event)


@cache
def _document() -> Schema:
    return _adapter().json_schema()


def event_types() -> dict[str, str]:
    types: dict[str, str] = _document()["discriminator"]["mapping"]
    return types


def schema_problem(event: Event) -> str | None:
    """Why a case's author did not mean this event. It objects to an unknown field too, which clients strip."""
    if type_of(event) not in event_types():
        return f"unknown event type {event.get('type')!r}. {suggest(str(event.get('type')), event_types())}"
    try:
        model = _adapter().validate_python(event, by_alias=True, by_name=False)
    except ValidationError as error:
        detail = error.errors()[0]
        return f"{event['type']}: {'.'.join(map(str, detail['loc'][1:]))}: {detail['msg']}."
    for name, value in event.items():
        if name in (model.model_extra or ()):
            names = [field.alias or key for key, field in type(model).model_fields.items()]
            return f"{event['type']} has no field {name!r}. {suggest(name, names)}"
        if value is None and name not in ("snapshot", "value", "event"):
            return f"{event['type']}: {name} is null, and should be left out."
    return None


def enforced(event: Event) -> Event | None:
    """The event without what the client strips, or None if its type is unknown. An intact event is not copied."""
    kept = _kept(event, _document(), (event["type"],))
    return None if kept is _UNKNOWN else event if kept == event else kept


def _kept(value: Any, schema: Schema, path: Path) -> Any:
    if "$ref" in schema:
        return _kept(value, _document()["$defs"][schema["$ref"].rpartition("/")[2]], path)
    if "anyOf" in schema:
        options = [option for option in schema["anyOf"] if option.get("type") != "null"]
        fitting = [option for option in options if isinstance(value, _KINDS.get(option.get("type"), object))]
        return _kept(value, (fitting or options)[0], path)
    if "discriminator" in schema:
        tag, members = schema["discriminator"]["propertyName"], schema["discriminator"]["mapping"]
        _check(value, {"type": "object"}, path)
        if tag not in value:
            raise _wrong((*path, tag), "is required")
        _check(value[tag], {"type": "string"}, (*path, tag))
        return _kept(value, {"$ref": members[value[tag]]}, path) if value[tag] in members else _UNKNOWN
    _check(value, schema, path)
    if "items" in schema:
        items = [_kept(item, schema["items"], (*path, index)) for index, item in enumerate(value)]
        return [item for item in items if item is not _UNKNOWN]
    return _kept_fields(value, schema, path) if "properties" in schema else value


def _kept_fields(value: Event, schema: Schema, path: Path) -> Any:
    kept, problems = {}, []
    for name, field in schema["properties"].items():
        # The SDK fills a constant in, and the client does not.
        required = name in schema.get("required", ()) or "const" in field
        try:
            if name not in value or (value[name] is None and _tolerates_null(value, (*path, name))):
                if required:
                    raise _wrong((*path, name), "is required")
            elif value[name] is None and not required:
                raise _wrong((*path, name), "should be left out, and not null")
            elif (item := _kept(value[name], field, (*path, name))) is not _UNKNOWN:
                kept[name] = item
            elif required:
                return _UNKNOWN  # The client leaves the whole object out before it looks at the other fields.
        except RuleError as problem:
            problems.append(problem)
    if problems:
        raise problems[0]
    return value if "op" in kept else kept  # JSON Patch lets an operation have more fields.


def _tolerates_null(owner: Event, path: Path) -> bool:
    names = ".".join(key for key in path if isinstance(key, str))
    if names.endswith("messages.content.metadata"):
        return bool(owner["type"] != "text")
    return bool(_TOLERATED_NULL.fullmatch(names))


def _check(value: Any, schema: Schema, path: Path) -> None:
    kind = schema.get("type", "")
    if (allowed := [schema["const"]] if "const" in schema else schema.get("enum")) and value not in allowed:
        raise _wrong(path, f"is {quoted(value)}, and should be {'one of ' * (len(allowed) > 1)}{', '.join(allowed)}")
    if kind == "integer":
        if not (type(value) in (int, float) and schema["minimum"] <= value <= schema["maximum"] and value % 1 == 0):
            raise _wrong(path, f"should be a whole number from {schema['minimum']} to {schema['maximum']}")
    elif not isinstance(value, _KINDS.get(kind, object)):
        raise _wrong(path, f"should be {_WORDS[kind]}")
    if "pattern" in schema and not re.fullmatch(schema["pattern"], value):
        raise _wrong(path, "should be a JSON Pointer, such as /items/0")
    if schema.get("minItems") and not value:
        raise _wrong(path, "should not be empty")


def _wrong(path: Path, rule: str) -> RuleError:
    return RuleError(f"`{'.'.join(map(str, path[1:]))}` {rule}.")
