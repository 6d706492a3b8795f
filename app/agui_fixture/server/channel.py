"""The HTTP side of the Intelligence channel: a run or a connect is answered with credentials for the socket."""

import asyncio
from contextlib import suppress

from pydantic_core import to_json
from starlette.requests import HTTPConnection
from starlette.types import Scope, Send

from agui_fixture.cases.transports import refusal_of
from agui_fixture.engine import channel as feeds
from agui_fixture.engine import player, replay
from agui_fixture.engine.delivery import delivered
from agui_fixture.engine.journal import Play, Run, Sent
from agui_fixture.protocol import channel
from agui_fixture.protocol.events import Event
from agui_fixture.protocol.request import RunInput
from agui_fixture.server import stream
from agui_fixture.server.asgi import JSON, Reply, respond
from agui_fixture.server.service import Service
from agui_fixture.server.tickets import Ticket

# This is as long as the client waits for the answer to its join.
_JOIN_SECONDS = 10
# The event loop keeps only weak references to tasks.
_playing: set[asyncio.Task[None]] = set()


def url(scope: Scope) -> str:
    """The socket's URL, on the host by which the client reached this server."""
    base = HTTPConnection(scope).base_url
    return str(base.replace(scheme="wss" if base.is_secure else "ws", path=scope.get("root_path", "") + channel.PATH))


def _admit(service: Service, ticket: Ticket, scope: Scope) -> Reply:
    token = service.tickets.issue(ticket)
    return 200, [JSON], to_json(channel.credentials(url(scope), token, ticket.thread, ticket.run_id))


async def start(service: Service, play: Play, run: Run, scope: Scope, send: Send) -> None:
    """As behind the real runtime, the run goes on whether or not a socket reads it."""
    feed = feeds.of_run(play, run)  # Every join reads the same feed, so a rejoin goes on where the last socket ended.
    ticket = Ticket(play.trial_id, run.thread, run.id, lambda _: feed, refusal_of(run.track.source))
    task = asyncio.create_task(_play(service, play, run, ticket))
    _playing.add(task)
    task.add_done_callback(_playing.discard)
    await respond(send, *_admit(service, ticket, scope))


async def _play(service: Service, play: Play, run: Run, ticket: Ticket) -> None:
    # Otherwise a slow join would turn the case's first pauses into a burst.
    with suppress(TimeoutError):
        await asyncio.wait_for(ticket.joined.wait(), 0 if ticket.refusal else _JOIN_SECONDS)
    # The sockets read events from the journal, so no bytes are needed here.
    plan = (b"" if isinstance(item, Sent) else item for item in player.plan(play, run, delivered))
    async for _ in stream.paced(service, play, run, plan):
        for wake in ticket.wakers:
            wake()


def plain_run(service: Service, trial_id: str | None, events: list[Event], scope: Scope) -> Reply:
    first, feed = events[0], feeds.of_events(events)
    return _admit(service, Ticket(trial_id or "default", first["threadId"], first["runId"], lambda _: feed), scope)


def connect(service: Service, plays: list[Play], body: RunInput, scope: Scope) -> Reply:
    plays = [play for play in plays if replay.has_history(play, body)]
    if not plays:
        return 204, [], b""
    thread = body.get("threadId") or plays[0].trial_id
    runs = [run for play in plays for run in replay.kept_runs(play) if run.thread == thread]
    running = [run.id for play in plays for run in play.open_runs() if run.thread == thread]
    # A client whose socket is refused asks here for new credentials, and those must fare no better.
    refused = any(refusal_of(run.track.source) == "refuse" for run in runs[-1:])
    ticket = Ticket(
        plays[0].trial_id,
        thread,
        running[-1] if running else None,
        lambda seen: feeds.of_thread(plays, body, seen),
        "refuse" if refused else None,
    )
    return _admit(service, ticket, scope)
