"""What a case expects of a frontend."""

import re
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, NonNegativeInt, PositiveInt, model_validator

from agui_fixture.cases.base import Model, Name, Texts, several, short
from agui_fixture.cases.targets import Target
from agui_fixture.cases.values import NAMES
from agui_fixture.model.trace import Kind, Status

RequestKind = Literal["message", "resume", "tool-result"]
Counted = Literal[RequestKind, "run", "stop", "connect"]
_VALUE = re.compile(rf"\$\{{(?:{'|'.join(NAMES)})(?:\.[^}}]*)?\}}")
Statuses = Annotated[list[Status], several(Status)]


def _by_attempt(value: Any) -> Any:
    return [value] if isinstance(value, list) and value and not isinstance(value[0], list) else value


Trace = Annotated[list[list[Kind]], BeforeValidator(_by_attempt, json_schema_input_type=list[list[Kind]] | list[Kind])]


class Never(Model):
    status: Status
    attempt: PositiveInt | None = Field(default=None, description="Only while this attempt is the active one.")


class ExpectedUi(Model):
    status: Statuses = Field(default=[], description="At the end, any one of these.")
    retry: bool | None = None
    editable: bool | None = None
    attempt: PositiveInt | None = None
    seen: Statuses = Field(default=[], description="Each of these shows at some time.")
    never: Annotated[list[Annotated[Never, short("status", Never, Status)]], several(Never | Status)] = []


class Phrases(Model):
    shows: Texts = []
    once: Texts = []
    at_most_once: Texts = Field(default=[], description="For text that an app may hide, such as reasoning.")
    order: Texts = Field(default=[], description="Each shows, and first shows after the one before it.")
    hides: Texts = []

    @model_validator(mode="after")
    def _can_be_judged(self) -> Self:
        if len(set(self.order)) < len(self.order):
            raise ValueError(
                "`order` lists a phrase twice, and only its first place on the page is known. List it once."
            )
        for value in filter(None, map(_VALUE.search, self.phrases)):
            raise ValueError(f"an expectation cannot use {value[0]}. Write the text that should show.")
        return self

    @property
    def phrases(self) -> list[str]:
        return [*self.shows, *self.once, *self.at_most_once, *self.order, *self.hides]


class ExpectedElement(Model):
    target: Target
    count: NonNegativeInt | None = Field(default=None, description="How many show. The default is at least one.")
    text: str | None = Field(default=None, description="Part of the text of one of them.")
    value: str | None = Field(default=None, description="The whole value of one of them, or `checked`.")
    in_viewport: bool | None = None

    @model_validator(mode="after")
    def _can_be_judged(self) -> Self:
        if self.count == 0 and (self.text, self.value, self.in_viewport) != (None, None, None):
            raise ValueError('`count: 0` counts every match. Narrow the target, as in `.card:has-text("Failed")`.')
        return self


Elements = Annotated[list[ExpectedElement], several(ExpectedElement)]


def _path(path: str) -> str:
    """Anything more would never match, and so would always meet `count: 0`."""
    if not re.fullmatch(r"/[^?#*\s]*", path):
        raise ValueError(f"expected an exact path such as /api/reports, with no host or query, found {path!r:.60}")
    return path


class ExpectedCall(Model):
    """One kind of the app's own requests."""

    path: Annotated[str, AfterValidator(_path)]
    method: Annotated[str, AfterValidator(str.upper)] | None = None
    body_has: str | None = None
    count: NonNegativeInt | None = Field(default=None, description="The default is at least one.")


class Checkpoint(Phrases):
    status: Statuses = []
    elements: Elements = []

    @property
    def is_empty(self) -> bool:
        return not (self.status or self.phrases or self.elements)


class Ending(Model):
    """What the page is like at the end."""

    ui: ExpectedUi | None = None
    text: Phrases | None = None
    elements: Elements = []
    calls: Annotated[list[ExpectedCall], several(ExpectedCall)] = []

    @property
    def expects_something(self) -> bool:
        ui = self.ui and self.ui.model_dump(exclude_defaults=True)
        return bool(ui or (self.text and self.text.phrases) or self.elements or self.calls)


class Count(Model):
    min: NonNegativeInt = 0
    max: NonNegativeInt | None = None

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        if self.max is None and not self.min:
            raise ValueError("any count would do: give `min` or `max`")
        if self.max is not None and self.min > self.max:
            raise ValueError("`min` is above `max`")
        return self


def _exactly(value: Any) -> Any:
    return {"min": value, "max": value} if isinstance(value, int) else value


class Expect(Ending):
    trace: Trace | None = Field(
        default=None,
        description="The kinds in order, one list per attempt. The default is every event sent.",
    )
    operations: dict[Name, Trace] = Field(
        default={}, description="Traces of further operations. Each operation is then compared apart."
    )
    ignore: Annotated[list[Kind], several(Kind)] = Field(
        default=[], description="Kinds that are left out of the comparison."
    )
    any_of: list[Ending] = Field(default=[], description="At least one of these holds at the end.")
    laws: bool = Field(default=False, description="The laws alone decide. They hold for every driven case anyway.")
    same_screen: bool = Field(default=False, description="The page ends as it does in the case's `healthy` run.")
    console_errors: Literal[0] | None = Field(default=None, description="0 forbids errors in the console.")
    checkpoints: dict[Name, Checkpoint] = {}
    page_errors: Literal[0] | None = Field(default=None, description="0 forbids uncaught errors in the page.")
    requests: dict[Counted, Annotated[Count, BeforeValidator(_exactly, json_schema_input_type=Count | int)]] = Field(
        default={},
        description="How often each kind of request comes. A count for `run` allows requests past the last turn.",
    )
    executions: NonNegativeInt | None = Field(default=None, description="How often the case's tool runs.")

    @model_validator(mode="after")
    def _real_choices(self) -> Self:
        if not all(ending.expects_something for ending in self.any_of):
            raise ValueError("an entry of `any_of` expects nothing, so it would always hold")
        return self

    @property
    def phrase_groups(self) -> list[Phrases]:
        groups = [self.text, *self.checkpoints.values(), *(ending.text for ending in self.any_of)]
        return [group for group in groups if group]

    @cached_property
    def probes(self) -> list[str]:
        """The phrases that the page counts. It reports them by their position here."""
        return list(dict.fromkeys(phrase for group in self.phrase_groups for phrase in group.phrases))

    @property
    def targets(self) -> list[str]:
        groups: list[Ending | Checkpoint] = [self, *self.any_of, *self.checkpoints.values()]
        return list(dict.fromkeys(element.target for group in groups for element in group.elements))

    @property
    def all_calls(self) -> list[ExpectedCall]:
        return [call for ending in (self, *self.any_of) for call in ending.calls]

    @property
    def needs_driver(self) -> bool:
        """An observer inside the app cannot report these."""
        return bool(self.laws or self.same_screen or self.targets or self.all_calls or self.console_errors is not None)

    @property
    def is_empty(self) -> bool:
        numbers = self.page_errors is not None or self.executions is not None or self.requests
        checkpoints = any(not checkpoint.is_empty for checkpoint in self.checkpoints.values())
        others = self.trace or self.operations or self.any_of or self.needs_driver
        return not (self.expects_something or numbers or checkpoints or others)
