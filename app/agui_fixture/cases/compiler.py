"""Compiles a case to a script."""

from collections.abc import Iterator

from agui_fixture.cases import shorthands
from agui_fixture.cases.case import Branch, Case
from agui_fixture.cases.script import Carried, End, Hold, Pause, Release, Script, Track, is_instant, merged
from agui_fixture.cases.steps import Step
from agui_fixture.cases.writer import Shared, StepError, TooLargeError, Writer
from agui_fixture.cases.yamlfile import Place, Problem
from agui_fixture.errors import suggest
from agui_fixture.protocol import sse
from agui_fixture.protocol.channel import REFUSALS

CHECKPOINT_SECONDS = 2.0
# A browser throws away bytes that the page has not read when the connection breaks.
BEFORE_DROP_SECONDS = 0.5
_ENDINGS = ("hang", "close", "drop")


class CompileError(Exception):
    def __init__(self, problems: list[Problem]) -> None:
        self.problems = problems


def compile_case(id: str, case: Case, *, paced: bool = True, checked: bool = False) -> Script:
    """Without `paced`, waits are left out. With `checked`, each event is held to AG-UI's schema."""
    compiler = _Compiler(Shared(id, case, paced, checked))
    try:
        script = compiler.script()
    except TooLargeError as error:
        raise CompileError([Problem(compiler.place, str(error))]) from None
    if problems := [*dict.fromkeys(compiler.problems), *_mismatches(compiler.shared)]:
        raise CompileError(problems)
    return script


class _Compiler:
    def __init__(self, shared: Shared) -> None:
        self.shared = shared
        self.problems: list[Problem] = []
        self.place: Place = ()

    def script(self) -> Script:
        case = self.shared.case
        turns = [
            [self._turn(branch, ("turns", index, "branches", at)) for at, branch in enumerate(turn.branches)]
            or [self._turn(turn, ("turns", index))]
            for index, turn in enumerate(case.turns)
        ]
        connect = None
        if case.connect is not None:
            out = Writer(self.shared, bare=not case.connect, traced=False)
            self._stream(out, case.connect, ("connect",), bare=not case.connect)
            connect = _complete(out, Track(Branch(), merged(out.ops)))
        return Script(turns, connect, self.shared.size)

    def _turn(self, branch: Branch, place: Place) -> Track:
        if branch.http:
            return Track(branch, [], instant=True)
        out = Writer(self.shared, bare=branch.bare)
        self._stream(out, branch.steps, (*place, "steps"), bare=branch.bare)
        track = Track(branch, merged(out.ops), wire=branch.wire or self.shared.case.wire)
        if not is_instant(track.ops):
            out.ops, out.run_id = [], "${runId}"
            self._steps(out, self.shared.case.on_stop, ("on_stop",))
            track.on_stop = merged(out.ops)
        return _complete(out, track)

    def _stream(self, out: Writer, steps: list[Step], place: Place, *, bare: bool) -> None:
        self._steps(out, steps, place)
        out.start()
        if out.run_id and not bare and not isinstance(out.ops[-1], End):
            out.finish()

    def _steps(self, out: Writer, steps: list[Step], place: Place) -> None:
        for index, step in enumerate(steps):
            self.place = here = (*place, index, step.action)
            self.shared.spend(1)
            try:
                if index and steps[index - 1].action in _ENDINGS:
                    raise StepError(f"this step can never be played: `{steps[index - 1].action}` ends the response.")
                if index and steps[index - 1].socket in REFUSALS:
                    raise StepError("this step can never be played: the client is refused.")
                if step.socket and place[0] != "turns":
                    raise StepError("`socket` belongs in a turn's steps.")
                if step.trace:
                    out.start()
                    out.carry = Carried(step.trace.kind, step.trace.operation or self.shared.case.operation)
                self._step(out, step, here)
                if step.trace and (out.carry or step.action in ("execute", "late", "approval", "start")):
                    raise StepError("this step cannot carry `trace`. Put it on a step that sends a plain event.")
            except StepError as error:
                self.problems.append(Problem(here, str(error)))
            except ValueError:
                self.problems.append(Problem(here, "JSON has no .inf or .nan. Put the value in quotes."))
            out.carry = None

    def _step(self, out: Writer, step: Step, place: Place) -> None:
        value = getattr(step, step.action)
        match step.action:
            case "event" | "unchecked":
                out.value(value, checked=step.action == "event")
            case "raw":
                out.text(value)
            case "comment":
                out.text(sse.comment(value))
            case "socket":
                out.socket(value)
            case "repeat":
                self._repeat(out, value.times, value.steps, (*place, "steps"))
            case "wait":
                out.pause(value)
            case "gate":
                self.shared.gates.add(value.name)
                out.add(Hold(value.name, value.deadline))
            case "release":
                out.add(Release(value))
            case "checkpoint":
                self.shared.checkpoints.add(value)
                out.mark_checkpoint(value)
                out.add(Hold(value, CHECKPOINT_SECONDS, checkpoint=True))
            case "hang":
                out.add(Hold(None, value.deadline))
                out.add(End())
            case "close":
                out.add(End())
            case "drop":
                if value is not None:
                    text = sse.dumps(value)
                    out.text(sse.frame(text[: len(text) // 2]).rstrip("\n"), fault=True)
                out.add(Pause(BEFORE_DROP_SECONDS, fixed=True))
                out.add(End(drop=True))
            case shorthand:
                getattr(shorthands, shorthand)(out, value)

    def _repeat(self, out: Writer, times: int, steps: list[Step], place: Place) -> None:
        self.shared.spend(times)
        outer, known = out.constants, len(self.problems)
        for n in range(1, times + 1):
            out.constants = {**outer, "n": str(n)}
            self._steps(out, steps, place)
            if len(self.problems) > known:
                break
        out.constants = outer


def _complete(out: Writer, track: Track) -> Track:
    track.labels = frozenset(out.labels)
    track.slots = tuple(out.slots)
    track.instant = is_instant(track.ops) and not (track.wire and track.wire.split)
    return track


def _mismatches(shared: Shared) -> Iterator[Problem]:
    """Parts of the case that do not fit each other."""
    case = shared.case
    if not (case.turns or case.routes or case.connect):
        yield Problem((), "the case plays nothing. Add `turns`.")
    if case.expect.is_empty and not case.plays_only:
        yield Problem(("expect",), "the case expects nothing. Add an expectation, or say `plays_only: true`.")
    if "frontend-tool" in case.needs and not case.tool:
        yield Problem(("needs",), "`frontend-tool` means the case's tool. Add `tool:` with its name.")
    if "context" in case.needs and not case.needed_context:
        yield Problem(("needs",), "`context` means the entries that the first turn asks for. Add `when.context` to it.")
    if case.expect.same_screen and not case.healthy:
        yield Problem(("expect", "same_screen"), "it compares with the case's healthy run. Add `healthy`.")
    for name in case.expect.checkpoints.keys() - shared.checkpoints:
        yield Problem(("expect", "checkpoints", name), f"no step has `checkpoint: {name}`.")
    judged = {name for name, checkpoint in case.expect.checkpoints.items() if not checkpoint.is_empty}
    for name in shared.checkpoints - judged:
        yield Problem(("expect",), f"the checkpoint `{name}` expects nothing. Add it to `expect.checkpoints`.")
    for index, step in enumerate(case.user):
        if step.action == "release" and step.value not in shared.gates:
            yield Problem(("user", index), f"no such gate. {suggest(step.value or '', shared.gates)}")
