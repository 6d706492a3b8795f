"""What a client reads on the Intelligence channel. The journal is the channel's log."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from agui_fixture.cases.script import Raw
from agui_fixture.cases.values import filled
from agui_fixture.engine import replay
from agui_fixture.engine.journal import Ended, Play, Run, Sent
from agui_fixture.protocol import channel
from agui_fixture.protocol.request import RunInput


class Push(NamedTuple):
    event: str
    payload: Any


class Drop:
    """The socket breaks here, and the rest goes to the next one."""


# None says that there is nothing new yet.
Feed = Iterator[Push | Drop | None]


def of_run(play: Play, run: Run) -> Feed:
    position, is_open = 0, True
    while is_open:
        is_open = all(entry.turn != run.turn for entry in play.of(Ended))
        entries, position = play.of(Sent)[position:], len(play.of(Sent))
        for emit in (emit for sent in entries if sent.run is run for emit in sent.send.emits):
            yield Drop() if isinstance(emit.event, Raw) else Push(channel.EVENT, filled(emit.event, run.values))
        if is_open and not entries:
            yield None


def of_events(events: Iterable[Any]) -> Feed:
    return (Push(channel.EVENT, event) for event in events)


def of_thread(plays: list[Play], body: RunInput, seen: Any) -> Feed:
    """The thread's history after the event `seen`, and then its open run. An unknown event means all of it."""
    batches = (batch for play in plays for batch in replay.history_events(play, body))
    backlog: list[Any] = []
    for batch in batches:
        if not batch:
            break
        backlog += batch
    # A case's own `connect` steps have no ids.
    backlog = [
        event if channel.id_of(event) else channel.with_id(event, f"history:{n}") for n, event in enumerate(backlog)
    ]
    ids = [channel.id_of(event) for event in backlog]
    yield from of_events(backlog[ids.index(seen) + 1 :] if seen and seen in ids else backlog)
    latest = ids[-1] if ids else None
    yield Push("replay_complete", {"latestEventId": latest})
    for batch in batches:
        yield from of_events(batch) if batch else [None]
        latest = channel.id_of(batch[-1]) if batch else latest
    yield Push("stream_idle", {"latestEventId": latest})
