"""What a person does in a case."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_serializer, model_validator

from agui_fixture.cases.base import Model
from agui_fixture.cases.targets import Target

Word = Literal["send", "retry", "approve", "reject", "stop", "reload", "new-thread", "draft"]


class Fill(Model):
    target: Target
    text: str


class Press(Model):
    key: Annotated[str, Field(min_length=1)]
    target: Target | None = Field(default=None, description="The default is whatever has the focus.")


class UserStep(Model):
    """One action. One that needs no value is written as a plain word."""

    send: str | None = Field(default=None, description="Sends this text, or else the case's input.")
    retry: None = None
    approve: None = None
    reject: None = None
    stop: None = None
    reload: None = None
    new_thread: None = Field(default=None, alias="new-thread")
    release: str | None = Field(default=None, description="Opens this gate.")
    draft: str | None = Field(default=None, description="Types into a free field of the page, and does not send it.")
    click: Target | None = None
    double_click: Target | None = Field(default=None, alias="double-click")
    fill: Fill | None = None
    press: Annotated[Press | None, BeforeValidator(lambda key: {"key": key} if isinstance(key, str) else key)] = None

    @property
    def action(self) -> str:
        return next(iter(self.model_fields_set)).replace("_", "-")

    @property
    def value(self) -> Any:
        return getattr(self, self.action.replace("-", "_"))

    @model_validator(mode="after")
    def _one_action(self) -> Self:
        if len(self.model_fields_set) != 1:
            raise ValueError(f"a step has one action, found {len(self.model_fields_set)}. Start each with `- `.")
        if self.value is None and self.action in ("release", "click", "double-click", "fill", "press"):
            raise ValueError(f"`{self.action}` needs a value")
        return self

    @model_serializer
    def _as_written(self) -> Any:
        value = self.value.model_dump(exclude_none=True) if isinstance(self.value, Model) else self.value
        return self.action if value is None else {self.action: value}


UserSteps = list[
    Annotated[
        UserStep,
        BeforeValidator(
            lambda step: {step: None} if isinstance(step, str) else step, json_schema_input_type=UserStep | Word
        ),
    ]
]
