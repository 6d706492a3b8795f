"""What a driver reads from the page after each step."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from agui_fixture.model.findings import At
from agui_fixture.model.trace import Status

Number = Annotated[int, Field(ge=0, le=2**31)]
Control = Literal["approve", "reject", "retry", "stop", "new_thread"]


class _Reported(BaseModel):
    model_config = ConfigDict(defer_build=True, frozen=True)


class Item(_Reported):
    """One thing that a person could perceive."""

    kind: Literal["text", "button", "field", "icon", "busy"] = "text"
    text: str = Field(description="The words of a block, or the accessible name of anything else.")
    value: str = Field("", description="What a field holds, or `checked`.")
    disabled: bool = False
    alarm: bool = Field(False, description="It is in an alert, or it is red.")
    green: bool = Field(False, description="It is a green icon.")
    listed: bool = Field(False, description="It is in a row of a table or a list.")
    chat: bool = Field(False, description="It is in the part of the page that holds the conversation.")
    collapsed: bool = Field(False, description="It shows only once a person opens something.")


class AppRequest(_Reported):
    """One of the app's own requests."""

    method: str
    path: str
    operation: str = Field("", description="A hash that tells apart the kinds of write that share one path.")
    digest: str = Field(description="A hash of the body, without its ids and times.")
    matches: list[Number] = Field([], description="The entries of `expect.calls` that it fits.")
    ambient: bool = Field(False, description="It is monitoring, or its timer is older than any user action.")

    @property
    def kind(self) -> tuple[str, str, str]:
        return self.method, self.path, self.operation


class Frame(_Reported):
    """`items` replaces what lies between the first `head` and the last `tail` items of the frame before."""

    at: At
    moment: Literal["action", "step", "rest", "later"] = Field(
        "step", description="Just before a user's action; after a step; at rest; or after the page's timers ran on."
    )
    head: Number = 0
    tail: Number = 0
    items: list[Item] = []
    input: Literal["ready", "locked", "gone"]
    streams: Number = Field(0, description="How many runs the app still has open.")
    offers: list[Control] = []
    matched: list[Status | Control] = Field([], description="The selectors of the settings that match something new.")
    typed: str | None = Field(None, description="The text that the user's action put on the page.")
    pressed: str | None = Field(None, description="The name of the button that the user's action pressed.")
    calls: list[AppRequest] = []
    errors: list[str] = Field([], description="Uncaught errors since the frame before.")
    logged: list[str] = Field([], description="Console errors since the frame before.")


class Element(_Reported):
    """What one match of a case's target looks like."""

    text: str
    value: str | None = None
    in_viewport: bool
    hidden: bool = Field(False, description="It takes up room, and is transparent or clipped to nothing.")


class Elements(_Reported):
    at: At
    found: list[list[Element]] = Field(description="The visible matches of each of the case's targets.")


class Obstacle(_Reported):
    """Something kept the driver from playing the case to its end."""

    code: Literal["crash", "no-control", "not-driven", "does-not-apply", "unreachable", "interrupted"]
    message: str


class Picture(_Reported):
    at: At | None = Field(None, description="The step that it shows. Without one, it is the last screen.")
    jpeg: Annotated[str, Field(pattern=r"^[A-Za-z0-9+/=]*$")]
