"""The `check` part of the settings, which `explore` reads too."""

from pathlib import Path

from pydantic import Field, PositiveInt

from agui_fixture.cases.base import Model, Seconds, Texts


class Check(Model):
    agent_urls: Texts = Field(default=[], description="URLs or paths of the agent, besides those that are recognised.")
    allow_writes: Texts = Field(default=[], description="Paths to which the app may write during a made-up run.")
    storage_state: Path | None = Field(
        default=None, description="A login that Playwright saved, relative to this file."
    )
    browser: str | None = Field(default=None, description="Chromium's path or command.")
    browser_args: Texts = []
    jobs: PositiveInt = Field(default=2, description="How many cases run at once.")
    timeout: Seconds = Field(default=60, description="How long the app may take to show its text box.")
    grace: Seconds = Field(default=0.25, description="The real time that a replay adds to each wait for the page.")
