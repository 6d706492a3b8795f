"""Makes a case of what a browser heard from the app's real agent."""

import asyncio
import sys
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from agui_fixture import limits
from agui_fixture.cases.case import Case
from agui_fixture.cli.settings import Settings
from agui_fixture.driver import live
from agui_fixture.driver.stage import Stage
from agui_fixture.driver.take import Site
from agui_fixture.driver.tape import Tape
from agui_fixture.errors import FixtureError
from agui_fixture.importers import output
from agui_fixture.importers.actions import hold_at_stop
from agui_fixture.importers.answer import Answer
from agui_fixture.importers.capture import Capture, CaptureError, Exchange, json_or_text
from agui_fixture.importers.casefile import case_of
from agui_fixture.importers.private import credentials
from agui_fixture.importers.recording import Recording
from agui_fixture.model.session import LiveRun
from agui_fixture.protocol.copilotkit import route_of
from agui_fixture.protocol.events import TERMINAL, type_of
from agui_fixture.protocol.traffic import describe
from agui_fixture.text import without_secrets

_UNREAD = "the recording ended before the page had settled, so no elements are proposed."


def record_in_browser(url: str, settings: Settings, recording: Recording, banner: str) -> None:
    tape, warned = Tape(), set[str]()

    def save(*notes: str) -> None:
        capture = capture_of(tape)
        if capture.exchanges:
            recording.save(replace(capture, notes=[*capture.notes, *notes]))
            return
        for note in set(capture.notes) - warned:
            warned.add(note)
            recording.warn(note)

    try:
        asyncio.run(live.watch(Site(url, settings.ui, settings.check), tape, lambda: print(banner, flush=True), save))
    finally:
        tape.abandon()
        save(*([] if tape.session.last else [_UNREAD]))


async def recorded_turn(stage: Stage, text: str, path: Path | None = None) -> Case:
    """One turn of the real agent, with the runs that the app adds by itself. It is also written to `path`."""
    tape = await live.say(stage, text)
    capture = capture_of(tape)
    if len(capture.exchanges) < len(tape.runs) or not tape.runs:
        cause = " ".join(capture.notes) or "The app made no run."
        raise FixtureError(f"The real agent's answer could not be recorded. {cause[0].upper()}{cause[1:]}")
    for run, exchange in zip(tape.runs, capture.exchanges, strict=True):
        if failure := _failure(exchange):
            raise FixtureError(
                f"The real agent failed, so there is nothing to fork: {describe('POST', run.url)} {failure}"
            )
    try:
        written = case_of(capture)
    except CaptureError as error:
        raise FixtureError(f"The real agent's answer is too long: {error}") from None
    if path:
        output.save({path: written}, force=True)
        print(output.summary(path, written), *written.remarks(), sep="\n", file=sys.stderr, flush=True)
    return written.document("The real agent's answer").validate(Case)


def _failure(exchange: Exchange) -> str | None:
    last = next((frame.value for frame in reversed(exchange.frames) if type_of(frame.value) in TERMINAL), None)
    if exchange.refusal:
        return f"answered {exchange.refusal[0]}, and not with an AG-UI stream."
    if last is None:
        return "broke off before RUN_FINISHED." if exchange.dropped else "ended without RUN_FINISHED."
    if last["type"] == "RUN_ERROR":
        return f'ended on RUN_ERROR, "{without_secrets(str(last.get("message")))[:200]}".'
    return None


def capture_of(tape: Tape) -> Capture:
    """The runs that are over, and what the user did up to the next one."""
    capture, actions = Capture("a recording", []), tape.session.actions
    places = [0]  # `places[n]` says how many of the first n runs are turns of the case.
    for number, run in enumerate(takewhile(lambda each: each.end, tape.runs), 1):
        exchange, notes = _exchange(run)
        capture.notes += [f"run {number}: {note}" for note in notes]
        if exchange:
            exchange.private += [*tape.cookies, *tape.session.secrets.values()]
            if stop := next((each for each in actions if (each.kind, each.runs) == ("stop", number)), None):
                hold_at_stop(exchange, stop)
            capture.exchanges.append(exchange)
        places.append(len(capture.exchanges))
    done = [each._replace(runs=places[each.runs]) for each in actions if each.runs < len(places)]
    capture.session = replace(tape.session, actions=done)
    return capture


def _exchange(run: LiveRun) -> tuple[Exchange | None, list[str]]:
    exchange = Exchange(
        request=route_of("", json_or_text(run.body))[1],
        began_ms=run.began_ms,
        ended_ms=run.ended_ms,
        dropped=run.end == "dropped",
        abandoned=run.end == "abandoned",
        private=credentials(run.url, run.headers),
    )
    if not run.status and exchange.dropped:
        return None, [f"{describe('POST', run.url)} got no answer, so it is left out. Check that the agent runs."]
    answer = Answer(exchange, run.status, run.content_type) if run.status else Answer(exchange)
    for chunk, ms in run.chunks:
        answer.feed(chunk, ms)
    is_run = answer.close()
    if answer.on_channel:
        answer.notes.append("the run's events went over a WebSocket, so it is left out. Use `record --upstream`.")
    if run.size > limits.CASE_BYTES:
        answer.notes.append(f"only the first {limits.CASE_BYTES // limits.MB} MB of the answer are kept.")
    return exchange if is_run else None, answer.notes
