"""`agui-fixture validate`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from agui_fixture.errors import FixtureError
from agui_fixture.text import printable

if TYPE_CHECKING:
    from agui_fixture.cases.loader import LoadedCase


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="a case file, or a folder of them")


def run(args: Namespace) -> int:
    from agui_fixture.cases.catalogue import Catalogue, case_files

    paths = [found for path in args.files for found in (case_files(path) if path.is_dir() else [path])]
    if missing := [path for path in paths if not path.exists()]:
        raise FixtureError(f"{missing[0]}: there is no such file.")
    if not paths:
        raise FixtureError("There are no .yaml files there.")
    neighbours = [path for folder in {path.parent for path in paths} for path in folder.glob("*.y*ml")]
    cases, problems = Catalogue().read(paths, bases=neighbours)
    for path in dict.fromkeys(paths):
        lines = problems.get(path) or [f"{path}: ok", *(f"{path}: note: {note}" for note in _notes(cases[path.stem]))]
        print("\n".join(map(printable, lines)))
    return 1 if problems else 0


def _notes(loaded: "LoadedCase") -> list[str]:
    """These are not problems, since a case may break the protocol on purpose."""
    from agui_fixture.engine.replay import turns
    from agui_fixture.protocol.review import Review

    review = Review()
    notes = [f"turn {turn}, {note}" for turn, events in enumerate(turns(loaded), 1) for note in review.notes(events)]
    return [*loaded.notes, *notes]
