"""The script that runs in a page before the app's own."""

import json
from functools import cache
from pathlib import Path

from agui_fixture.cli.settings import Settings
from agui_fixture.client import Trial
from agui_fixture.driver import traffic
from agui_fixture.driver.profiles import PROFILES

_HERE = Path(__file__).parent
_FILES = (_HERE.parent / "static" / "observer.js", _HERE / "screen.js", _HERE / "wire.js", _HERE / "page.js")


@cache
def _source() -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in _FILES)


def page_script(trial: Trial, case: str, settings: Settings, *, driven: bool = False) -> str:
    config = {
        "server": trial.client.url,
        "trial": trial.id,
        "case": case,
        "target": trial.url(case),
        "patterns": {
            "url": traffic.url_pattern(settings.check.agent_urls),
            "route": f"({traffic.ROUTE})$",
            "envelope": traffic.ENVELOPE,
        },
        "ui": settings.ui.model_dump(exclude_none=True),
        "profiles": PROFILES,
        "driven": driven,
    }
    return f"(() => {{\n{_source()}\nattachToPage({json.dumps(config)});\n}})();"
