"""A case file."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from agui_fixture.cases.base import Model, Name, Names, Texts, several
from agui_fixture.cases.expect import Expect, RequestKind
from agui_fixture.cases.steps import Step, Steps
from agui_fixture.cases.user import UserStep, UserSteps
from agui_fixture.protocol.consent import Answer

Phase = Literal["running", "failed", "completed"]
Route = Literal["info", "connect", "threads"]
Need = Literal["frontend-tool", "named-tool", "card", "activity", "target", "state", "history", "context", Route]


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
    responses: Annotated[list[ToolResponse], several(ToolResponse)] = Field(
        default=[], description="One for each attempt. The last one repeats."
    )
    state: dict[Phase, Any] | None = Field(
        default={},
        description="The snapshot for each phase, or null for none. The default has `attempt` and `status`.",
    )


class Override(Model):
    """Makes a case's tool look like one of the app's."""

    name: str | None = None
    args: Any = None
    result: Any = Field(default=None, description="Replaces every successful result.")
    state: dict[Phase, Any] | None = None


class When(Model):
    """What a request must be for a turn to answer it. All that is given must hold."""

    kind: RequestKind | None = None
    attempt: PositiveInt | None = None
    text: str | None = Field(default=None, description="Part of the last user message, in any letter case.")
    answer: Answer | None = Field(
        default=None, description="The user's answer to an approval. `rejected` takes a cancelled one too."
    )
    answers: PositiveInt | None = Field(default=None, description="How many interrupts the request resumes.")
    tool_result: str | None = Field(default=None, description="Part of the tool result that the request ends on.")
    tools: Texts = Field(default=[], description="Names of tools that the request offers.")
    context: Texts = Field(default=[], description="Descriptions of context entries.")
    props: Texts = Field(default=[], description="Keys of `forwardedProps`.")
    state_keys: Texts = []
    state: dict[str, Any] = Field(default={}, description="Keys and values of the request's state.")
    new_run: bool | None = Field(default=None, description="Whether the run id differs from every earlier one.")
    new_thread: bool | None = Field(
        default=None, description="Whether the thread differs from that of the request before."
    )

    @property
    def implied_kind(self) -> RequestKind:
        """The kind of request that the preview stands in for."""
        if self.kind:
            return self.kind
        return "tool-result" if self.tool_result else "resume" if self.answer or self.answers else "message"


class Http(Model):
    status: Annotated[int, Field(ge=200, le=599)] = 200
    body: Any = Field(default="", description="Text, or a value that is sent as JSON.")
    headers: dict[Annotated[str, Field(pattern=r"^[\w-]+$")], Annotated[str, Field(pattern=r"^[ -~]*$")]] = {}


class Wire(Model):
    split: PositiveInt | list[PositiveInt] | Literal["characters"] | None = Field(
        default=None,
        description="Separate writes: every N bytes, at these offsets, or inside each multi-byte character.",
    )
    newline: Literal["lf", "crlf"] = "lf"
    burst: bool = Field(default=False, description="A driver hands the events over at once, and not one by one.")
    hop: Literal["agent", "browser"] | None = Field(
        default=None, description="Which side of an app's CopilotKit runtime a break or an HTTP error is on."
    )


class Branch(Model):
    when: When | None = None
    steps: Steps = []
    http: Http | None = Field(default=None, description="Answer with this in place of a stream.")
    wire: Wire | None = None
    bare: bool = Field(default=False, description="Add no RUN_STARTED and no RUN_FINISHED.")
    abortable: bool = Field(default=False, description="The client may stop or leave before the end of the stream.")

    @model_validator(mode="after")
    def _one_reply(self) -> Self:
        if self.http and self.steps:
            raise ValueError("give `steps` or `http`, not both")
        return self


class Turn(Branch):
    branches: list[Branch] = Field(default=[], description="The first whose `when` holds is played.")
    optional: bool = Field(default=False, description="The script may end before this turn.")

    @model_validator(mode="after")
    def _branches_alone(self) -> Self:
        if self.branches and self.model_fields_set - {"branches", "optional"}:
            raise ValueError("a turn with `branches` takes only `optional`. Move the rest into a branch.")
        return self


class Healthy(Model):
    """The same conversation with nothing wrong, which a driver plays first."""

    user: UserSteps = Field(default_factory=lambda: [UserStep(send=None)])
    turns: Annotated[list[Turn], Field(min_length=1)]


class Case(Model):
    """An agui-fixture case. Its id is the name of its file."""

    version: Literal[1] = 1
    extends: Name | None = Field(
        default=None, description="A case to start from. Mappings merge, lists replace, and null removes."
    )
    description: str = ""
    symptom: str = Field(default="", description="What a person sees when a frontend gets this case wrong.")
    reports: Texts = Field(default=[], description="Links to reports of the bug.")
    suites: Names = []
    valid: bool | None = Field(
        default=None,
        description="Whether the AG-UI client accepts the main path. The default is worked out from the events.",
    )
    needs: Annotated[list[Need], several(str)] = Field(
        default=[],
        description="The case does not apply to an app that lacks one of these.",
    )
    input: str = Field(default="Hello", description="What the user types.")
    operation: Name = Field(default="main", description="The `correlationId` of the trace.")
    tool: Tool | None = None
    user: UserSteps = Field(default_factory=lambda: [UserStep(send=None)], description="What a person does, in order.")
    turns: list[Turn] = []
    wire: Wire | None = None
    on_stop: Steps = Field(
        default_factory=lambda: [Step(end="all"), Step.model_validate({"finish": None})],
        description="What a stream sends when the user stops it.",
    )
    connect: Steps | None = Field(
        default=None,
        description="What `/connect` sends once the first turn, if any, was played. The default is the history.",
    )
    routes: dict[Route, Http] = Field(default={}, description="Scripted answers of CopilotKit's other routes.")
    expect: Expect = Field(default_factory=lambda: Expect())
    healthy: Healthy | None = None
    plays_only: bool = Field(
        default=False, description="The case judges nothing, and does not count towards the status."
    )

    @property
    def needed_context(self) -> list[str]:
        when = self.turns[0].when if self.turns and "context" in self.needs else None
        return when.context if when else []

    def to_document(self) -> dict[str, Any]:
        """The case as a file would hold it."""
        return self.model_dump(mode="json", by_alias=True, exclude_unset=True, exclude={"extends"})
