"""The cases on offer: the built-in ones, and those in the user's folders."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from agui_fixture import limits
from agui_fixture.cases.base import NAME
from agui_fixture.cases.case import Override
from agui_fixture.cases.loader import LoadedCase, load_case
from agui_fixture.cases.yamlfile import Document, InvalidFileError
from agui_fixture.errors import FixtureError, not_found, suggest

_PACKAGE = Path(__file__).parents[1]
# An editable install has the cases in the checkout.
BUILT_IN = _PACKAGE / "fixtures" if (_PACKAGE / "fixtures").is_dir() else _PACKAGE.parents[1] / "fixtures"
DEFAULT_SUITE = "core"
SETTINGS_FILE = "agui-fixture.yaml"
AUTO = "auto"


def case_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise FixtureError(f"{folder} is not a folder. Give a folder of case files.")
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in (".yaml", ".yml")
        and path.name != SETTINGS_FILE
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def is_built_in(id: str) -> bool:
    return any(BUILT_IN.rglob(f"{id}.yaml"))


def check_case_id(id: str) -> None:
    if id == AUTO or not re.fullmatch(NAME, id):
        raise FixtureError(
            f"{id!r:.120} cannot be a case id. Use up to 100 letters, digits, `-`, `_` and `.`, and not `auto`."
        )


class Catalogue:
    """A user's case replaces a built-in one of the same id. Built-in cases are read on first use."""

    def __init__(self, folders: Sequence[Path] = (), overrides: dict[str, Override] | None = None) -> None:
        self.folders = folders
        self._overrides = overrides or {}
        self._built_in_paths = {path.stem: path for path in sorted(BUILT_IN.glob("*/*.yaml"))}
        self._built_in: dict[str, LoadedCase] = {}
        self._own: dict[str, LoadedCase] = {}
        self._served: dict[str, LoadedCase] = {}
        self._members: dict[str, list[str]] = {}
        self.problems: list[str] = []
        self.missing: dict[str, str] = {}  # Why each of these cases cannot be read from its file now.
        self.reload()
        if self.problems:
            raise InvalidFileError(self.problems)
        self._check_overrides()

    @property
    def ids(self) -> list[str]:
        return sorted({*self._built_in_paths, *self._own})

    def __contains__(self, id: str) -> bool:
        return id in self._built_in_paths or id in self._own

    def get(self, id: str) -> LoadedCase:
        served = self._served.get(id)
        if served is None:
            served = self._served[id] = (self._own.get(id) or self.built_in(id)).overridden(self._overrides)
        return served

    def select(self, cases: Iterable[str] = (), suites: Iterable[str] = ()) -> list[str]:
        """The ids of these cases and of the members of these suites. The suite `all` has every case."""
        ids = [self.get(id).id for id in cases]
        for suite in suites:
            name = suite.lower()
            members = self._members.get(name) or [id for id in self.ids if self._in_suite(id, name)]
            if not members:
                known = {name for id in self.ids for name in self.suites(id)}
                raise not_found("Suite", f"There is no suite {suite!r:.120}. {suggest(suite, known, 3)}")
            self._members[name] = members
            ids += members
        return list(dict.fromkeys(ids))

    def suites(self, id: str) -> list[str]:
        """A case that replaces a built-in one stays in that one's suites, so that no gate forgets it."""
        replaced = self.built_in(id).case.suites if id in self._built_in_paths else []
        return list(dict.fromkeys(name.lower() for name in [*replaced, *self.get(id).case.suites]))

    def reload(self) -> None:
        """Reads the user's folders again. A file that is broken or gone keeps its last good version."""
        try:
            paths = [path for folder in self.folders for path in case_files(folder)]
        except FixtureError as error:
            self.problems, self.missing = [str(error)], dict.fromkeys(self._own, str(error))
            return
        loaded, problems = self.read(paths)
        self.problems = [line for lines in problems.values() for line in lines]
        gone = "Its file was removed. Put it back, or restart the server."
        self.missing = dict.fromkeys(self._own.keys() - loaded.keys(), gone)
        self.missing |= {path.stem: lines[0] for path, lines in problems.items()}
        self._own, self._served, self._members = self._own | loaded, {}, {}

    def read(
        self, paths: Iterable[Path], bases: Iterable[Path] = ()
    ) -> tuple[dict[str, LoadedCase], dict[Path, list[str]]]:
        """Loads files that may extend each other or `bases`. Gives the good cases, and the others' problems."""
        by_id: dict[str, Path] = {}
        loaded: dict[str, LoadedCase] = {}
        problems: dict[Path, list[str]] = {}
        for path in paths:
            if by_id.setdefault(path.stem, path).resolve() != path.resolve():
                problems[path] = [f"{path}: {by_id[path.stem]} has the same name, and so the same id. Rename one."]
        wanted, by_id = by_id, {**{path.stem: path for path in bases}, **by_id}

        def load(id: str, chain: tuple[str, ...]) -> LoadedCase:
            if id not in by_id or chain[-1:] == (id,):
                return self.built_in(id)
            if id in chain or len(chain) > limits.EXTENDS_DEPTH:
                raise FixtureError(f"{' extends '.join([*chain, id])}: a loop, or over {limits.EXTENDS_DEPTH} levels.")
            if id not in loaded:
                check_case_id(id)
                loaded[id] = load_case(id, Document.read(by_id[id]), lambda base: load(base, (*chain, id)))
            return loaded[id]

        for id, path in wanted.items():
            try:
                load(id, ())
            except FixtureError as error:
                problems[path] = str(error).splitlines()
        return loaded, problems

    def _in_suite(self, id: str, suite: str) -> bool:
        if suite == "all":
            return True
        # Parsing the whole catalogue takes long, and a file that lacks the word cannot be in the suite.
        if id not in self._own and suite.encode() not in self._built_in_paths[id].read_bytes():
            return False
        return suite in self.suites(id)

    def built_in(self, id: str) -> LoadedCase:
        if id not in self._built_in:
            if id not in self._built_in_paths:
                raise not_found("Case", f"There is no case {id!r:.120}. {suggest(id, self.ids, 3)}")
            document = Document.read(self._built_in_paths[id])
            self._built_in[id] = load_case(id, document, self.built_in, trusted=True)
        return self._built_in[id]

    def check_tool_names(self, names: Iterable[str], more: Iterable[LoadedCase] = ()) -> None:
        cases = [*more, *(self._own.get(id) or self.built_in(id) for id in self.ids)]
        tools = {name for loaded in cases for name in loaded.tool_names}
        for name in set(names) - tools:
            raise FixtureError(f"overrides: no case has a tool named {name!r:.120}. {suggest(name, tools)}")

    def _check_overrides(self) -> None:
        if self._overrides:
            self.check_tool_names(self._overrides)
            self.select(self.ids)
