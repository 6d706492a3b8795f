"""What one server holds, and the changes that its routes make to it."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import Any

from agui_fixture import limits
from agui_fixture.cases.catalogue import Catalogue
from agui_fixture.cases.loader import LoadedCase
from agui_fixture.engine.journal import PLAYGROUND, Configured, Gap, Observed, Play
from agui_fixture.errors import FixtureError, over_limit
from agui_fixture.model.findings import gap
from agui_fixture.model.observation import Observation
from agui_fixture.protocol import copilotkit
from agui_fixture.protocol.channel import Transport
from agui_fixture.server.exemptions import Exemptions
from agui_fixture.server.options import ServerOptions
from agui_fixture.server.store import Store, StoredTrial
from agui_fixture.server.tickets import Tickets

_NOT_CONFIGURED = Configured({}, False)


class Waiter:
    """Sleeps until a time, or until its trial changes."""

    __slots__ = ("_future", "_loop", "_woken")

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._future: asyncio.Future[None] | None = None
        self._woken = False  # A change that comes between two sleeps ends the next one.

    def wake(self) -> None:
        self._woken = True
        if self._future and not self._future.done():
            self._future.set_result(None)

    async def sleep(self, until: float) -> None:
        if not self._woken:
            self._future = self._loop.create_future()
            timer = self._loop.call_later(max(until - monotonic(), 0.001), self.wake)
            try:
                await self._future
            finally:
                timer.cancel()
        self._woken = False


class Service:
    def __init__(
        self, options: ServerOptions, *, pace: float = 1.0, cases: Sequence[str] = (), suites: Sequence[str] = ()
    ) -> None:
        self.options = options
        self.pace = pace
        self.catalogue = Catalogue(options.cases, options.overrides)
        self.exemptions = Exemptions(options, self.catalogue)
        self.store = Store(options.max_trials, options.retention, self.exemptions)
        self.tickets = Tickets()
        self.closing = False
        self.catalogue.select(cases, suites)  # A misspelt name is refused at the start.
        self.required = (cases, suites)
        self._waiters: dict[str | None, set[Waiter]] = {}

    def case(self, trial_id: str, case_id: str) -> LoadedCase:
        """The case as this trial has it. A trial keeps the version that it began with."""
        trial = self.store.trials.get(trial_id)
        if trial_id.startswith(PLAYGROUND) and not (trial and trial.origin):
            return self.catalogue.built_in(case_id)  # The playground's form knows nothing of the user's settings.
        if trial is None:
            return self.catalogue.get(case_id)
        if play := trial.plays.get(case_id):
            return play.loaded
        loaded = trial.cases.get(case_id) or self.catalogue.get(case_id)
        for configured in trial.setup.of(Configured)[-1:]:
            loaded = loaded.overridden(configured.overrides)
        return loaded

    def trial(self, id: str) -> StoredTrial:
        if len(id) > limits.ID_LENGTH:
            raise FixtureError(f"A trial id has {limits.ID_LENGTH} characters at most.", status=400)
        return self.store.use(id, monotonic())

    def plays(self, trial_id: str | None) -> list[Play]:
        """Looking makes no trial."""
        trial = self.store.trials.get(trial_id or "default")
        return list(trial.plays.values()) if trial else []

    def configured(self, trial_id: str | None) -> Configured:
        trial = self.store.trials.get(trial_id or "default")
        entries = trial.setup.of(Configured) if trial else ()
        return entries[-1] if entries else _NOT_CONFIGURED

    def own_info(self, trial_id: str | None) -> dict[str, Any] | None:
        """The `/info` that the trial was set up with."""
        return self.configured(trial_id).info

    def transport(self, trial_id: str | None, loaded: LoadedCase | None) -> Transport:
        """The trial's own, or else the server's, or else the one that the app's `/info` names."""
        configured = self.configured(trial_id)
        info = configured.info or self.options.info
        if (configured.transport or self.options.transport or info.get("mode")) != "intelligence":
            return "sse"
        # The playground reads only SSE, and a scripted `/info` does not tell the client of the channel.
        keeps_to_sse = (trial_id or "").startswith(PLAYGROUND) or (loaded and "info" in loaded.case.routes)
        return "sse" if keeps_to_sse else "intelligence"

    def info(self, trial_id: str | None) -> dict[str, Any]:
        """The `/info` that the trial is served."""
        own = self.own_info(trial_id)
        if own is None:
            return copilotkit.info(self.options.agents, self.options.info)
        return copilotkit.info(() if own.get("agents") else self.options.agents, own)

    def observe(self, observations: list[Observation]) -> None:
        """Takes all of them or none."""
        groups: dict[tuple[str, str], list[Observation]] = {}
        for observation in observations:
            groups.setdefault((observation.runId, observation.caseId), []).append(observation)
        cases = {key: self.case(*key) for key in groups}
        plays = [((trial := self.trial(key[0])), trial.play(cases[key]), group) for key, group in groups.items()]
        if any(len(play.of(Observed)) + len(group) > limits.OBSERVATIONS_PER_CASE for _, play, group in plays):
            raise over_limit(
                f"A trial takes {limits.OBSERVATIONS_PER_CASE} observations for a case. Use a new trial id."
            )
        for trial, play, group in plays:
            for observation in group:
                play.add(Observed(observation, monotonic()))
            self.changed(trial.id)
            self.store.grow(trial, sum(observation.size for observation in group))

    def refuse(self, trial_ids: Iterable[str], what: str, error: FixtureError) -> None:
        """What was refused might have shown a fault, so these trials can no longer pass."""
        ids = [id for id in dict.fromkeys(trial_ids) if len(id) <= limits.ID_LENGTH]
        for id in [id for id in ids if id not in self.store.trials][:100]:  # More would let one body evict every trial.
            self.trial(id)
        for trial in filter(None, map(self.store.trials.get, ids)):
            if not trial.setup.of(Gap):
                trial.setup.add(Gap(gap(f"{what} was refused with {error.status}: {str(error)[:300]}", "refused")))
                self.changed(trial.id)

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
