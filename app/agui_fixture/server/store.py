"""Holds trials in bounded memory. What it forgets can never turn into a pass."""

from collections import Counter, OrderedDict
from collections.abc import Sequence
from time import time
from typing import NamedTuple

from agui_fixture import limits
from agui_fixture.engine.journal import Gap, Objected, Observed, Play, TrialJournal
from agui_fixture.engine.judge import judge
from agui_fixture.model.results import Row
from agui_fixture.model.status import standing
from agui_fixture.server.exemptions import Exemptions


class Judged(NamedTuple):
    row: Row
    closes_at: float | None
    length: int  # The journal's length when it was judged.


class StoredTrial(TrialJournal):
    __slots__ = ("judged", "ran_at", "size", "used_at")

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.size = 0  # Roughly the bytes that it holds.
        self.used_at = 0.0
        self.ran_at = 0.0  # The same moment by the wall clock, for reports.
        self.judged: dict[str, Judged] = {}


class Store:
    def __init__(self, max_trials: int, retention: float, exemptions: Exemptions) -> None:
        self.trials: OrderedDict[str, StoredTrial] = OrderedDict()  # The least recently used comes first.
        self._max_trials = max_trials
        self._retention = retention
        self._exemptions = exemptions
        self._size = 0
        # These count the cases that were evicted without a pass: in all, by trial, and those too many to name.
        self._evicted: Counter[str] = Counter()
        self._evicted_from: dict[str, tuple[str, ...]] = {}
        self._evicted_unnamed: Counter[str] = Counter()

    def use(self, id: str, now: float) -> StoredTrial:
        """The trial with this id, which is new unless it is held."""
        trial = self.trials.get(id)
        if trial is None:
            self.expire(now, room=1)
            trial = self.trials[id] = StoredTrial(id)
        else:
            self.trials.move_to_end(id)
        trial.used_at, trial.ran_at = now, time()
        return trial

    def grow(self, trial: StoredTrial, size: int) -> None:
        if self.trials.get(trial.id) is not trial:
            return
        trial.size += size
        self._size += size
        if self._size > limits.HELD_BYTES:
            self.expire(trial.used_at)

    def expire(self, now: float, room: int = 0) -> None:
        trials = self.trials
        while trials:
            oldest = trials[next(iter(trials))]
            full = len(trials) + room > self._max_trials or self._size > limits.HELD_BYTES
            if not full and now - oldest.used_at < self._retention:
                return
            del trials[oldest.id]
            self._size -= oldest.size
            self._remember(oldest, now)

    def forget(self, id: str | None = None) -> int:
        """Starts one trial over, or all. Returns how many were held."""
        if id is None:
            count, self._size = len(self.trials), 0
            for held in (self.trials, self._evicted, self._evicted_from, self._evicted_unnamed):
                held.clear()
            return count
        self._evicted -= Counter(self._evicted_from.pop(id, ()))
        trial = self.trials.pop(id, None)
        self._size -= trial.size if trial else 0
        return int(trial is not None)

    def evicted(self, trial_ids: Sequence[str]) -> Counter[str]:
        if not trial_ids:
            return self._evicted
        return Counter(case for id in trial_ids for case in self._evicted_from.get(id, ())) + self._evicted_unnamed

    def judged(self, trial: StoredTrial, play: Play, now: float) -> Judged:
        found = trial.judged.get(play.loaded.id)
        if found is None or found.length != play.length or (found.closes_at is not None and now >= found.closes_at):
            row, closes_at = judge(play, now)
            found = trial.judged[play.loaded.id] = Judged(
                self._exemptions.marked(row, play.loaded), closes_at, play.length
            )
        return found

    def follow_baseline(self) -> None:
        """`--accept` may have written the file since these rows were marked."""
        if self._exemptions.file.reload():
            for trial in self.trials.values():
                trial.judged.clear()

    def _remember(self, trial: StoredTrial, now: float) -> None:
        for case_id, play in trial.plays.items():
            if not (play.has_row and play.counts) or self._exemptions.reason_to_skip(play.loaded):
                continue
            if play.has(Observed, Objected, Gap) or trial.setup.has(Gap):
                if standing(self.judged(trial, play, now).row) == "pass":
                    continue
                earlier = self._evicted_from.get(trial.id, ())
                if len(self._evicted_from) >= limits.EVICTED_NAMES:
                    self._evicted_unnamed[case_id] += 1
                elif case_id not in earlier:
                    self._evicted_from[trial.id] = (*earlier, case_id)
            self._evicted[case_id] += 1
