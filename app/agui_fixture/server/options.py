"""The server's part of the settings."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, PositiveInt

from agui_fixture import limits
from agui_fixture.cases.base import Model, Texts, several
from agui_fixture.cases.case import Override
from agui_fixture.engine.known import KnownFailure, Skip
from agui_fixture.model.page import PageOptions, Ui
from agui_fixture.protocol.channel import Transport
from agui_fixture.protocol.copilotkit import Info


class ServerOptions(Model):
    cases: Annotated[list[Path], several(Path)] = Field([], description="Folders of case files, relative to this file.")
    agents: Texts = Field(["default"], description="The agent names that `/info` lists.")
    info: Info = Field({}, description="Fields of CopilotKit's `/info`, such as `a2uiEnabled` or agents' capabilities.")
    transport: Transport | None = Field(None, description="How runs reach CopilotKit. The default is as `/info` says.")
    overrides: dict[str, Override] = Field({}, description="Changes to a tool, by the name that it has in the case.")
    yes_answers: Annotated[list[Any], several(Any)] = Field([], description="Payloads with which the app approves.")
    known_failures: list[KnownFailure] = Field([], description="Failures that do not fail CI, each with a reason.")
    skip: list[Skip] = Field([], description="Cases and suites that are not played, each with a reason.")
    baseline: Path | None = Field(None, description="The file that `--accept` writes. The default is beside this one.")
    allow_origins: Texts = []
    allow_hosts: Texts = []
    max_trials: PositiveInt = limits.TRIALS
    retention: PositiveInt = Field(limits.RETENTION_SECONDS, description="Seconds that a trial is kept after use.")
    ui: Ui = Field(default_factory=Ui)

    def page_defaults(self) -> PageOptions:
        """The selectors, the agent's URLs and the allowed writes, for a page that is attached with none of its own."""
        return PageOptions(ui=self.ui)
