"""Keeps what the scripts in static/record report."""

import asyncio
import json
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

from agui_fixture import limits
from agui_fixture.model.session import Action, LiveRun, PageTexts, Session, ShownText
from agui_fixture.protocol.copilotkit import route_of

_STATIC = Path(__file__).parents[1] / "static"


def script(call: str, *names: str) -> str:
    sources = [(_STATIC / f"{name}.js").read_text(encoding="utf-8") for name in names]
    return "\n".join(["(() => {", *sources, f"{call};", "})();"])


def is_run(url: str, body: str) -> bool:
    """Whether a POST asks for a turn of the conversation. A thread's replay and a suggestion do not."""
    with suppress(ValueError, RecursionError):
        return route_of(urlsplit(url).path, json.loads(body))[1] is not None
    return False


class Tape:
    def __init__(self, fixture: str | None = None) -> None:
        """What goes to the `fixture` server is not the real agent's."""
        self._fixture = (f"{fixture}/",) if fixture else ()
        self.session = Session()
        self.cookies: set[str] = set()
        self.changed = asyncio.Event()  # A run has ended, or the page was read.
        self.last_event = monotonic()
        self._runs: dict[float, LiveRun] = {}

    @property
    def runs(self) -> list[LiveRun]:
        return list(self._runs.values())

    @property
    def is_running(self) -> bool:
        return any(run.end is None for run in self._runs.values())

    def hear(self, message: dict[str, Any]) -> None:
        session, type = self.session, message.pop("type")
        if type == "asked" and is_run(message["url"], message["body"]) and not message["url"].startswith(self._fixture):
            self._runs[message["id"]] = LiveRun(message["url"], message["body"], message["ms"], _pairs(message))
            session.last, self.last_event = None, monotonic()
        elif run := self._runs.get(message.get("id", -1)):
            self._follow(run, type, message)
        elif type == "acted":
            session.actions.append(action := Action(runs=len(self._runs), **message))
            session.secrets |= {action.field: action.text} if action.kind == "secret" else {}
            session.last = None
        elif type == "read":
            screen = PageTexts([ShownText(**each) for each in message["texts"]], frozenset(message["all"]))
            if not self._runs:
                session.idle = screen
            elif not self.is_running:
                session.last = screen
                self.changed.set()
        elif type in ("loaded", "outside") and not self._runs:
            # A replay begins at the chat, so a login and the way there are no part of it.
            session.actions.clear()
        elif type == "loaded":
            self.abandon()
            session.actions += [Action("reload", len(self._runs), message["ms"])] * message["again"]
            session.last = None

    def _follow(self, run: LiveRun, type: str, message: dict[str, Any]) -> None:
        if type == "answered":
            run.status, run.content_type = message["status"], dict(_pairs(message)).get("content-type", "")
            run.headers += _pairs(message)
        elif type == "got":
            chunk = message["bytes"].encode("latin-1")
            run.size += len(chunk)
            if run.size <= limits.CASE_BYTES:
                run.chunks.append((chunk, message["ms"]))
                # A comment only keeps the connection alive.
                self.last_event = self.last_event if chunk.startswith(b":") else monotonic()
        elif type == "ended":
            run.end, run.ended_ms = message["how"], message["ms"]
            self.changed.set()

    def abandon(self) -> None:
        """The page has gone, and its open runs with it."""
        for run in self._runs.values():
            run.end = run.end or "abandoned"


def _pairs(message: dict[str, Any]) -> list[tuple[str, str]]:
    return [(name, value) for name, value in message["headers"]]
