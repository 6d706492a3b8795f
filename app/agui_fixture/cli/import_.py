"""`agui-fixture import`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from agui_fixture.errors import FixtureError
from agui_fixture.text import printable


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help="SSE, JSON events, a HAR, an aimock file, an Inspector export, a conformance fixture, or a paste",
    )
    add_case_file_options(parser)


def add_case_file_options(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="CASE.yaml", help="its name is the case id")
    parser.add_argument("--mask", action="store_true", help="replace the agent's output too, keeping its shape")
    parser.add_argument("--force", action="store_true", help="replace an existing case file")


def run(args: Namespace) -> int:
    from agui_fixture.importers import output
    from agui_fixture.importers.casefile import KEPT, MASKED
    from agui_fixture.importers.sources import cases_in

    rendered = cases_in(args.file, mask=args.mask)
    cases = dict(zip(output.paths_for(args.output, len(rendered)), rendered, strict=True))
    if args.file.resolve() in [path.resolve() for path in cases]:
        raise FixtureError(printable(f"{args.file}: the case would replace its capture. Choose another -o."))
    output.save(cases, force=args.force)
    for path, case in cases.items():
        print(output.summary(path, case), *case.remarks(), sep="\n")
    print(MASKED if args.mask else KEPT)
    print("The user's actions and the expectations are proposals: see the lines marked REVIEW.")
    return 0
