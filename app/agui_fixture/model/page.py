"""What a team may tell a driver about its page. All of it is optional."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Selector = Annotated[str, Field(min_length=1)]
Shown = Literal["awaiting_approval", "running", "error", "stopped", "completed"]


class Ui(BaseModel):
    """The app's DOM, in CSS selectors. What is left out is learnt."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    input: Selector | None = Field(default=None, description="The text box.")
    root: Selector | None = Field(default=None, description="The part of the page that is read. The default is all.")
    status: dict[Shown, Selector] | None = Field(default=None, description="What is visible in each state.")
    after: Selector | None = Field(
        default=None, description="`status` ignores what precedes the last match. The default is the user's message."
    )
    actions: dict[Literal["open", "send", "retry", "approve", "reject", "stop", "new_thread"], Selector] = {}


class PageOptions(BaseModel):
    """How the script in the page works for one case."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    ui: Ui | None = Field(default=None, description="The default is the server's own `ui` setting.")
    agentUrls: list[str] | None = Field(default=None, description="The default is the server's `check.agent_urls`.")
    keepWrites: bool = Field(default=False, description="From the first send on, answer the app's writes in the page.")
    allowWrites: list[str] | None = Field(default=None, description="The default is the server's `check.allow_writes`.")
    driven: bool = Field(default=False, description="A driver plays the user, and says when to read the page.")
    pauses: bool = Field(default=False, description="Call the driver's `aguiFixturePause` after each step.")
    held: bool = Field(default=False, description="Each step waits for a test to call `aguiFixturePage.next`.")
    healthy: list[str] = Field(default=[], description="The trials that hold this app's healthy runs.")
    rerun: str | None = Field(default=None, description="The command that shows this case in a browser.")
