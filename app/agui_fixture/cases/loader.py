"""From a YAML document to a case that is ready to play."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from agui_fixture.cases.case import Case, Override
from agui_fixture.cases.compiler import CompileError, compile_case
from agui_fixture.cases.overrides import Overrider, tool_names
from agui_fixture.cases.responses import runs_tool, with_own_responses
from agui_fixture.cases.script import Script
from agui_fixture.cases.transports import misfit
from agui_fixture.cases.yamlfile import Document, InvalidFileError, Problem
from agui_fixture.errors import FixtureError

_NOT_INHERITED = ("extends", "suites", "reports", "valid")
_UNUSED = (
    "`tool.responses` is never sent. Add an `execute` step. "
    "To replace the results that the case spells out, give `tool` their call's `name`, and no `args`."
)


@dataclass(eq=False)
class LoadedCase:
    id: str
    case: Case
    data: dict[str, Any]  # The document with `extends` applied, for cases that extend this one.
    _scripts: dict[bool, Script] = field(default_factory=dict)
    _overrides: dict[str, Override] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # What is legal in the file, and unlikely to be meant.

    def script(self, paced: bool = True) -> Script:
        if paced not in self._scripts:
            self._scripts[paced] = compile_case(self.id, self.case, paced=paced)
        return self._scripts[paced]

    @cached_property
    def misfits(self) -> tuple[str | None, str | None]:
        """Why the case does not apply on SSE, and on the channel. Every run asks."""
        return misfit(self.case, False), misfit(self.case, True)

    def changed(self, case: Case) -> "LoadedCase":
        """The same id with other content, as for a fork or an override."""
        try:
            return LoadedCase(self.id, case, self.data, {True: compile_case(self.id, case)})
        except CompileError as error:
            raise InvalidFileError(f"{self.id}: {problem.message}" for problem in error.problems) from None

    def overridden(self, overrides: dict[str, Override]) -> "LoadedCase":
        """Overrides go by the name that a tool has in the file, whatever an earlier override made of it."""
        if not overrides or overrides.keys().isdisjoint(self.tool_names):
            return self
        merged = self._overrides | {name: _over(self._overrides.get(name), each) for name, each in overrides.items()}
        changed = self.changed(Case.model_validate(Overrider(merged).rewrite(self.data)))
        changed._overrides = merged
        return changed

    @property
    def tool_names(self) -> set[str]:
        return set(tool_names(self.data))


def _over(old: Override | None, new: Override) -> Override:
    return Override(**{**(old.model_dump(exclude_unset=True) if old else {}), **new.model_dump(exclude_unset=True)})


def load_case(id: str, document: Document, base: Callable[[str], LoadedCase], *, trusted: bool = False) -> LoadedCase:
    """`base` finds the case that this one extends. A `trusted` case is compiled when it is first played."""
    data = document.data
    if isinstance(data.get("extends"), str):
        try:
            parent = base(data["extends"]).data
        except FixtureError as error:
            raise document.error([Problem(("extends",), str(error))]) from None
        data = _merge({key: value for key, value in parent.items() if key not in _NOT_INHERITED}, data)
    case = document.validate(Case, data)
    notes = []
    if "responses" in (document.data.get("tool") or {}) and case.tool and case.tool.responses and not runs_tool(case):
        # A tool with `args` is one that the case calls itself, so a result beside it may be meant as it stands.
        if "args" not in case.tool.model_fields_set and (answered := with_own_responses(case, case.tool)):
            data, case = answered, document.validate(Case, answered)
        elif case.expect.executions != 0:
            notes = [_UNUSED]
    try:
        scripts = {} if trusted else {True: compile_case(id, case, checked=True)}
        return LoadedCase(id, case, data, scripts, notes=notes)
    except CompileError as error:
        raise document.error(error.problems) from None


def _merge(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        if value is None and key in base:
            del merged[key]
        elif isinstance(value, dict) and isinstance(base.get(key), dict) and key not in ("args", "responses"):
            merged[key] = _merge(base[key], value)
        else:
            merged[key] = value
    return merged
