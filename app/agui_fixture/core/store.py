"""Holds trials in bounded memory. What it forgets can never turn into a pass."""

from collections import Counter, OrderedDict
from collections.abc import Sequence

from agui_fixture import limits
from agui_fixture.core.document import Row
from agui_fixture.core.journal import Play, Trial
from agui_fixture.core.status import mark_known, standing
from agui_fixture.core.verdict import judge
from agui_fixture.settings import KnownFailure


class Store:
    def __init__(self, max_trials: int, retention: float, known_failures: Sequence[KnownFailure] = ()) -> None:
        self.trials: OrderedDict[str, Trial] = OrderedDict()  # Least recently used first.
        self._max_trials = max_trials
        self._retention = retention
        self._known_failures = known_failures
        self._size = 0
        # Cases evicted without a pass: in all; by trial, where it had evidence; and those too many to name.
        self._evicted: Counter[str] = Counter()
        self._evicted_from: dict[str, tuple[str, ...]] = {}
        self._evicted_unnamed: Counter[str] = Counter()

    def use(self, id: str, now: float) -> Trial:
        """The trial with this id, which is new unless it is held."""
        trial = self.trials.get(id)
        if trial is None:
            self.expire(now, room=1)
            trial = self.trials[id] = Trial(id)
        else:
            self.trials.move_to_end(id)
        trial.used_at = now
        return trial

    def grow(self, trial: Trial, size: int, now: float) -> None:
        if self.trials.get(trial.id) is not trial:
            return
        trial.size += size
        self._size += size
        if self._size > limits.HELD_BYTES:
            self.expire(now)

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

    def evicted(self, trial_id: str | None) -> Counter[str]:
        if trial_id is None:
            return self._evicted
        return Counter(self._evicted_from.get(trial_id, ())) + self._evicted_unnamed

    def row(self, trial: Trial, play: Play, now: float) -> tuple[Row, float | None]:
        """The play's verdict, and the time at which it changes by itself."""
        if play.row is None or (play.row[1] is not None and now >= play.row[1]):
            row, closes_at = judge(play, now)
            if trial.setup and trial.setup.experiment:
                row["counts"] = False
            if trial.setup and trial.setup.origin:
                row["forkOf"] = trial.setup.origin.trial_id
            mark_known(row, self._known_failures)
            play.row = (row, closes_at)
        return play.row

    def _remember(self, trial: Trial, now: float) -> None:
        for case_id, play in trial.plays.items():
            if play.loaded.case.plays_only or (trial.setup and trial.setup.experiment):
                continue
            if play.observations or play.faults:
                if standing(self.row(trial, play, now)[0]) == "pass":
                    continue
                earlier = self._evicted_from.get(trial.id, ())
                if len(self._evicted_from) >= limits.EVICTED_NAMES:
                    self._evicted_unnamed[case_id] += 1
                elif case_id not in earlier:
                    self._evicted_from[trial.id] = (*earlier, case_id)
            elif not play.has_row:
                continue
            self._evicted[case_id] += 1
