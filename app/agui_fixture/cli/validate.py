"""`agui-fixture validate`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from agui_fixture.errors import FixtureError
from agui_fixture.text import printable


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
    _, problems = Catalogue().read(paths, bases=neighbours)
    for path in dict.fromkeys(paths):
        print("\n".join(map(printable, problems.get(path, [f"{path}: ok"]))))
    return 1 if problems else 0
