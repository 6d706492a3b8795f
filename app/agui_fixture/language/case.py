"""A case file."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PositiveInt, model_validator

from agui_fixture.language.expect import Expect, RequestKind
from agui_fixture.language.model import Model, Name, Names, Texts, several
from agui_fixture.language.steps import Step, Steps

Phase = Literal["running", "failed", "completed"]
Answer = Literal["approved", "rejected", "cancelled"]
Route = Literal["info", "connect", "threads"]
Action = Literal["send", "retry", "approve", "reject", "stop", "reload", "new-thread", "release"]


class ToolResponse(Model):
    result: Any = None
    error: str | None = None

    @model_validator(mode="after")
    def _one_outcome(self) -> Self:
        if ("result" in self.model_fields_set) == (self.error is not None):
            raise ValueError("give exactly one of `result` and `error`")
        return self


class Tool(Model):
    name: str
    args: Any = {}
    responses: Annotated[list[ToolResponse], several(ToolResponse)] = []
    """One for each attempt. The last one repeats."""
    state: dict[Phase, Any] = {}
    """The snapshot for each phase of an execution, or null for none. The default has `attempt` and `status`."""


class Override(Model):
    """Makes a case's tool look like one of the app's."""

    name: str | None = None
    args: Any = None
    result: Any = None
    """Replaces every successful result."""
    state: dict[Phase, Any] | None = None


class When(Model):
    """What a request must be for a turn to answer it. All that is given must hold."""

    kind: RequestKind | None = None
    attempt: PositiveInt | None = None
    text: str | None = None
    """Part of the last user message, in any letter case."""
    answer: Answer | None = None
    """The user's answer to an approval. `rejected` takes a cancelled one too."""
    answers: PositiveInt | None = None
    """How many interrupts the request resumes."""
    tool_result: str | None = None
    """Part of the tool result that the request ends on."""
    tools: Texts = []
    """Names of tools that the request offers."""
    context: Texts = []
    """Descriptions of context entries."""
    props: Texts = []
    """Keys of `forwardedProps`."""
    state_keys: Texts = []
    state: dict[str, Any] = {}
    """Keys and values of the request's state."""
    new_thread: bool | None = None
    """Whether the thread differs from that of the request before."""

    @property
    def implied_kind(self) -> RequestKind:
        """The kind of request that the preview stands in for."""
        if self.kind:
            return self.kind
        return "tool-result" if self.tool_result else "resume" if self.answer or self.answers else "message"


class Http(Model):
    status: Annotated[int, Field(ge=200, le=599)] = 200
    body: Any = ""
    """Text, or a value that is sent as JSON."""
    headers: dict[Annotated[str, Field(pattern=r"^[\w-]+$")], Annotated[str, Field(pattern=r"^[ -~]*$")]] = {}


class Wire(Model):
    split: PositiveInt | list[PositiveInt] | Literal["characters"] | None = None
    """Separate writes: every N bytes, at these offsets of the turn, or inside each multi-byte character."""
    newline: Literal["lf", "crlf"] = "lf"


class Branch(Model):
    when: When | None = None
    steps: Steps = []
    http: Http | None = None
    """Answer with this in place of a stream."""
    wire: Wire | None = None
    bare: bool = False
    """Add no RUN_STARTED and no RUN_FINISHED."""
    abortable: bool = False
    """The client may stop or leave before the end of the stream."""

    @model_validator(mode="after")
    def _one_reply(self) -> Self:
        if self.http and self.steps:
            raise ValueError("give `steps` or `http`, not both")
        return self


class Turn(Branch):
    branches: list[Branch] = []
    """The first whose `when` holds is played."""
    optional: bool = False
    """The script may end before this turn."""

    @model_validator(mode="after")
    def _branches_alone(self) -> Self:
        if self.branches and self.model_fields_set - {"branches", "optional"}:
            raise ValueError("a turn with `branches` takes only `optional`. Move the rest into a branch.")
        return self


class UserStep(Model):
    action: Action
    value: str | None = None
    """The text to send (the default is the case's input), or the gate to release."""


def _user_step(step: Any) -> Any:
    if isinstance(step, dict) and len(step) == 1:
        [(action, value)] = step.items()
        return {"action": action, "value": value}
    return {"action": step}


class Case(Model):
    """An agui-fixture case. Its id is the name of its file."""

    version: Literal[1] = 1
    extends: Name | None = None
    """A case to start from. Mappings merge, lists replace, and null removes."""
    description: str = ""
    symptom: str = ""
    """What a person sees when a frontend gets this case wrong."""
    reports: Texts = []
    """Links to reports of the bug."""
    suites: Names = []
    valid: bool | None = None
    """Whether the AG-UI client accepts the main path. The default is worked out from the events."""
    needs: Annotated[list[Literal["frontend-tool", "context", Route]], several(str)] = []
    """An app without these gets `not-run`: the case's tool, the first turn's `when.context`, or calls to a route."""
    input: str = "Hello"
    """What the user types."""
    operation: Name = "main"
    """The `correlationId` of the trace."""
    tool: Tool | None = None
    user: list[
        Annotated[
            UserStep,
            BeforeValidator(_user_step, json_schema_input_type=Action | dict[Literal["send", "release"], str]),
        ]
    ] = Field(default_factory=lambda: [UserStep(action="send")])
    """What a person does, in order."""
    turns: list[Turn] = []
    wire: Wire | None = None
    on_stop: Steps = Field(default_factory=lambda: [Step(end="all"), Step.model_validate({"finish": None})])
    """What a stream sends when the user stops it."""
    connect: Steps | None = None
    """What `/connect` sends once the first turn, if any, was played. The default is the thread's history."""
    routes: dict[Route, Http] = {}
    """Scripted answers of CopilotKit's other routes."""
    expect: Expect = Field(default_factory=lambda: Expect())
    plays_only: bool = False
    """The case judges nothing, and does not count towards the status."""

    @property
    def needed_context(self) -> list[str]:
        when = self.turns[0].when if self.turns and "context" in self.needs else None
        return when.context if when else []

    def overridden(self, override: Override) -> Self:
        if not self.tool:
            return self
        update = override.model_dump(exclude_none=True, exclude={"result"})
        if override.result is not None:
            success = ToolResponse(result=override.result)
            update["responses"] = [success if old.error is None else old for old in self.tool.responses]
        return self.model_copy(update={"tool": self.tool.model_copy(update=update)})
