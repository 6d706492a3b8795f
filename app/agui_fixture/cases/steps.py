"""The steps that a turn is written in."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveInt, model_validator

from agui_fixture.cases.base import Model, Name, Names, Seconds, several, short
from agui_fixture.protocol.channel import Fault


class Part(Model):
    """Something that streams in pieces."""

    label: Name | None = Field(
        default=None, alias="as", description="A name by which later steps and `${id.NAME}` refer to it."
    )
    id: str | None = Field(default=None, description="The id on the wire. The default is fresh in every turn.")
    chunks: PositiveInt | None = Field(default=None, description="The number of deltas.")
    pace: Seconds = Field(default=0, description="The wait after each delta.")
    open: bool = Field(default=False, description="Leave out the END event.")
    style: Literal["events", "chunk"] = Field(
        default="events", description="START, CONTENT and END events, or CHUNK events."
    )


class Text(Part):
    text: Annotated[list[str], several(str)] = Field(default=[""], description="The text, or a list of its deltas.")


class Call(Part):
    name: str | None = Field(default=None, description="The default is the case's tool, with its arguments.")
    args: Any = Field(default=None, description="An object, or a string that is sent as it is.")
    parent: Name | None = Field(default=None, description="The label of the message that holds the call.")


class Execute(Model):
    call: Name | None = Field(
        default=None, alias="for", description="The label of the call. The default is the latest one."
    )
    operation: Name | None = None
    takes: Seconds = 0
    failure: Literal["run-error", "result"] = Field(
        default="run-error",
        description="A failure ends the run with RUN_ERROR, or is sent as a result and the turn goes on.",
    )


class Late(Model):
    call: Name = Field(alias="for", description="The label of an earlier attempt's call.")
    after: Seconds = Field(default=0.3, description="`--pace` never shortens this pause.")


class Result(Model):
    call: Name | None = Field(default=None, alias="for")
    content: Any = ""
    label: Name | None = Field(default=None, alias="as", description="A name for the id of the result's message.")


class Activity(Model):
    type: str
    content: dict[str, Any] | None = None
    patch: list[dict[str, Any]] | None = Field(
        default=None, description="Sends ACTIVITY_DELTA for the activity with this label."
    )
    label: Name | None = Field(default=None, alias="as")


class Messages(Model):
    add: list[dict[str, Any]] = []
    history: bool = Field(default=True, description="Start with the messages of the request.")


class Error(Model):
    message: str
    code: str | None = None


class Approval(Model):
    message: str = "Do you approve?"
    style: Literal["interrupt", "tool", "legacy"] = "interrupt"
    calls: Names | None = Field(
        default=None,
        alias="for",
        description="The calls that wait, one interrupt each. The default is the latest call.",
    )
    reason: str = "confirmation"


class Finish(Model):
    outcome: Literal["success", "cancelled"] | None = None


class Gate(Model):
    name: Name
    deadline: Seconds = 30


class Hang(Model):
    deadline: Seconds = 120


class MarkStep(Model):
    kind: Literal["tool_started", "tool_failed", "tool_completed", "approval_required"]
    operation: Name | None = None


class Repeat(Model):
    times: NonNegativeInt
    steps: "Steps" = Field(description="`${n}` counts from 1.")


class Step(Model):
    """One action, and optionally the trace event that its first AG-UI event carries."""

    say: Annotated[Text | None, short("text", Text, str | list[str])] = Field(
        default=None, description="An assistant message."
    )
    think: Annotated[Text | None, short("text", Text, str | list[str])] = Field(
        default=None, description="A reasoning block."
    )
    call: Annotated[list[Annotated[Call, short("name", Call)]] | None, several(Call | str | None)] = Field(
        default=None, description="Proposes a tool call. The calls of a list are interleaved."
    )
    end: Name | None = Field(default=None, description="Ends the open part with this label, or `all` of them.")
    execute: Annotated[Execute | None, short("for", Execute)] = Field(
        default=None, description="Runs the case's tool, and sends its state and outcome."
    )
    late: Annotated[Late | None, short("for", Late)] = Field(
        default=None, description="Sends the outcome of an earlier attempt's call."
    )
    result: Annotated[Result | None, short("content", Result)] = Field(
        default=None, description="TOOL_CALL_RESULT, without running the tool."
    )
    state: Any = Field(default=None, description="STATE_SNAPSHOT.")
    patch: list[dict[str, Any]] | None = Field(default=None, description="STATE_DELTA.")
    activity: Activity | None = None
    messages: Annotated[Messages | None, short("add", Messages, list[dict[str, Any]])] = Field(
        default=None, description="MESSAGES_SNAPSHOT."
    )
    error: Annotated[Error | None, short("message", Error)] = Field(default=None, description="RUN_ERROR.")
    approval: Annotated[Approval | None, short("message", Approval)] = Field(
        default=None, description="Asks the user, and finishes the run."
    )
    start: str | None = Field(default=None, description="RUN_STARTED, with the request's run id or this one.")
    finish: Annotated[Finish | None, short("outcome", Finish)] = Field(default=None, description="RUN_FINISHED.")
    event: dict[str, Any] | None = Field(
        default=None, description="Any AG-UI event, checked against the protocol's schema."
    )
    unchecked: Any = Field(default=None, description="Any JSON value as a frame.")
    raw: str | None = Field(default=None, description="Text sent as it is, with no framing and no `${...}` values.")
    comment: str | None = Field(default=None, description="An SSE comment.")
    repeat: Repeat | None = None
    wait: Seconds | None = None
    gate: Annotated[Gate | None, short("name", Gate)] = Field(
        default=None, description="Holds the stream until the gate is released."
    )
    release: Name | None = None
    checkpoint: Name | None = Field(
        default=None, description="Holds the stream while the frontend reports what it shows."
    )
    hang: Annotated[Hang | None, short("deadline", Hang)] = Field(
        default=None, description="Holds the stream until the user stops it or the client leaves."
    )
    close: None = Field(default=None, description="Ends the response cleanly, with no terminal event.")
    drop: dict[str, Any] | None = Field(
        default=None, description="Breaks the connection. Given an event, it first sends half of that event's frame."
    )
    socket: Fault | None = Field(
        default=None,
        description="A fault of the Intelligence channel. After `repeat`, the run's events so far come again.",
    )
    trace: Annotated[MarkStep | None, short("kind", MarkStep)] = None

    @property
    def action(self) -> str:
        return next(name for name in self.model_fields_set if name != "trace")

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, step: Any) -> Any:
        """Release 0.1.0 wrote a `drop` with an event as `cut`."""
        if isinstance(step, dict) and "cut" in step and "drop" not in step:
            return {"drop" if key == "cut" else key: value for key, value in step.items()}
        return step

    @model_validator(mode="after")
    def _one_action(self) -> Self:
        actions = sorted(self.model_fields_set - {"trace"})
        if len(actions) != 1:
            raise ValueError(f"a step has one action, found {', '.join(actions) or 'none'}. Start each with `- `.")
        if getattr(self, actions[0]) is None and actions[0] not in ("start", "close", "drop", "state", "unchecked"):
            raise ValueError(f"`{actions[0]}` needs a value")
        return self


Word = Literal["call", "execute", "approval", "start", "finish", "hang", "close", "drop"]
Steps = list[
    Annotated[
        Step,
        BeforeValidator(
            lambda step: {step: None} if isinstance(step, str) else step, json_schema_input_type=Step | Word
        ),
    ]
]
