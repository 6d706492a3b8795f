"""Plays a fork with no frontend, by doing what the original's frontend did."""

from agui_fixture.cases.case import When
from agui_fixture.cases.responses import attempts_of
from agui_fixture.cases.script import End, Hold, Track
from agui_fixture.engine import player
from agui_fixture.engine.intake import make_run
from agui_fixture.engine.journal import Ended, Origin, Play, Run, Sent, Stopped
from agui_fixture.engine.matching import Request, mismatches
from agui_fixture.engine.replay import at_once


def play_like(original: Play, fork: Play, paced: bool, now: float) -> None:
    """The journal keeps no request's body, so each turn takes the branch that it took in the original."""
    before, after = original.loaded.script(paced).turns, fork.loaded.script(paced).turns
    origin = fork.setup.of(Origin)[0]
    if origin.changed["condition"] == "fork":
        _play_alone(fork, after, now)
        return
    new_input = origin.input
    for run in original.of(Run)[: origin.changed.get("turn")]:
        turn = min(run.turn, len(before)) - 1
        request = Request({}, run.kind, run.attempt, run.prompt if new_input is None else new_input)
        track = _branch(after[turn], [track is run.track for track in before[turn]].index(True), request)
        if track is None:
            return
        _play(original, run, fork, make_run(fork, track, request, run.turn, fork.trial_id, None), now)


def _play_alone(fork: Play, turns: list[list[Track]], now: float) -> None:
    """A named fork has turns of its own, so every one that must come is played."""
    case = fork.loaded.case
    for number, (turn, attempt) in enumerate(zip(case.turns, attempts_of(case), strict=True), 1):
        if turn.optional:
            return
        request = Request({}, turn.when.implied_kind if turn.when else "message", attempt, case.input)
        at_once(fork, make_run(fork, turns[number - 1][0], request, number, fork.trial_id, None))
        fork.add(Ended(number, "dropped" if any(step.action == "drop" for step in turn.steps) else "closed", now))


def _branch(tracks: list[Track], taken: int, request: Request) -> Track | None:
    """Only the user's text can differ, so only a branch that asks about it can take the request or lose it."""
    for position, track in enumerate(tracks):
        when = track.source.when or When()
        undecided = When(text=when.text) if position == taken else when
        if (position >= taken or when.text) and not any(mismatches(undecided, request)):
            return track
    return None


def _play(original: Play, model: Run, fork: Play, run: Run, now: float) -> None:
    """A stream that the original's frontend left, or still holds open, ends after as many events."""
    whole = any(end.turn == model.turn and end.how != "left" for end in original.of(Ended))
    remaining = sum(len(sent.send.events) for sent in original.of(Sent) if sent.run is model)
    dropped = False
    fork.add(run)
    for item in player.plan(fork, run):
        if isinstance(item, Sent):
            remaining -= len(item.send.events)
        elif isinstance(item, End):
            dropped = item.drop
        elif isinstance(item, Hold) and item.name is None and original.is_stopped(model):
            fork.add(Stopped(run.turn))
        if remaining <= 0 and not whole:
            break
    fork.add(Ended(run.turn, "dropped" if dropped else "closed" if whole else "left", now))
