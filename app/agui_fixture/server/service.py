"""What one server holds, and the changes that its routes make to it."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import monotonic

from agui_fixture import limits
from agui_fixture.catalogue import DEFAULT_SUITE, Catalogue
from agui_fixture.core.document import Results
from agui_fixture.core.journal import Trial
from agui_fixture.core.observation import Observation
from agui_fixture.core.results import Query, gather, is_settled
from agui_fixture.core.store import Store
from agui_fixture.errors import FixtureError, over_limit
from agui_fixture.language.loader import LoadedCase
from agui_fixture.settings import Settings

# Roughly what these hold in memory.
RUN_BYTES = 2000
OBSERVATION_BYTES = 1500
# An unfiltered poll reads every trial, so it looks again no more often than this.
POLL_SECONDS = 0.05


class Waiter:
    """Sleeps until a time, or until its trial changes."""

    __slots__ = ("_future", "_loop")

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._future: asyncio.Future[None] | None = None

    def wake(self) -> None:
        if self._future and not self._future.done():
            self._future.set_result(None)

    async def sleep(self, until: float) -> None:
        self._future = self._loop.create_future()
        timer = self._loop.call_later(max(until - monotonic(), 0.001), self.wake)
        try:
            await self._future
        finally:
            timer.cancel()


class Service:
    def __init__(
        self, settings: Settings, *, pace: float = 1.0, cases: Sequence[str] = (), suites: Sequence[str] = ()
    ) -> None:
        self.settings = settings
        self.pace = pace
        self.catalogue = Catalogue(settings.cases, settings.overrides)
        self.store = Store(settings.max_trials, settings.retention, settings.known_failures)
        self.closing = False
        self._asked = self.catalogue.select(cases, suites)
        self._waiters: dict[str | None, set[Waiter]] = {}

    def case(self, trial_id: str | None, case_id: str) -> LoadedCase:
        """The case as this trial has it. A trial keeps the version that it began with."""
        trial = self.store.trials.get(trial_id) if trial_id else None
        if trial and (play := trial.plays.get(case_id)):
            return play.loaded
        if trial and trial.setup:
            loaded = trial.setup.cases.get(case_id) or self.catalogue.get(case_id)
            return loaded.overridden(trial.setup.overrides)
        return self.catalogue.get(case_id)

    def trial(self, id: str) -> Trial:
        if len(id) > limits.ID_LENGTH:
            raise FixtureError(f"A trial id has {limits.ID_LENGTH} characters at most.", status=400)
        return self.store.use(id, monotonic())

    def observe(self, observations: list[Observation]) -> None:
        """Takes all of them or none."""
        groups: dict[tuple[str, str], list[Observation]] = {}
        for observation in observations:
            groups.setdefault((observation.runId, observation.caseId), []).append(observation)
        cases = {key: self.case(*key) for key in groups}
        plays = [((trial := self.trial(key[0])), trial.play(cases[key]), group) for key, group in groups.items()]
        if any(len(play.observations) + len(group) > limits.OBSERVATIONS_PER_CASE for _, play, group in plays):
            self.refuse_evidence([trial_id for trial_id, _ in groups])
            raise over_limit(
                f"A trial takes {limits.OBSERVATIONS_PER_CASE} observations for a case. Use a new trial id."
            )
        for trial, play, group in plays:
            play.observations = play.observations or []
            play.observations += group
            play.touch(monotonic())
            self.changed(trial.id)
            self.store.grow(trial, OBSERVATION_BYTES * len(group), monotonic())

    def refuse_evidence(self, trial_ids: list[str]) -> None:
        """What was refused might have shown a fault, so these trials can no longer pass."""
        new = [id for id in trial_ids if id not in self.store.trials and len(id) <= limits.ID_LENGTH]
        for id in new[:100]:  # More would let one bad body evict every trial.
            self.trial(id)
        for trial in filter(None, map(self.store.trials.get, trial_ids)):
            trial.add_gap("Observations past a limit were refused.")
            self.changed(trial.id)

    def query(self, trial: str | None = None, cases: Sequence[str] = (), suites: Sequence[str] = ()) -> Query:
        narrowed = bool(cases or suites)
        if narrowed:
            ids = [*cases, *self.catalogue.select(suites=suites)]
        else:
            ids = [id for id in self._asked if id in self.catalogue] or self.catalogue.select(suites=[DEFAULT_SUITE])
        return Query(trial, [self.case(trial, id) for id in ids], narrowed)

    def results(self, query: Query) -> Results:
        return gather(self.store, query, monotonic())[0]

    async def settled_results(self, query: Query, wait: float) -> Results:
        deadline = monotonic() + wait
        with self.waiter(query.trial) as waiter:
            while True:
                results, closes_at = gather(self.store, query, monotonic())
                if is_settled(results) or monotonic() >= deadline or self.closing:
                    return results
                await waiter.sleep(min(deadline, closes_at or deadline))
                if query.trial is None:
                    await asyncio.sleep(POLL_SECONDS)

    @contextmanager
    def waiter(self, trial_id: str | None) -> Iterator[Waiter]:
        """A waiter that `changed` wakes: for one trial or, with None, for any."""
        waiter, waiters = Waiter(), self._waiters.setdefault(trial_id, set())
        waiters.add(waiter)
        try:
            yield waiter
        finally:
            waiters.remove(waiter)
            if not waiters:
                del self._waiters[trial_id]

    def changed(self, trial_id: str) -> None:
        if self._waiters:
            for waiter in (*self._waiters.get(trial_id, ()), *self._waiters.get(None, ())):
                waiter.wake()

    def close(self) -> None:
        """Ends every stream and long poll."""
        self.closing = True
        for waiters in self._waiters.values():
            for waiter in waiters:
                waiter.wake()
