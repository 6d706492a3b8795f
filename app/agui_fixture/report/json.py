"""The results value itself, which `agui-fixture report` reads back."""

import json
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agui_fixture.model.results import Results


def render(results: "Results") -> str:
    return json.dumps(results, indent=2) + "\n"
