"""Plays a case: a request goes in, and a plan of bytes, pauses and holds comes out."""

from collections.abc import Generator, Iterator
from typing import Any

from pydantic_core import to_json

from agui_fixture import limits
from agui_fixture.core import request as requests
from agui_fixture.core.journal import Emitted, Finding, Play, Run, Trial
from agui_fixture.core.request import Request, RunInput
from agui_fixture.core.trace import Fact
from agui_fixture.errors import FixtureError, conflict, over_limit
from agui_fixture.language import protocol
from agui_fixture.language.script import End, EndParts, Hold, Op, Pause, Recall, Release, RunTool, Script, Send, Track
from agui_fixture.language.template import Template, fill

Plan = Iterator[bytes | Pause | Hold | End]


def begin(trial: Trial, play: Play, script: Script, body: RunInput) -> Run:
    """Takes a request as the next turn."""
    runs = play.runs
    if len(runs) >= limits.RUNS_PER_CASE:
        play.add_gap(f"Requests past the limit of {limits.RUNS_PER_CASE} were refused.")
        raise over_limit(f"This trial made {len(runs)} requests for the case. Use a new trial id.", 429)
    thread = body.get("threadId") or trial.id
    prompt = next(requests.user_messages(body), None)
    request = _classify(trial, play, body, prompt, thread)
    track = _choose(play, script, request)
    prompt_id = str(prompt.get("id"))[: limits.ID_LENGTH] if prompt else None
    run_id = body.get("runId") or f"run-{len(runs) + 1}"
    return open_run(play, track, request, thread, run_id, prompt_id)


def open_run(play: Play, track: Track, request: Request, thread: str, run_id: str, prompt_id: str | None) -> Run:
    values = slot_values(play, track, request, thread, run_id, len(play.runs) + 1)
    prompt = request.text[: limits.REPLAYED_PROMPT_LENGTH]
    run = Run(track, request.kind, request.attempt, thread, run_id, values, prompt_id, prompt)
    play.attempt = request.attempt
    play.runs.append(run)
    return run


def _classify(trial: Trial, play: Play, body: RunInput, prompt: requests.Message | None, thread: str) -> Request:
    """A resume, or a tool result that the server did not send, goes on with the attempt. All else is the next one."""
    case, runs = play.loaded.case, play.runs
    result = _new_result(play, body) if runs else None
    kind = "resume" if requests.is_resume(body) else "message" if result is None else "tool-result"
    text = requests.text_of(prompt) if prompt else case.input
    if trial.setup and trial.setup.origin and trial.setup.origin.input is not None:
        text = trial.setup.origin.input
    attempt = play.attempt + 1 if kind == "message" or not runs else play.attempt
    return Request(body, kind, attempt, text, result, bool(runs) and runs[-1].thread != thread)


def _new_result(play: Play, body: RunInput) -> str | None:
    results = requests.trailing_results(body)
    if not results:
        return None
    answered = {
        str(event.get("toolCallId"))
        for run in play.runs[-20:]
        for event in protocol.events_in(b"".join(op.template.render(run.values) for op in run.sent))
        for event in [event, *(requests.at(event, "messages") or ())]
        if requests.at(event, "type") == "TOOL_CALL_RESULT" or requests.at(event, "role") == "tool"
    }
    fresh = [message for message in results if str(message.get("toolCallId")) not in answered]
    return "\n".join(map(requests.text_of, reversed(fresh))) if fresh else None


def _choose(play: Play, script: Script, request: Request) -> Track:
    case, position = play.loaded.case, len(play.runs)
    if "frontend-tool" in case.needs and case.tool and not position:
        offered = [tool.get("name") for tool in request.body.get("tools") or ()]
        if case.tool.name not in offered:
            play.count_route("without-tool")
            raise conflict(f"This case needs a frontend tool named {case.tool.name}. Offer it, or use `overrides`.")
    if case.needs and not position and (needed := case.needed_context):
        offered = [entry.get("description") for entry in request.body.get("context") or ()]
        if any(name not in offered for name in needed):
            play.count_route("without-context")
            raise conflict(f"This case needs context entries described as: {', '.join(needed)}.")
    if not script.turns:
        raise conflict("This case has no turns. It only answers CopilotKit's other routes.")
    if position >= len(script.turns):
        if "run" not in case.expect.requests:
            play.add_fault(_unwanted(play, f"Request {position + 1} ({request.kind}) came after the script's end."))
        return next((track for track in script.turns[-1] if not _mismatch(track, request)), script.turns[-1][0])
    for track in script.turns[position]:
        if not _mismatch(track, request):
            return track
    wanted = "; or ".join(_mismatch(track, request) for track in script.turns[position])
    message = f"No turn matches request {position + 1}. The case wants {wanted}."
    play.add_fault(Finding("request", message))
    raise conflict(message)


def _mismatch(track: Track, request: Request) -> str:
    return " and ".join(request.mismatches(track.source.when)) if track.source.when else ""


def _unwanted(play: Play, message: str) -> Finding:
    if play.emitted and play.emitted[-1].fact.kind == "approval_required":
        return Finding("approval-gate", f"{message} Nobody had answered the approval.")
    return Finding("request", message)


def slot_values(play: Play, track: Track, request: Request, thread: str, run_id: str, turn: int) -> dict[str, bytes]:
    play.labels.update(dict.fromkeys(track.labels, (turn, request.attempt)))
    values = {
        "threadId|value": to_json(thread),
        "runId|value": to_json(run_id),
        "trialId|value": to_json(play.trial_id),
        "attempt|value": b"%d" % request.attempt,
        "turn|value": b"%d" % turn,
    }
    for key, name, mode in track.slots:
        if key not in values:
            plain = {"threadId": thread, "runId": run_id, "trialId": play.trial_id, "turn": turn}
            try:
                values[key] = fill(plain[name] if name in plain else _value(play, request, name, turn), mode)
            except ValueError:
                raise FixtureError(f"{name}: a number is too large for JSON.", status=400) from None
    return values


def _value(play: Play, request: Request, name: str, turn: int) -> Any:
    match name.split(".", 1):
        case ["turn", label]:
            return play.labels.get(label, (turn, request.attempt))[0]
        case ["attempt", label]:
            return play.labels.get(label, (turn, request.attempt))[1]
        case ["attempt"]:
            return request.attempt
        case ["input"]:
            return request.text
        case ["toolResult"]:
            return request.tool_result
        case ["history"] | ["request", "messages"]:
            return request.body.get("messages") or []
        case _:
            return requests.at(request.body, *name.split(".")[1:])


def plan(trial: Trial, play: Play, run: Run, *, preview: bool = False) -> Plan:
    """Each fact enters the journal as its bytes are handed over."""
    ended = yield from _walk(trial, play, run, run.track.ops, preview)
    if run.stopped and not ended:
        run.complete = run.complete or run.track.source.abortable
        yield from _walk(trial, play, run, run.track.on_stop, preview, stopping=True)
    else:
        run.complete = True


def _walk(
    trial: Trial, play: Play, run: Run, ops: list[Op], preview: bool, stopping: bool = False
) -> Generator[bytes | Pause | Hold | End, None, bool]:
    """Returns whether an End was reached."""
    for op in ops:
        if type(op) is Send:
            if not (preview and op.fault):
                yield _send(play, run, op)
        elif type(op) is RunTool or type(op) is Recall:
            if type(op) is Recall:
                index = play.tool.response_index(play.labels.get(op.label, (0, run.attempt))[1])
            else:
                index = play.tool.execute(run.prompt, run.attempt)
            if (yield from _walk(trial, play, run, op.branches[index], preview, stopping)):
                return True
        elif type(op) is End:
            run.complete = True
            if op.drop:
                yield op
            return True
        elif type(op) is Pause:
            yield op
        elif type(op) is Hold:
            run.complete = run.complete or op.name is None
            yield op
        elif type(op) is Release:
            trial.prepare().released.add(op.name)
        elif type(op) is EndParts:
            events = protocol.endings(protocol.events_in(history_of(run)))
            frames = b"".join(b"data: %b\n\n" % to_json(event) for event in events)
            yield _send(play, run, Send(Template(frames.replace(b"%", b"%%"))))
        if run.stopped and not stopping and type(op) is not Send:
            return False
    return False


def _send(play: Play, run: Run, op: Send) -> bytes:
    run.sent.append(op)
    for kind, operation, late_for in op.carried:
        attempt = int(run.values[f"attempt.{late_for}|value"]) if late_for else run.attempt
        late = attempt < play.attempt
        play.emitted.append(Emitted(Fact(attempt, operation, kind), late, late and late_for is not None))
        play.row = None
    return op.template.render(run.values)


def history_of(run: Run) -> bytes:
    return b"".join(op.template.render(run.values) for op in run.sent if op.history)
