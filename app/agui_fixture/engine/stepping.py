"""Writes a turn as steps, one JSON line each, which the script in an attached page hands to the app one at a time."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from pydantic_core import to_json

from agui_fixture.cases.case import Wire
from agui_fixture.cases.script import Emit, End, Hold, Pause, Raw
from agui_fixture.cases.transports import refusal_of
from agui_fixture.cases.values import filled
from agui_fixture.engine import player
from agui_fixture.engine.delivery import delivered, is_relayed
from agui_fixture.engine.encoding import Wired, pieces
from agui_fixture.engine.journal import Play, Run, Sent
from agui_fixture.engine.timeline import at_end, at_event
from agui_fixture.model.findings import At
from agui_fixture.protocol import channel, sse

MEDIA_TYPE = "application/x-ndjson"
# The page comes to rest between two steps, which stands in for any pause that is shorter than this.
_SHORTEST_WAIT = 0.5
# A longer run of deltas is stepped at a few places, and so is a longer stretch of any events.
_TEXT_STEPS, _DELTA_STEPS, _STEPS = 4, 8, 40
ScriptedReply = tuple[int, dict[str, str], bytes]


class _Frame(NamedTuple):
    data: Any  # Its bytes on SSE. On the channel it is the event, or None where the socket breaks.
    at: At | None
    emit: Emit


def stepped(play: Play, run: Run, scripted: ScriptedReply | None, socket_url: str | None = None) -> Wired:
    """`scripted` is the turn's HTTP answer, if it has one. With `socket_url`, the run is on the channel."""
    relayed, last = is_relayed(play, run), At(turn=run.turn, index=0, type="REQUEST")
    if scripted and not relayed:
        status, headers, body = scripted
        yield _line(status=status, headers=headers, at=last) + _line(data=[body.decode("latin-1")])
        yield _line(end="closed", at={**last, "type": "HTTP_ERROR"})
        return
    if socket_url:
        credentials = channel.credentials(socket_url, f"stepped-{run.turn}", run.thread, run.id)
        yield _line(status=200, channel={"credentials": credentials, "refusal": refusal_of(run.track.source)}, at=last)
    else:
        yield _line(status=200, headers={"content-type": "text/event-stream"}, at=last)
    on_channel = socket_url is not None
    wire = run.track.wire or Wire()
    wire = wire.model_copy(update={"newline": "lf"}) if relayed else wire
    waiting: list[_Frame] = []
    offset, dropped = 0, False
    for item in player.plan(play, run, delivered):
        if isinstance(item, Sent):
            waiting += _frames(item, on_channel)
            last = next((frame.at for frame in reversed(waiting) if frame.at), last)
        elif isinstance(item, End):
            dropped = item.drop
            yield item
        elif _interrupts(item):
            lines, offset = _lines(waiting, wire, offset, on_channel)
            waiting = []
            yield lines + (_line(wait=item.seconds) if isinstance(item, Pause) else _hold_line(item))
            yield from [item] if isinstance(item, Hold) else []
    how = "dropped" if dropped else "closed"
    yield _lines(waiting, wire, offset, on_channel)[0] + _line(end=how, at=at_end(last, dropped))


def _interrupts(item: Pause | Hold) -> bool:
    return not item.checkpoint if isinstance(item, Hold) else item.seconds >= _SHORTEST_WAIT and not item.fixed


def _hold_line(hold: Hold) -> bytes:
    """A driver acts once its stream is held, so a stream that waits for a person must look as if it still ran."""
    return _line() if hold.upcoming else _line(hold=hold.name or "hang")


def _line(**fields: Any) -> bytes:
    return to_json(fields) + b"\n"


def _frames(sent: Sent, on_channel: bool) -> Iterator[_Frame]:
    index = sent.first
    for emit in sent.send.emits:
        if isinstance(emit.event, Raw):
            yield _Frame(None if on_channel else sse.to_bytes(emit.event.text), None, emit)
        else:
            event = filled(emit.event, sent.run.values)
            yield _Frame(event if on_channel else sse.encode([event]), at_event(sent.run.turn, index, emit.event), emit)
            index += 1


def _lines(frames: list[_Frame], wire: Wire, offset: int, on_channel: bool) -> tuple[bytes, int]:
    lines, start = [], 0
    for stop in _stops(frames, wire.burst):
        group, start = frames[start : stop + 1], stop + 1
        if on_channel:
            content = {"events": [frame.data for frame in group]}
        else:
            data = pieces(b"".join(frame.data for frame in group), offset, wire)
            offset += sum(map(len, data))
            content = {"data": [piece.decode("latin-1") for piece in data]}
        at = next((frame.at for frame in reversed(group) if frame.at), None)
        lines.append(_line(**content, at=at, checkpoint=group[-1].emit.checkpoint))
    return b"".join(lines), offset


def _stops(frames: list[_Frame], burst: bool) -> list[int]:
    """The frames after which the page is read."""
    stops: list[int] = []
    for kind, run in groupby(range(len(frames)), lambda place: at["type"] if (at := frames[place].at) else ""):
        most = _TEXT_STEPS if "MESSAGE_C" in kind else _DELTA_STEPS if kind else 0
        stops += _spread(list(run), most)
    marked = [
        place for place, frame in enumerate(frames) if frame.emit.checkpoint or (frame.emit.carried and not burst)
    ]
    return sorted({*([] if burst else _spread(stops, _STEPS)), *marked, *range(len(frames))[-1:]})


def _spread(places: list[int], most: int) -> list[int]:
    """Picks the first two places, where a page first draws and first redraws, and then others at even strides."""
    if len(places) <= most or not most:
        return places[:most]
    return places[:2] + [places[1 + (len(places) - 2) * step // (most - 2)] for step in range(1, most - 1)]
