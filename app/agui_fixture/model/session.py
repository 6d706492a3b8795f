"""What a browser saw while an app talked to its real agent. Nothing in it is scrubbed yet."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple


class Action(NamedTuple):
    """`kind` is a step of a case, `secret` for typing a password, or `other` for what no step can do."""

    kind: str
    runs: int  # How many runs had begun before it.
    ms: float
    target: str = ""
    text: str = ""  # What the field holds, the key that was pressed, or the name of what was clicked.
    field: float = 0  # The same number for the same field, whose name may change.
    in_box: bool = False  # The field looks like the chat's text box.
    replaces: bool = False  # The action before was a part of this one, as a double click's first half is.


class ShownText(NamedTuple):
    """A text as `text="…"` finds it."""

    text: str
    times: int
    block: str  # The whole line or paragraph that it is a part of.
    listed: bool


class PageTexts(NamedTuple):
    shown: list[ShownText]
    everything: frozenset[str]  # Also the texts of buttons and toasts.


@dataclass
class Session:
    actions: list[Action] = field(default_factory=list)
    secrets: dict[float, str] = field(default_factory=dict)  # By field. They are kept to find their echoes.
    idle: PageTexts | None = None  # Just before the first run.
    last: PageTexts | None = None  # None until the page has been read after the last run and action.


@dataclass
class LiveRun:
    url: str
    body: str
    began_ms: float
    headers: list[tuple[str, str]]  # The request's, and then the answer's.
    status: int = 0
    content_type: str = ""
    chunks: list[tuple[bytes, float]] = field(default_factory=list)
    size: int = 0
    end: Literal["closed", "dropped", "abandoned"] | None = None
    ended_ms: float | None = None
