"""`agui-fixture schema`."""

import json
from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "Editors use it to complete and check case files."


def run(args: Namespace) -> int:
    from agui_fixture.cases.schema import case_schema

    print(json.dumps(case_schema(), indent=1))
    return 0
