"""Step mode: holds a trial for a person, and does what they ask."""

from time import monotonic

from agui_fixture.cases.script import Upcoming
from agui_fixture.engine import by_hand
from agui_fixture.engine.journal import Paused, Play, Resumed, Run, StepMode, TrialJournal
from agui_fixture.errors import conflict
from agui_fixture.model.api import StepAction, Stepping
from agui_fixture.server.service import Service, Waiter

# A step's entries hold roughly this much memory.
_STEP_BYTES = 1000


def state(trial: TrialJournal) -> Stepping:
    return {
        "trial": trial.id,
        "on": by_hand.is_on(trial.setup),
        "held": [by_hand.shown(paused) for paused in by_hand.open_holds(trial.setup)],
        "failed": [id for id, play in trial.plays.items() if by_hand.was_failed(play)],
    }


def act(service: Service, trial: TrialJournal, action: StepAction, id: int | None) -> None:
    holds = by_hand.open_holds(trial.setup)
    if action in ("hold", "run-on"):
        if by_hand.is_on(trial.setup) != (action == "hold"):
            trial.setup.add(StepMode(action == "hold"))
        ended = holds if action == "run-on" else []
    else:
        ended = [paused for paused in holds if id in (None, paused.id)][:1]
        if not ended:
            what = "Nothing in this trial is held" if id is None else f"The hold {id} is over"
            raise conflict(f"{what}. GET /trials/<id>/step shows what is held now.")
        if action == "fail" or action == "drop":
            if ended[0].run is None:
                raise conflict("No stream is held here, so there is none to fail. Use `next` or `run-on`.")
            by_hand.alter(trial.plays[ended[0].case_id], action, ended[0].upcoming.at)
    for paused in ended:
        trial.setup.add(Resumed(paused.id, monotonic()))
    service.store.grow(service.trial(trial.id), _STEP_BYTES)
    service.changed(trial.id)


def _keep(service: Service, play: Play) -> bool:
    """Keeps a held trial, and the healthy runs that judge it, from expiring. False says that it was cleared."""
    trials = service.store.trials
    if play.trial_id not in trials or trials[play.trial_id].setup is not play.setup:
        return False
    for each in (*(play.attached.healthy if play.attached else ()), play):
        if each.trial_id in trials:
            service.trial(each.trial_id)
    return True


async def hold(service: Service, play: Play, run: Run | None, upcoming: Upcoming, waiter: Waiter) -> None:
    """Waits for the person, with no deadline. With no run, it is a driver that waits."""
    if not by_hand.is_on(play.setup):  # The person left step mode while the last event was being written.
        return
    paused = Paused(len(play.setup.of(Paused)) + 1, play.loaded.id, run, upcoming)
    was_stopped = run and play.is_stopped(run)
    play.setup.add(paused)
    service.changed(play.trial_id)
    try:
        while paused in by_hand.open_holds(play.setup) and was_stopped == (run and play.is_stopped(run)):
            if service.closing or not _keep(service, play):
                play.setup.add(StepMode(False))  # Nobody could let the next event go.
                break
            await waiter.sleep(monotonic() + min(1, service.options.retention / 4))
    finally:
        if paused in by_hand.open_holds(play.setup):
            play.setup.add(Resumed(paused.id, monotonic()))
            if run and not was_stopped:
                by_hand.alter(play, "left", upcoming.at)
            service.changed(play.trial_id)
