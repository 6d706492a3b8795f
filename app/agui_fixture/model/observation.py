"""What a frontend reports. Unknown fields are dropped."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from agui_fixture import limits
from agui_fixture.model.frames import Elements, Frame, Number, Obstacle, Picture
from agui_fixture.model.results import UiState
from agui_fixture.model.trace import Fact, Kind, Sensor

Id = Annotated[str, Field(min_length=1, max_length=limits.ID_LENGTH)]
Numbers = Annotated[list[Number], Field(max_length=1000, fail_fast=True)]
_EXAMPLE: dict[str, Any] = {"runId": "t1", "caseId": "tool-failure", "ui": {"status": "error", "retry": True}}


class Screen(BaseModel):
    """Numbers about the page. Its text is never sent."""

    model_config = ConfigDict(defer_build=True)

    counts: Numbers | None = Field(None, description="How often each of the case's probes shows.")
    order: Numbers = Field([], description="The positions of the probes that show, in the order of the page.")
    errors: Number | None = Field(None, description="Uncaught errors since the page loaded.")
    blank: bool = Field(False, description="The page had text, and has none now.")


class Observation(BaseModel):
    """A TraceEvent, a UI state, numbers about the screen, or that the frontend is done."""

    model_config = ConfigDict(defer_build=True, json_schema_extra={"examples": [_EXAMPLE]})

    runId: Id = Field(description="The trial's id. It is not AG-UI's run id.")
    caseId: Id = Field(description="The case that the trial plays.")
    attempt: Number | None = Field(None, description="The TraceEvent's attempt, from 1. A retry is the next one.")
    correlationId: Id | None = Field(None, description="The operation that the TraceEvent belongs to.")
    kind: Kind | None = Field(None, description="Makes this a TraceEvent. Relay it from an event's `metadata.fixture`.")
    stale: bool = Field(False, description="The TraceEvent arrived for an attempt that is no longer active.")
    sensor: Sensor = Field("app", description="Where the TraceEvent was seen. The one nearest the app is compared.")
    ui: UiState | None = Field(None, description="The status that the screen shows now, and what it offers.")
    screen: Screen | None = Field(None, description="Counts of the case's phrases and of uncaught errors.")
    checkpoint: Id | None = Field(None, description="`ui` and `screen` are what showed at this checkpoint.")
    done: bool = Field(False, description="The frontend has nothing more to report. This closes the trial.")
    frame: Frame | None = Field(None, description="From a driver: what a person could perceive after a step.")
    elements: Elements | None = Field(None, description="From a driver: what the case's targets match.")
    obstacle: Obstacle | None = Field(None, description="From a driver: why it could not play the case to its end.")
    picture: Picture | None = Field(None, description="From a driver: a screenshot, in base64.")
    note: Annotated[str, Field(max_length=1000)] | None = Field(None, description="Goes into the row's `notes`.")
    page: Id | None = Field(None, description="An id for this page load, within which `seq` counts.")
    load: Number = Field(0, description="Orders the pages of one tab. Equal ones are in order of arrival.")
    seq: Number | None = Field(None, description="Counts from 0 for each page, trial and case, so that a gap shows.")

    @field_validator("ui", mode="before")
    @classmethod
    def _without_nulls(cls, ui: Any) -> Any:
        if not isinstance(ui, dict):
            return ui
        if any(isinstance(value, list) and len(value) > 20 for value in ui.values()):
            raise ValueError("`also` and `blind` list each status once")
        return {key: value for key, value in ui.items() if value is not None}

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if self.kind and (self.attempt is None or self.correlationId is None):
            raise ValueError("a TraceEvent needs `attempt` and `correlationId` beside `kind`")
        of_driver = self.frame or self.elements or self.obstacle or self.picture or self.note
        if not (self.kind or self.ui or self.screen or self.checkpoint or self.done or of_driver):
            raise ValueError("an observation needs `kind`, `ui`, `screen` or `done`")
        return self

    @property
    def size(self) -> int:
        """Roughly the memory that it holds."""
        items = self.frame.items if self.frame else ()
        return 1500 + sum(700 + len(item.text) for item in items) + (len(self.picture.jpeg) if self.picture else 0)

    @property
    def fact(self) -> Fact | None:
        return Fact(self.attempt or 0, self.correlationId or "", self.kind) if self.kind else None
