"""Carries out a plan: the one module that streams and sleeps."""

import re
from collections.abc import AsyncIterator, Iterator
from time import monotonic

from pydantic_core import to_json
from sse_starlette import EventSourceResponse
from starlette.types import Message, Receive, Scope, Send

from agui_fixture.core import player
from agui_fixture.core.checks import checkpoint_is_met
from agui_fixture.core.journal import Play, Run, Trial
from agui_fixture.language.case import Http, Wire
from agui_fixture.language.script import End, Hold, Pause
from agui_fixture.server.asgi import JSON, SSE, Headers, respond
from agui_fixture.server.service import Service, Waiter

# Long enough for split bytes to leave in separate packets.
BETWEEN_PIECES = Pause(0.002, fixed=True)
_MULTI_BYTE_START = re.compile(rb"[\xc0-\xff]")


def scripted_reply(http: Http) -> tuple[int, Headers, bytes]:
    if isinstance(http.body, str):
        html = http.body.lstrip().startswith("<")
        body, headers = http.body.encode(), {b"content-type": b"text/html" if html else b"text/plain"}
    else:
        body, headers = to_json(http.body), dict([JSON])
    headers.update({name.lower().encode(): value.strip().encode() for name, value in http.headers.items()})
    framing = (b"content-length", b"transfer-encoding")
    return (
        http.status,
        [item for item in headers.items() if item[0] not in framing],
        b"" if http.status in (204, 304) else body,
    )


async def answer(
    service: Service, trial: Trial, play: Play, run: Run, cors: Headers, scope: Scope, receive: Receive, send: Send
) -> None:
    track, plan = run.track, player.plan(trial, play, run)
    if track.wire:
        plan = _on_wire(plan, track.wire)
    if not track.instant:
        await _Stream(service, trial, play, run).send(plan, cors, scope, receive, send)
        return
    status, headers, body = 200, SSE, b"".join(plan)  # type: ignore[arg-type]  # An instant plan has only bytes.
    if track.source.http:
        status, headers, body = scripted_reply(track.source.http)
    _close(service, play, run)
    await respond(send, status, headers + cors, body)


def _close(service: Service, play: Play, run: Run) -> None:
    run.open, run.holding = False, None
    play.touch(monotonic())
    service.changed(play.trial_id)


def _on_wire(plan: player.Plan, wire: Wire) -> player.Plan:
    offset = 0
    for item in plan:
        if not isinstance(item, bytes):
            yield item
            continue
        data = item.replace(b"\n", b"\r\n") if wire.newline == "crlf" else item
        start = 0
        for cut in _cuts(data, offset, wire):
            if start < cut < len(data):
                yield data[start:cut]
                yield BETWEEN_PIECES
                start = cut
        yield data[start:]
        offset += len(data)


def _cuts(data: bytes, offset: int, wire: Wire) -> Iterator[int]:
    if isinstance(wire.split, int):
        yield from range(0, len(data), wire.split)
    elif isinstance(wire.split, list):
        yield from sorted(cut - offset for cut in wire.split)
    elif wire.split:
        yield from (match.end() for match in _MULTI_BYTE_START.finditer(data))


class _Stream:
    def __init__(self, service: Service, trial: Trial, play: Play, run: Run) -> None:
        self.service, self.trial, self.play, self.run = service, trial, play, run
        self.dropped = False

    async def send(self, plan: player.Plan, cors: Headers, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_unless_dropped(message: Message) -> None:
            # A response that is never completed makes the server break the connection.
            if not self.dropped:
                await send(message)

        with self.service.waiter(self.trial.id) as waiter:
            # The frames are ready-made bytes with LF line ends: the AG-UI client cannot read CRLF.
            response = EventSourceResponse(
                self._chunks(plan, waiter), headers={"Cache-Control": "no-cache"}, sep="\n", ping=0
            )
            response.raw_headers += cors
            try:
                await response(scope, receive, send_unless_dropped)
            finally:
                if self.run.open:  # The client left, which is how some clients stop a run.
                    self.run.stopped = True
                    self.run.complete |= self.run.track.source.abortable
                    _close(self.service, self.play, self.run)

    async def _chunks(self, plan: player.Plan, waiter: Waiter) -> AsyncIterator[bytes]:
        service, run = self.service, self.run
        due = monotonic()  # Pauses add to this, so that lateness does not build up.
        batch: list[bytes] = []
        for item in plan:
            if type(item) is bytes:
                batch.append(item)
                continue
            if batch:
                yield b"".join(batch)
                batch = []
                if self.trial.setup:
                    service.changed(self.trial.id)  # A step may have released a gate.
            if type(item) is Pause:
                due = monotonic() + item.seconds if item.fixed else due + item.seconds * service.pace
                stopped = run.stopped
                while monotonic() < due and run.stopped == stopped and not service.closing:
                    await waiter.sleep(due)
            elif type(item) is Hold:
                await self._hold(item, waiter)
                due = monotonic()
            elif type(item) is End:
                self.dropped = True
            if service.closing:
                return
        _close(service, self.play, run)
        if batch:
            yield b"".join(batch)

    async def _hold(self, hold: Hold, waiter: Waiter) -> None:
        run, deadline = self.run, monotonic() + hold.deadline
        run.holding, self.play.row = None if hold.checkpoint else hold.name or "hang", None
        self.service.changed(self.trial.id)
        while not (run.stopped or self.service.closing or self._is_over(hold)):
            if monotonic() >= deadline:
                if hold.name and not hold.checkpoint:
                    self.play.add_gap(f"The gate `{hold.name}` was not released within {hold.deadline:g} s.")
                break
            await waiter.sleep(deadline)
        run.holding, self.play.row = None, None

    def _is_over(self, hold: Hold) -> bool:
        if hold.checkpoint:
            reports = (item for item in reversed(self.play.observations) if item.checkpoint == hold.name)
            return (report := next(reports, None)) is not None and checkpoint_is_met(
                self.play.loaded.case.expect, report
            )
        return self.trial.setup is not None and (hold.name or "hang") in self.trial.setup.released
