"""`agui-fixture schema`."""

import json
from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--settings", action="store_true", help="that of agui-fixture.yaml instead")
    parser.epilog = "Editors use it to complete and check the file."


def run(args: Namespace) -> int:
    from agui_fixture.cases.schema import case_schema
    from agui_fixture.cli.settings import settings_schema

    print(json.dumps(settings_schema() if args.settings else case_schema(), indent=1))
    return 0
