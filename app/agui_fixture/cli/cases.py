"""`agui-fixture cases`."""

from argparse import ArgumentParser, Namespace

from agui_fixture.cli.options import add_selection_options, add_settings_options, settings_from
from agui_fixture.text import printable


def configure(parser: ArgumentParser) -> None:
    add_settings_options(parser)
    add_selection_options(parser, "list")


def run(args: Namespace) -> int:
    from agui_fixture.cases.catalogue import Catalogue

    catalogue = Catalogue(settings_from(args).cases)
    cases = {id: catalogue.get(id).case for id in catalogue.select(args.case, args.suite) or catalogue.ids}
    rows = [("CASE", "SUITES", "DESCRIPTION")]
    rows += [(id, ",".join(catalogue.suites(id)), printable(case.description.strip())) for id, case in cases.items()]
    id_width, suite_width = (max(len(row[column]) for row in rows) for column in (0, 1))
    print("\n".join(f"{id:{id_width}}  {suites:{suite_width}}  {description}" for id, suites, description in rows))
    return 0
