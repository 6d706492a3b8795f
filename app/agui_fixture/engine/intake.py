"""Takes a request as the next turn of a case."""

from collections.abc import Sequence
from hashlib import sha256
from itertools import takewhile
from typing import Any, NamedTuple

from agui_fixture import limits
from agui_fixture.cases.script import Script, Track
from agui_fixture.engine.journal import Channelled, Gap, Lacked, Objected, Offered, Origin, Play, Routed, Run, Sent
from agui_fixture.engine.matching import Request, mismatches
from agui_fixture.engine.player import events_of
from agui_fixture.errors import FixtureError, conflict, over_limit
from agui_fixture.model.findings import gap
from agui_fixture.protocol import request as requests
from agui_fixture.protocol.channel import Transport
from agui_fixture.protocol.consent import answer_of
from agui_fixture.protocol.events import type_of
from agui_fixture.protocol.request import RunInput
from agui_fixture.protocol.rules import answered_calls
from agui_fixture.protocol.sse import dumps

FOLLOW_UP = "follow-up"
LAST_WORD = "Is there anything else?"
UNCLEAR = (
    "The answer to the approval reads as neither a yes nor a no, so it was refused. "
    "Set `yes_answers` in agui-fixture.yaml to the payload that your app sends for a yes."
)
_NO_RUNTIME = (
    "Only a CopilotKit app can use the Intelligence channel, and this run came as plain AG-UI. Use --transport sse."
)


class Stepped(NamedTuple):
    """What comes with an attached page's request."""

    click: str
    via_runtime: bool
    opening: bool = False  # The app made the run by itself as it loaded.


def begin(
    play: Play, script: Script, body: RunInput, yes_answers: Sequence[Any] = (), stepped: Stepped | None = None
) -> Run:
    runs = play.of(Run)
    if play.entries and sum(len(play.of(kind)) for kind in (Run, Objected, Lacked, Gap)) >= limits.RUNS_PER_CASE:
        raise over_limit(f"This trial made {limits.RUNS_PER_CASE} requests for the case. Use a new trial id.", 429)
    thread = body.get("threadId") or play.trial_id
    prompt = next(requests.user_messages(body), None)
    text = requests.text_of(prompt) if prompt else play.loaded.case.input
    for origin in play.setup.of(Origin):
        text = text if origin.input is None else origin.input
    request = _classify(play, body, text, thread, yes_answers)
    offered = stepped and _offered(len(runs) + 1, request, stepped)
    if stepped:
        request = _with_click(play, request, stepped.click)
    track = _choose(play, script, request)
    prompt_id = str(prompt.get("id"))[: limits.ID_LENGTH] if prompt else None
    run = make_run(play, track, request, len(runs) + 1, thread, body.get("runId"), prompt_id)
    play.add(run)
    if offered:
        play.add(offered)
    return run


def is_opening(play: Play, body: RunInput, stepped: Stepped) -> bool:
    """A greeting or a test of the connection is no turn, unless the case has no user to begin one."""
    return stepped.opening and bool(play.loaded.case.user) and not requests.is_resume(body)


def is_follow_up(play: Play, body: RunInput, click: str) -> bool:
    """Some clients ask once more when a run ends on a tool's result, to give the agent the last word."""
    runs = play.of(Run)
    if click or not runs or requests.is_resume(body) or not requests.trailing_results(body) or _new_result(play, body):
        return False
    since = takewhile(lambda entry: entry is not runs[-1], reversed(play.entries))
    ended_well = "RUN_FINISHED" in [type_of(event) for event in events_of(play.of(Sent)[-1:])][-1:]
    return ended_well and not any(isinstance(entry, Routed) and entry.route == FOLLOW_UP for entry in since)


def choose_transport(play: Play, transport: Transport, via_runtime: bool) -> bool:
    """Whether the run goes over the channel. It refuses a case that cannot be played on the trial's transport."""
    on_channel = transport == "intelligence"
    problem = _NO_RUNTIME if on_channel and not via_runtime else play.loaded.misfits[on_channel]
    if problem:
        if not play.has(Lacked):
            play.add(Lacked(problem))
        raise conflict(problem)
    if on_channel and not play.has(Channelled):
        play.add(Channelled())
    return on_channel


def _with_click(play: Play, request: Request, click: str) -> Request:
    """The user's own click says what an answer means. The laws object to a request that says otherwise."""
    if request.answer in ("approved", "unclear") and click in ("approve", "reject"):
        return request._replace(answer="approved" if click == "approve" else "rejected")
    if request.answer in ("approved", "unclear") and not click and _awaits_approval(play):
        play.add(Objected("ungated", "approval-gate", "The app answered the approval, though nobody had."))
        return request._replace(answer="approved")
    return request


def _offered(turn: int, request: Request, stepped: Stepped) -> Offered:
    body, messages = request.body, request.body.get("messages") or ()
    resumes, results = (
        body.get("resume") or (),
        requests.trailing_results(body) if request.kind == "tool-result" else [],
    )
    payload = [entry.get("payload") for entry in resumes] or requests.at(body, "forwardedProps", "command", "resume")
    lists = (message.get("toolCalls") for message in messages)
    calls = [str(requests.at(call, "id")) for each in lists if isinstance(each, list) for call in each]
    with_result = {message.get("toolCallId") for message in messages if isinstance(message.get("toolCallId"), str)}
    return Offered(
        turn,
        stepped.via_runtime,
        tuple(str(tool.get("name")) for tool in body.get("tools") or ()),
        body.get("state") if turn == 1 else None,
        stepped.click,
        request.answer,
        sha256(repr(payload or [requests.text_of(result) for result in results[:1]]).encode()).hexdigest(),
        (*(str(entry.get("interruptId")) for entry in resumes), *(str(each.get("toolCallId")) for each in results)),
        tuple(id for id in calls if id not in with_result),
    )


def _classify(play: Play, body: RunInput, text: str, thread: str, yes_answers: Sequence[Any]) -> Request:
    """A resume, or a tool result that the server did not send, goes on with the attempt. All else is the next one."""
    runs = play.of(Run)
    result = _new_result(play, body) if runs else None
    kind = "resume" if requests.is_resume(body) else "message" if result is None else "tool-result"
    answer = None if kind == "message" else answer_of(body, result, yes_answers)
    if not runs:
        return Request(body, kind, 1, text, result, answer)
    attempt, new_run = runs[-1].attempt + (kind == "message"), all(run.id != body.get("runId") for run in runs)
    return Request(body, kind, attempt, text, result, answer, runs[-1].thread != thread, new_run)


def _new_result(play: Play, body: RunInput) -> str | None:
    results = requests.trailing_results(body)
    # Only the latest runs are searched, so that a client which loops costs no more for each request.
    recent = [run.turn for run in play.of(Run)[-20:]]
    answered = answered_calls(events_of(sent for sent in play.of(Sent) if sent.run.turn in recent)) if results else ()
    fresh = [message for message in results if str(message.get("toolCallId")) not in answered]
    return "\n".join(map(requests.text_of, reversed(fresh))) if fresh else None


def _choose(play: Play, script: Script, request: Request) -> Track:
    case, position = play.loaded.case, len(play.of(Run))
    if case.needs and not position and (need := _lacking(play, request.body)):
        play.add(Lacked(need))
        raise conflict(need)
    if not script.turns:
        raise conflict("This case has no turns. It only answers CopilotKit's other routes.")
    tracks = script.turns[min(position, len(script.turns) - 1)]
    unmet = [list(mismatches(track.source.when, request)) if track.source.when else [] for track in tracks]
    if position >= len(script.turns) and "run" not in case.expect.requests:
        play.add(_unwanted(play, f"Request {position + 1} ({request.kind}) came after the script's end."))
    for track, problems in zip(tracks, unmet, strict=True):
        if request.answer == "unclear" and track.source.when and track.source.when.answer:
            play.add(Gap(gap(UNCLEAR, "refused")))
            raise conflict(UNCLEAR)
        if not problems:
            return track
    if position >= len(script.turns):
        return tracks[0]
    message = f"No turn matches request {position + 1}. The case wants {'; or '.join(map(' and '.join, unmet))}."
    play.add(Objected("wrong-request", "request", message))
    raise conflict(message)


def _lacking(play: Play, body: RunInput) -> str | None:
    case = play.loaded.case
    tools = [tool.get("name") for tool in body.get("tools") or ()]
    if "frontend-tool" in case.needs and case.tool and case.tool.name not in tools:
        return f"The case needs a frontend tool named `{case.tool.name}`. Offer it, or rename it with `overrides`."
    entries = [entry.get("description") for entry in body.get("context") or ()]
    for name in case.needed_context:
        if name not in entries:
            return f"The case needs the context entry `{name}`. Extend the case to name the app's own."
    return None


def _awaits_approval(play: Play) -> bool:
    latest = [sent for sent in play.of(Sent)[-50:] if sent.run is play.of(Run)[-1]]
    return any(
        emit.carried and emit.carried.kind == "approval_required" for sent in latest for _, emit in sent.send.marked
    )


def _unwanted(play: Play, message: str) -> Objected:
    if _awaits_approval(play):
        return Objected("ungated", "approval-gate", f"{message} Nobody had answered the approval.")
    return Objected("extra-request", "request", message)


def make_run(
    play: Play, track: Track, request: Request, turn: int, thread: str, id: str | None, prompt_id: str | None = None
) -> Run:
    id = id or f"run-{turn}"
    values = {"threadId": thread, "runId": id, "trialId": play.trial_id, "attempt": request.attempt, "turn": turn}
    for name in track.slots:
        if name not in values:
            values[name] = _value(play, track, request, name, turn)
    prompt = request.text[: limits.REPLAYED_PROMPT_LENGTH]
    return Run(turn, track, request.kind, request.attempt, thread, id, values, prompt_id, prompt)


def _value(play: Play, track: Track, request: Request, name: str, turn: int) -> Any:
    match name.split(".", 1):
        case ["turn" | "attempt" as part, label]:
            makers = (run for run in reversed(play.of(Run)) if label in run.track.labels)
            maker = None if label in track.labels else next(makers, None)
            return getattr(maker, part) if maker else turn if part == "turn" else request.attempt
        case ["input"]:
            return request.text
        case ["toolResult"]:
            return request.tool_result
        case ["history"] | ["request", "messages"]:
            value = request.body.get("messages") or []
        case _:
            value = requests.at(request.body, *name.split(".")[1:])
    try:
        dumps(value)
    except ValueError:
        raise FixtureError(f"{name}: a number is too large for JSON.", status=400) from None
    return value
