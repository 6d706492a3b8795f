"""Streams that are not evidence: the preview of a case, and the history of a thread."""

from collections.abc import Iterator
from typing import Any

from agui_fixture.core import player
from agui_fixture.core.journal import Play, Run, Trial
from agui_fixture.core.request import Request, RunInput
from agui_fixture.language import protocol
from agui_fixture.language.loader import LoadedCase
from agui_fixture.language.script import Hold, Track
from agui_fixture.language.template import dumps, encode


def preview(loaded: LoadedCase, trial_id: str = "preview") -> bytes:
    """The main path: each turn's first branch, with no waits or transport faults, and Stop at a hang."""
    trial = Trial(trial_id)
    play, script, chunks = trial.play(loaded), loaded.script(paced=False), []
    for number, (track, *_) in enumerate(script.turns, 1):
        kind = track.source.when.implied_kind if track.source.when else "message"
        play.attempt += kind == "message" or number == 1
        request = Request({}, kind, play.attempt, loaded.case.input, None, False)
        run = player.open_run(play, track, request, trial_id, f"run-{number}", None)
        if track.source.http:
            chunks.append(b": turn %d is answered with HTTP %d\n\n" % (number, track.source.http.status))
        chunks += _at_once(trial, play, run)
    if script.connect and not script.turns:
        chunks.append(_scripted(play, script.connect, {}))
    return b"".join(chunks)


def is_valid(loaded: LoadedCase) -> bool:
    if loaded.valid is None:
        declared = loaded.case.valid
        loaded.valid = protocol.is_valid(protocol.events_in(preview(loaded))) if declared is None else declared
    return loaded.valid


def history(play: Play, body: RunInput) -> bytes:
    """What `/connect` sends."""
    thread, script = body.get("threadId") or play.trial_id, play.loaded.script(paced=False)
    runs = [run for run in play.runs if run.thread == thread]
    if script.connect and (runs or not script.turns):
        return _scripted(play, script.connect, body)
    told: set[str | None] = {None}
    return b"".join(b"data: %b\n\n" % encode(dumps(event)) for run in runs for event in _retold(run, told))


def _at_once(trial: Trial, play: Play, run: Run) -> Iterator[bytes]:
    for item in player.plan(trial, play, run, preview=True):
        if isinstance(item, bytes):
            yield item
        elif isinstance(item, Hold) and item.name is None:
            run.stopped = True


def _scripted(play: Play, track: Track, body: RunInput) -> bytes:
    trial = Trial(play.trial_id)
    scratch = trial.play(play.loaded)
    scratch.labels = dict(play.labels)
    request = Request(body, "message", max(play.attempt, 1), play.loaded.case.input, None, False)
    thread, run_id = body.get("threadId") or trial.id, "history"
    values = player.slot_values(scratch, track, request, thread, run_id, 0)
    return b"".join(_at_once(trial, scratch, Run(track, "message", request.attempt, thread, run_id, values, None, "")))


def _retold(run: Run, told: set[str | None]) -> Iterator[dict[str, Any]]:
    """A past run without its trace events. RUN_STARTED gains the user's message, as behind CopilotKit's runtime."""
    events = [event for event in protocol.events_in(player.history_of(run)) if isinstance(event, dict)]
    for event in events:
        if isinstance(event.get("metadata"), dict):
            own = {key: value for key, value in event.pop("metadata").items() if not key.startswith("fixture")}
            event.update({"metadata": own} if own else {})
        if event.get("type") == "RUN_STARTED" and run.prompt_id not in told:
            told.add(run.prompt_id)
            messages = [{"id": run.prompt_id, "role": "user", "content": run.prompt}]
            event["input"] = {"threadId": run.thread, "runId": run.id, "messages": messages, "tools": [], "context": []}
        yield event
    if events and not any(event.get("type") in ("RUN_FINISHED", "RUN_ERROR") for event in events):
        yield from protocol.endings(events)
        yield {"type": "RUN_ERROR", "message": "The run ended before it finished", "code": "INCOMPLETE_STREAM"}
