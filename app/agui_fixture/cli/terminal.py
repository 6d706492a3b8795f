"""Step mode in a terminal: shows what is held, and reads what the person wants."""

import asyncio
import sys
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

from agui_fixture.client import Trial
from agui_fixture.errors import FixtureError
from agui_fixture.text import printable, without_secrets

if TYPE_CHECKING:
    from agui_fixture.model.api import StepAction, StepHold

_KEYS: "dict[str, StepAction]" = {"": "next", "n": "next", "r": "run-on", "f": "fail", "d": "drop"}
# The dashboard may act too, so the server is asked this often what is held.
_POLL_SECONDS = 0.05


class Terminal:
    def __init__(self) -> None:
        self._lines: SimpleQueue[str | None] = SimpleQueue()
        self._has_begun = self._has_ended = False

    def _read(self) -> None:
        # A thread that waits on the buffered `sys.stdin` would abort Python as it exits.
        with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as stdin:
            for line in stdin:
                self._lines.put(line.decode(errors="replace").strip().lower())
        self._lines.put(None)

    def _typed(self) -> str | None:
        """Once the input has ended, every case runs on."""
        if not self._has_ended:
            try:
                if (line := self._lines.get_nowait()) is not None:
                    return line
            except Empty:
                return None
        self._has_ended = True
        return "r"

    async def attend(self, trial: Trial) -> None:
        if not self._has_begun:
            self._has_begun = True
            threading.Thread(target=self._read, daemon=True).start()
            _say(f"The dashboard has the same controls: {without_secrets(trial.client.url)}/")
        shown = None
        while True:
            with suppress(FixtureError):  # The dashboard acted first.
                for hold in (await asyncio.to_thread(trial.step))["held"][:1]:
                    if hold["id"] != shown:
                        shown = hold["id"]
                        _show(hold)
                    await self._answer(trial, hold)
            await asyncio.sleep(_POLL_SECONDS)

    async def _answer(self, trial: Trial, hold: "StepHold") -> None:
        if (line := self._typed()) is None:
            return
        action = _KEYS.get(line)
        if action and (hold["canFail"] or action in ("next", "run-on")):
            await asyncio.to_thread(trial.step, action, hold["id"])
        else:
            _say(f"  `{line[:40]}` is not a choice here. {_choices(hold)}")


def _choices(hold: "StepHold") -> str:
    return "Enter: next, r: run on" + (", f: fail here, d: break the connection" if hold["canFail"] else "")


def _show(hold: "StepHold") -> None:
    at = hold["at"]
    place = f" (turn {at['turn']}, event {at['index']})" if hold["canFail"] else ""
    for line in filter(str.strip, (f"{hold['caseId']}: held before {at['type']}{place}", f"  {hold['event']}")):
        _say(line)
    _say(f"  {_choices(hold)}")


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)
