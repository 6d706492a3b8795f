"""The case that `record` builds, saved after every turn."""

import sys
from itertools import count
from pathlib import Path
from threading import Lock

from agui_fixture.errors import FixtureError
from agui_fixture.importers import output
from agui_fixture.importers.capture import Capture, CaptureError, Exchange
from agui_fixture.importers.casefile import case_of
from agui_fixture.text import printable


class Recording:
    def __init__(self, path: Path, *, mask: bool, force: bool) -> None:
        output.check_free(path, force=force)
        with output.scratch(path.parent):
            pass  # A folder that cannot be written is found now, not after the bug has shown.
        self.saved = False
        self.unsaved = False  # The file lacks a turn.
        self.ticket = count().__next__  # Turns keep the order of their requests, whichever ends first.
        self._path = path
        self._mask = mask
        self._force = force
        self._exchanges: dict[int, Exchange] = {}
        self._notes: list[str] = []
        self._run_notes: dict[int, list[str]] = {}
        self._shown: set[str] = set()
        self._text = ""
        self._lock = Lock()

    def note(self, text: str) -> None:
        self._notes.append(text)

    def warn(self, text: str) -> None:
        print(f"agui-fixture: {printable(text)}", file=sys.stderr, flush=True)

    def add(self, ticket: int, exchange: Exchange, notes: list[str]) -> None:
        with self._lock:
            self._exchanges[ticket] = exchange
            self._run_notes[ticket] = notes  # A run that is added again replaces itself.
            keys = sorted(self._exchanges)
            exchanges = [self._exchanges[key] for key in keys]
            notes = [
                *self._notes,
                *(f"run {n}: {note}" for n, key in enumerate(keys, 1) for note in self._run_notes[key]),
            ]
            self.save(Capture("a recording", exchanges, notes))

    def save(self, capture: Capture) -> None:
        """Prints what is new since the last time."""
        try:
            case = case_of(capture, mask=self._mask)
            if case.text != self._text:
                output.save({self._path: case}, force=self._force or self.saved)
        except (CaptureError, FixtureError, RecursionError) as error:
            self.unsaved = True
            self.warn(f"This turn was not saved: {error}")
            return
        self.saved, self.unsaved, self._text = True, False, case.text
        for line in [output.summary(self._path, case), *case.remarks()]:
            if line not in self._shown:
                self._shown.add(line)
                print(line, flush=True)
