"""The `ui` and `check` parts of the settings."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, PositiveInt

from agui_fixture.cases.base import Model, Seconds, Texts

Selector = Annotated[str, Field(min_length=1)]
Shown = Literal["awaiting_approval", "running", "error", "stopped", "completed"]
Control = Literal["open", "send", "retry", "approve", "reject", "stop", "new_thread"]


class Ui(Model):
    """The app's DOM, in CSS selectors. What is left out comes from the profile of a stock chat."""

    input: Selector | None = None
    """The text box."""
    root: Selector | None = None
    """Where a case's phrases are counted. The default is the body."""
    status: dict[Shown, Selector] | None = None
    """Replaces the profile's whole map."""
    after: Selector | None = None
    """`status` ignores what comes before the last match of this, such as the user's latest message."""
    actions: dict[Control, Selector] = {}


class Check(Model):
    agent_urls: Texts = []
    """URLs or paths of the app's agent, besides those that are recognised."""
    storage_state: Path | None = None
    """A login that Playwright saved, relative to this file."""
    browser: str | None = None
    """Chromium's path or command."""
    browser_args: Texts = []
    jobs: PositiveInt = 4
    """How many cases run at once."""
    timeout: Seconds = 60
    """How long the app may take to show its text box."""
    grace: Seconds = 3
    """How long a page that does not match yet must be still before it is judged."""
