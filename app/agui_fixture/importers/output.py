"""Puts cases on disk: whole or not at all, and over a file only when asked."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from agui_fixture.cases.base import NAME
from agui_fixture.errors import FixtureError
from agui_fixture.importers.casefile import CaseText
from agui_fixture.text import printable

_SUFFIXES = (".yaml", ".yml")


def paths_for(output: Path, count: int) -> list[Path]:
    """Several cases go into a folder that is named after the output."""
    is_file = output.suffix in _SUFFIXES
    if count == 1 and is_file:
        return [output]
    folder = output.with_suffix("") if is_file else output
    numbers = [f"-{number:0{len(str(count))}}" for number in range(1, count + 1)] if count > 1 else [""]
    return [folder / f"{folder.absolute().name}{number}.yaml" for number in numbers]


def check_free(path: Path, *, force: bool) -> None:
    name = printable(str(path))
    if not re.fullmatch(NAME, path.stem):
        raise FixtureError(f"{name}: the name is the case's id. Use up to 100 of A-Z, a-z, 0-9, `-`, `_` and `.`.")
    if os.path.isdir(path):
        raise FixtureError(f"{name}: this is a folder. Choose another -o.")
    if os.path.lexists(path) and not force:
        raise FixtureError(f"{name}: the file exists. Choose another -o, or replace it with --force.")


@contextmanager
def scratch(folder: Path) -> Iterator[Path]:
    """A temporary folder from which a file moves into `folder` in one step."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder, prefix=".") as temporary:
            yield Path(temporary)
    except OSError as error:
        raise FixtureError(f"{printable(str(folder))}: cannot be written: {error.strerror}.") from None


def save(cases: dict[Path, CaseText], *, force: bool) -> None:
    """The paths share one folder."""
    for path in cases:
        check_free(path, force=force)
    with scratch(next(iter(cases)).parent) as temporary:
        for path, case in cases.items():
            (temporary / path.stem).write_bytes(case.text.encode())
        for path in cases:
            (temporary / path.stem).replace(path)


def summary(path: Path, case: CaseText) -> str:
    turns, events = (f"{n} {word}{'s' * (n != 1)}" for n, word in ((case.turns, "turn"), (case.events, "event")))
    return f"Wrote {printable(str(path))}: {turns}, {events}."
