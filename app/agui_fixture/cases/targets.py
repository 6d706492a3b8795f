"""A target is a Playwright selector. Its shape is checked at load, since a typo would look like a bug in the app."""

import json
import re
from typing import Annotated

from pydantic import AfterValidator

from agui_fixture.errors import suggest

_ENGINES = ("css", "role", "text", "xpath", "id", "data-testid", "nth", "visible")
_QUOTED = re.compile(r'"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])*\'|(?<==)/(?:\\.|[^/\\])+/[a-z]*')
_ROLE = re.compile(
    r"[a-z]+(?:\[\s*(?:name|checked|disabled|expanded|include-hidden|level|pressed|selected)\b[^\]]*\])*"
)
_BRACKETS = re.compile(r"\([^()\[\]]*\)|\[[^()\[\]]+\]")
_CSS = re.compile(r"[>+~]?\s*(?:(?:[\w*|-]|\\.|[.#](?!\d)[\w\\-]|::?[\w-]|@)+(?:\s*[>+~,]\s*|\s+|$))+(?<![>+~,])")


def _checked(target: str) -> str:
    for part in _QUOTED.sub("Q", target).split(">>"):
        engine, body = match.groups() if (match := re.fullmatch(r"([\w-]+)=(.*)", part.strip())) else ("css", part)
        if engine not in _ENGINES:
            raise ValueError(f"a target cannot start with `{engine}=`. {suggest(engine, _ENGINES)}")
        if not _is_well_formed(engine, body.strip()):
            raise ValueError(f'{target!r:.100} is not a target. Write CSS, `role=button[name="Edit"]` or `text=Saved`.')
    return target


def _is_well_formed(engine: str, body: str) -> bool:
    if engine == "role":
        return bool(_ROLE.fullmatch(body)) and not {'"', "'"} & set(body)
    if engine != "css" or body.startswith(("//", "..")):
        return bool(body)
    while _BRACKETS.search(body) and not {'"', "'"} & set(body):
        body = _BRACKETS.sub("@", body)
    return bool(_CSS.fullmatch(body))


Target = Annotated[str, AfterValidator(_checked)]


def button_named(name: str) -> str:
    return f"role=button[name={json.dumps(name, ensure_ascii=False)}]"
