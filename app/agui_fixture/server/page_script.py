"""The script that runs in an attached page before the app's own."""

import json
from functools import cache

from agui_fixture.cases.case import Case
from agui_fixture.model.page import PageOptions, Ui
from agui_fixture.protocol import traffic
from agui_fixture.server.pages import STATIC

# An app that loops is judged on this many runs past the script's end.
_SPARE_RUNS = 8


@cache
def _source() -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted((STATIC / "page").glob("*.js")))


def page_script(
    place: dict[str, str], case: Case, options: PageOptions, ui: Ui, agent_urls: list[str], asks_info: bool
) -> str:
    """`place` has the server, the trial, the case and the URL that plays it."""
    config = {
        **place,
        **options.model_dump(include={"keepWrites", "driven", "pauses", "held"}),
        "allowWrites": options.allowWrites or [],
        "patterns": {
            "url": traffic.url_pattern(agent_urls),
            "route": f"({traffic.ROUTE})$",
            "envelope": traffic.ENVELOPE,
        },
        "ui": ui.model_dump(exclude_none=True),
        "calls": [call.model_dump(exclude_none=True) for call in case.expect.all_calls],
        "mostRuns": len(case.turns) + _SPARE_RUNS,
        "asksInfo": asks_info,
    }
    return f"(() => {{\n{_source()}\nattachToPage({json.dumps(config)});\n}})();"
