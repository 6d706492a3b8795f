"""`agui-fixture schema`."""

import json
from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "Editors use it to complete and check case files."


def run(args: Namespace) -> int:
    from agui_fixture.language.case import Case

    print(json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **Case.model_json_schema()}, indent=1))
    return 0
