"""Carries out a plan: the one module that streams and sleeps."""

from collections.abc import AsyncIterator
from time import monotonic
from typing import Literal

from pydantic_core import to_json
from sse_starlette import EventSourceResponse
from starlette.types import Message, Receive, Scope, Send

from agui_fixture.cases.case import Http
from agui_fixture.cases.script import End, Hold, Pause
from agui_fixture.engine import player, stepping
from agui_fixture.engine.by_hand import last_held
from agui_fixture.engine.encoding import Wired, on_wire
from agui_fixture.engine.journal import Ended, Gap, Held, Observed, Play, Released, Run, StepMode, Stopped
from agui_fixture.engine.screen_checks import checkpoint_is_met
from agui_fixture.engine.timeline import Timeline
from agui_fixture.model.findings import gap
from agui_fixture.server import by_hand
from agui_fixture.server.asgi import JSON, SSE, Headers, respond
from agui_fixture.server.service import Service, Waiter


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
    service: Service,
    play: Play,
    run: Run,
    steps: bool,
    socket_url: str | None,
    scope: Scope,
    receive: Receive,
    send: Send,
) -> None:
    track = run.track
    if steps:
        scripted = None
        if track.source.http:
            status, headers, body = scripted_reply(track.source.http)
            scripted = (status, {name.decode(): value.decode() for name, value in headers}, body)
        lines = stepping.stepped(play, run, scripted, socket_url)
        await _Stream(service, play, run, steps).send(lines, scope, receive, send)
        return
    plan = on_wire(player.plan(play, run), track.wire)
    if not track.instant or (play.setup.of(StepMode) and not track.source.http):
        await _Stream(service, play, run, steps).send(plan, scope, receive, send)
        return
    status, headers, body = 200, SSE, b"".join([item for item in plan if type(item) is bytes])
    if track.source.http:
        status, headers, body = scripted_reply(track.source.http)
    play.add(Ended(run.turn, "closed", monotonic()))
    await respond(send, status, headers, body)


async def paced(service: Service, play: Play, run: Run, plan: Wired) -> AsyncIterator[bytes]:
    """Carries out a plan that has no response of its own."""
    with service.waiter(play.trial_id) as waiter:
        async for chunk in _Stream(service, play, run, steps=False).chunks(plan, waiter):
            yield chunk


class _Stream:
    def __init__(self, service: Service, play: Play, run: Run, steps: bool) -> None:
        self.service, self.play, self.run, self.steps = service, play, run, steps
        self.ended: str | None = None

    def _add(self, entry: object) -> None:
        self.play.add(entry)
        self.service.changed(self.play.trial_id)

    def _end(self, how: Literal["closed", "dropped", "left"]) -> None:
        self.ended = how
        self._add(Ended(self.run.turn, how, monotonic()))

    async def send(self, plan: Wired, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_unless_dropped(message: Message) -> None:
            # A response that is never completed makes the server break the connection.
            if self.ended != "dropped" or self.steps:
                await send(message)

        with self.service.waiter(self.play.trial_id) as waiter:
            response = EventSourceResponse(
                self.chunks(plan, waiter), headers={"Cache-Control": "no-cache"}, sep="\n", ping=0
            )
            if self.steps:
                response.headers["content-type"] = stepping.MEDIA_TYPE
            try:
                await response(scope, receive, send_unless_dropped)
            finally:
                if not self.ended:  # The client left, which is how some clients stop a run.
                    if not self.play.is_stopped(self.run):
                        self.play.add(Stopped(self.run.turn))
                    self._end("left")

    async def chunks(self, plan: Wired, waiter: Waiter) -> AsyncIterator[bytes]:
        service, play, run = self.service, self.play, self.run
        due = monotonic()  # Pauses add to this, so that lateness does not build up.
        batch: list[bytes] = []
        dropped = False
        for item in plan:
            if type(item) is bytes:
                batch.append(item)
                continue
            if batch:
                yield b"".join(batch)
                batch = []
                if play.setup.of(Released):
                    service.changed(play.trial_id)  # A step may have released a gate.
            if type(item) is Pause:
                due = monotonic() + item.seconds if item.fixed else due + item.seconds * service.pace
                stopped = play.is_stopped(run)
                while monotonic() < due and play.is_stopped(run) == stopped and not service.closing:
                    await waiter.sleep(due)
            elif type(item) is Hold:
                await self._hold(item, waiter)
                due = monotonic()
            elif type(item) is End:
                dropped = item.drop
            if service.closing:
                return
        self._end("dropped" if dropped else "closed")
        if batch:
            yield b"".join(batch)

    async def _hold(self, hold: Hold, waiter: Waiter) -> None:
        play, run, began = self.play, self.run, monotonic()
        if hold.upcoming:
            await by_hand.hold(self.service, play, run, hold.upcoming, waiter)
            return
        self._add(Held(run.turn, None if hold.checkpoint else hold.name or "hang"))
        while not (play.is_stopped(run) or self.service.closing or self._is_over(hold)):
            # A person may be holding what this stream waits for, so the deadline starts again after each step.
            deadline = max(began, last_held(play.setup, monotonic())) + hold.deadline
            if monotonic() >= deadline:
                if hold.name and not hold.checkpoint:
                    play.add(Gap(gap(f"The gate `{hold.name}` was not released within {hold.deadline:g} s.")))
                break
            await waiter.sleep(deadline)
        self._add(Held(run.turn, None))

    def _is_over(self, hold: Hold) -> bool:
        if not (hold.checkpoint and hold.name):
            return Released(hold.name or "hang") in self.play.setup.of(Released)
        reports = [entry.observation for entry in self.play.of(Observed) if entry.observation.checkpoint == hold.name]
        return checkpoint_is_met(self.play.loaded.case.expect, hold.name, reports[-1:], Timeline(self.play))
