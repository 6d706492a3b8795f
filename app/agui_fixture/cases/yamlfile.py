"""Reads YAML 1.2 into a model, and reports each problem with its file and line."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError
from yamlcore import CCoreLoader

from agui_fixture import limits
from agui_fixture.errors import FixtureError, nearest, over_limit, suggest

Place = tuple[str | int, ...]
M = TypeVar("M", bound=BaseModel)
_PAIR_OR_BACKSLASH = re.compile(rb"(\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\\\", re.IGNORECASE)


class Problem(NamedTuple):
    place: Place
    message: str


class InvalidFileError(FixtureError):
    """One line for each problem."""

    def __init__(self, lines: Iterable[str]) -> None:
        super().__init__("\n".join(dict.fromkeys(lines)), title="Invalid file")


class _Loader(CCoreLoader):  # type: ignore[misc]
    # yamlcore stops at the first duplicate key. `Document._scan` reports them all.
    construct_mapping = yaml.constructor.BaseConstructor.construct_mapping


@dataclass
class _Collection:
    anchor: str | None
    first_node: int
    keys: set[str] | None
    children: int = 0


def _with_whole_characters(source: bytes) -> bytes:
    """JSON may escape an emoji as two halves, which libyaml refuses."""
    if not source.startswith(b"{"):
        return source
    return _PAIR_OR_BACKSLASH.sub(
        lambda match: json.loads(b'"%b"' % match[1]).encode() if match[1] else match[0], source
    )


class Document:
    """A parsed file that can say on which line a value stands."""

    def __init__(self, name: str, source: bytes) -> None:
        if len(source) > limits.FILE_BYTES:
            raise over_limit(f"{name}: larger than {limits.FILE_BYTES // limits.MB} MB. Split it.")
        self.name = name
        self._source = source = _with_whole_characters(source)
        try:
            self.duplicates = list(self._scan())
            data = yaml.load(source, _Loader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            cause = ", ".join(filter(None, [error.context, error.problem]))
            remedy = "Indent with plain spaces, not tabs, and quote text that holds `: ` or starts with a symbol."
            raise InvalidFileError([f"{name}:{line}: not valid YAML: {cause}. {remedy}"]) from None
        except (yaml.YAMLError, ValueError, KeyError) as error:
            cause = str(error).partition("\n")[0]
            raise InvalidFileError([f"{name}: not valid YAML in UTF-8: {cause}"]) from None
        if not isinstance(data, dict | None):
            raise InvalidFileError([f"{name}:1: expected lines of `key: value`, found a {type(data).__name__}"])
        self.data: dict[str, Any] = data or {}

    @classmethod
    def read(cls, path: Path) -> "Document":
        try:
            with path.open("rb") as file:
                return cls(str(path), file.read(limits.FILE_BYTES + 1))
        except OSError as error:
            raise FixtureError(f"{path}: cannot be read: {error.strerror}") from None

    def validate(self, model: type[M], data: dict[str, Any] | None = None) -> M:
        """The model made from this document, or from `data` that was derived from it."""
        try:
            value = model.model_validate(self.data if data is None else data)
        except ValidationError as error:
            raise self.error(problems_of(model, error)) from None
        if self.duplicates:
            raise self.error([])
        return value

    def error(self, problems: Iterable[Problem]) -> InvalidFileError:
        found = self.duplicates + [self._locate(problem) for problem in problems]
        return InvalidFileError(f"{self.name}:{line}: {message}" for line, message in sorted(found))

    @cached_property
    def _root(self) -> yaml.Node | None:
        root: yaml.Node | None = yaml.compose(self._source, _Loader)
        return root

    def _locate(self, problem: Problem) -> tuple[int, str]:
        """Shorthands add keys to a place that the file does not have; those are passed over, and not named."""
        node, line, keys = self._root, 0, list[str]()
        for part in problem.place:
            if isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
                node = node.value[part]
                line = node.start_mark.line
            elif isinstance(node, yaml.MappingNode):
                for key, value in node.value:
                    if key.value == part:
                        node, line = value, key.start_mark.line
                        keys.append(key.value)
        # A key that the file inherits or lacks has no line, so its name is all that there is to go by.
        keys = keys or [part for part in problem.place[:1] if isinstance(part, str)]
        return line + 1, f"{'.'.join(keys[-2:])}: {problem.message}" if keys else problem.message

    def _scan(self) -> Iterator[tuple[int, str]]:
        """Yields duplicate keys, and refuses deep nesting and alias bombs before anything is built."""
        stack: list[_Collection] = []
        sizes: dict[str | None, int] = {}
        nodes = aliased = 0
        for event in yaml.parse(self._source, _Loader):
            if isinstance(event, yaml.CollectionEndEvent):
                closed = stack.pop()
                sizes[closed.anchor] = nodes - closed.first_node
            if not isinstance(event, yaml.NodeEvent):
                continue
            line = event.start_mark.line + 1 if event.start_mark else 1
            if stack:
                parent = stack[-1]
                if parent.keys is not None and parent.children % 2 == 0 and isinstance(event, yaml.ScalarEvent):
                    if event.value in parent.keys:
                        yield line, f"duplicate key {event.value!r}. Keep one."
                    parent.keys.add(event.value)
                parent.children += 1
            if isinstance(event, yaml.AliasEvent):
                size = sizes.get(event.anchor, 0)
                nodes, aliased = nodes + size, aliased + size
                if aliased > limits.ALIAS_NODES or any(open.anchor == event.anchor for open in stack):
                    raise over_limit(f"{self.name}:{line}: aliases expand to over {limits.ALIAS_NODES} values.")
            elif isinstance(event, yaml.ScalarEvent):
                sizes[event.anchor] = 1 + len(event.value) // 256  # A long text weighs as much as many values.
                nodes += sizes[event.anchor]
            else:
                stack.append(
                    _Collection(event.anchor, nodes, set() if isinstance(event, yaml.MappingStartEvent) else None)
                )
                nodes += 1
                if len(stack) > limits.FILE_DEPTH:
                    raise over_limit(f"{self.name}:{line}: nested over {limits.FILE_DEPTH} levels deep.")


def problems_of(model: type[BaseModel], error: ValidationError) -> Iterator[Problem]:
    for detail in error.errors():
        place, found = detail["loc"], detail["input"]
        if detail["type"] == "extra_forbidden":
            yield Problem(place, f"unknown key {place[-1]!r}. {_remedy(model, place)}")
        elif detail["type"] == "value_error":
            yield Problem(place, detail["msg"].removeprefix("Value error, "))
        elif detail["type"] == "missing":
            yield Problem(place, f"the key `{place[-1]}` is required")
        else:
            expected = "should be a mapping" if detail["type"] == "model_type" else detail["msg"].removeprefix("Input ")
            yield Problem(place, f"{expected}, found {found!r:.60}")


def _remedy(model: type[BaseModel], place: Place) -> str:
    """A key that is spelt rightly is most often indented wrongly, by one level."""
    key, models = str(place[-1]), _models_along(model, place[:-1])
    here = _inner_models(models[-1])
    if not nearest(key, here):
        for name, inner in here.items():
            if inner and key in _inner_models(inner):
                return f"It belongs under `{name}`."
        if models[:-1] and key in _inner_models(models[-2]):
            return "It belongs one level further out."
    return suggest(key, list(here))


def _models_along(model: type[BaseModel], place: Place) -> list[type[BaseModel]]:
    models = [model]
    for part in place:
        models += filter(None, [_inner_models(models[-1]).get(str(part))])
    return models


def _inner_models(model: type[BaseModel]) -> dict[str, type[BaseModel] | None]:
    """Each key, with the model of its value if it has one."""
    return {field.alias or name: _model_in(field.annotation) for name, field in model.model_fields.items()}


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
