"""Streams that are not evidence: the preview of a case, and the history of a thread."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from agui_fixture.cases.loader import LoadedCase
from agui_fixture.cases.script import Hold, Raw, Send, Track
from agui_fixture.engine import player
from agui_fixture.engine.encoding import encode
from agui_fixture.engine.intake import make_run
from agui_fixture.engine.journal import Ended, Play, Run, Sent, Stopped, ThreadDeleted, TrialJournal
from agui_fixture.engine.matching import Request
from agui_fixture.protocol import rules, sse
from agui_fixture.protocol.events import Event
from agui_fixture.protocol.request import RunInput
from agui_fixture.protocol.runtime import Relay


def main_path(loaded: LoadedCase, trial_id: str = "preview") -> Play:
    """Each turn's first branch, played with no waits, and with Stop at a hang."""
    play, script, attempt = TrialJournal(trial_id).play(loaded), loaded.script(paced=False), 0
    for turn, (track, *_) in enumerate(script.turns, 1):
        kind = track.source.when.implied_kind if track.source.when else "message"
        attempt += kind == "message" or turn == 1
        at_once(play, make_run(play, track, Request({}, kind, attempt, loaded.case.input), turn, trial_id, None))
    return _scripted(play, script.connect, {}) if script.connect and not script.turns else play


def preview(loaded: LoadedCase, trial_id: str = "preview") -> bytes:
    chunks = []
    for entry in main_path(loaded, trial_id).entries:
        if isinstance(entry, Run) and (http := entry.track.source.http):
            chunks.append(sse.comment(f"turn {entry.turn} is answered with HTTP {http.status}").encode())
        elif isinstance(entry, Sent):
            chunks.append(_without_faults(entry))
    return b"".join(chunks)


@lru_cache(maxsize=1024)
def is_valid(loaded: LoadedCase) -> bool:
    """The preview is read as a client would read it, since `raw` text may hold frames too."""
    return rules.is_valid(sse.decode(preview(loaded))) if loaded.case.valid is None else loaded.case.valid


def turns(loaded: LoadedCase) -> list[list[Any]]:
    """The events of each stream on the main path, as a client would read them."""
    play = main_path(loaded)
    streams: dict[int, list[bytes]] = {run.turn: [] for run in play.of(Run)}
    for sent in play.of(Sent):
        streams[sent.run.turn].append(_without_faults(sent))
    return [list(sse.decode(b"".join(chunks))) for chunks in streams.values()]


def kept_runs(play: Play) -> list[Run]:
    """The runs whose thread the app has not deleted."""
    deleted = {entry.turn for entry in play.of(ThreadDeleted)}
    return [run for run in play.of(Run) if run.turn not in deleted]


def history(play: Play, body: RunInput) -> Iterator[bytes | None]:
    """What `/connect` sends. It follows an open run to its end, and gives None while that run has nothing new."""
    if track := _own_history(play, body):
        yield b"".join(map(_without_faults, _scripted(play, track, body).of(Sent)))
    else:
        yield from (sse.encode(events) if events else None for events in history_events(play, body))


def history_events(play: Play, body: RunInput) -> Iterator[list[Event]]:
    """The same as batches of events. A batch is empty while an open run has nothing new."""
    if track := _own_history(play, body):
        yield from filter(None, [list(player.events_of(_scripted(play, track, body).of(Sent)))])
        return
    told: set[str | None] = {None}
    for run in _runs_asked_for(play, body):
        yield from _retold(play, run, told)


def has_history(play: Play, body: RunInput) -> bool:
    return bool(_own_history(play, body) or _runs_asked_for(play, body))


def _runs_asked_for(play: Play, body: RunInput) -> list[Run]:
    return [run for run in kept_runs(play) if run.thread == (body.get("threadId") or play.trial_id)]


def _own_history(play: Play, body: RunInput) -> Track | None:
    script = play.loaded.script(paced=False)
    return script.connect if not script.turns or _runs_asked_for(play, body) else None


def stored_events(play: Play, thread: str) -> Iterator[Event]:
    """The events that CopilotKit's runtime would hold for the thread's ended runs."""
    told: set[str | None] = {None}
    ended = {entry.turn for entry in play.of(Ended)}
    for run in kept_runs(play):
        if run.thread == thread and run.turn in ended:
            relay = Relay()
            yield from (kept for events in _retold(play, run, told) for event in events for kept in relay.take(event))


def _without_faults(sent: Sent) -> bytes:
    emits = [emit for emit in sent.send.emits if not (isinstance(emit.event, Raw) and emit.event.fault)]
    return encode(sent.send if len(emits) == len(sent.send.emits) else Send(emits), sent.run.values)


def at_once(play: Play, run: Run) -> None:
    play.add(run)
    for item in player.plan(play, run):
        if isinstance(item, Hold) and item.name is None:
            play.add(Stopped(run.turn))


def _scripted(play: Play, track: Track, body: RunInput) -> Play:
    """Plays the case's `connect` steps into a journal of their own."""
    scratch, attempt = (
        TrialJournal(play.trial_id).play(play.loaded),
        max((run.attempt for run in play.of(Run)), default=1),
    )
    request = Request(body, "message", attempt, play.loaded.case.input)
    at_once(scratch, make_run(play, track, request, 0, body.get("threadId") or play.trial_id, "history"))
    return scratch


def _retold(play: Play, run: Run, told: set[str | None]) -> Iterator[list[Event]]:
    """A run in batches, up to its end. A batch is empty when an open run has sent nothing new."""
    events: list[Event] = []
    position, is_open = 0, True
    while is_open:
        is_open = all(entry.turn != run.turn for entry in play.of(Ended))
        entries, position = play.of(Sent)[position:], len(play.of(Sent))
        batch = [_as_history(event, run, told) for event in player.history_of(entries, run) if isinstance(event, dict)]
        events += batch
        if batch or is_open:
            yield batch
    if events and not any(event.get("type") in rules.TERMINAL for event in events):
        error = {"type": "RUN_ERROR", "message": "The run ended before it finished", "code": "INCOMPLETE_STREAM"}
        yield [*rules.endings(events), error]


def _as_history(event: Event, run: Run, told: set[str | None]) -> Event:
    """The event without its trace events. RUN_STARTED gains the user's message, as behind CopilotKit's runtime."""
    if isinstance(event.get("metadata"), dict):
        own = {key: value for key, value in event.pop("metadata").items() if not key.startswith("fixture")}
        event.update({"metadata": own} if own else {})
    if event.get("type") == "RUN_STARTED" and run.prompt_id not in told:
        told.add(run.prompt_id)
        messages = [{"id": run.prompt_id, "role": "user", "content": run.prompt}]
        event["input"] = {"threadId": run.thread, "runId": run.id, "messages": messages, "tools": [], "context": []}
    return event
