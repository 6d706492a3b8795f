"""Building blocks of the file formats."""

import re
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer

from agui_fixture import limits


class Model(BaseModel):
    # Validators are built on first use, which keeps start-up short.
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, coerce_numbers_to_str=True)


def short(key: str, full: Any, plain: Any = str) -> BeforeValidator:
    """Lets a plain value stand for `{key: value}`."""

    def expand(value: Any) -> Any:
        return value if isinstance(value, dict) else {} if value is None else {key: value}

    return BeforeValidator(expand, json_schema_input_type=full | plain | None)


def several(item: Any) -> BeforeValidator:
    """Lets one value stand for a list of it."""
    return BeforeValidator(
        lambda value: value if isinstance(value, list) else [value], json_schema_input_type=list[item] | item
    )


def _seconds(value: Any) -> float:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?(ms|s)", str(value), re.IGNORECASE)
    if not match:
        raise ValueError(f"expected a time with its unit, such as 200ms or 2s, found {value!r:.60}")
    seconds = float(match[1]) / (1000 if match[2].lower() == "ms" else 1)
    if seconds > limits.DELAY_SECONDS:
        raise ValueError(f"a time may be {limits.DELAY_SECONDS}s at most, found {value}")
    return seconds


Seconds = Annotated[
    float, BeforeValidator(_seconds, json_schema_input_type=str), PlainSerializer(lambda seconds: f"{seconds:.3f}s")
]
NAME = r"[A-Za-z0-9][A-Za-z0-9_.-]{0,99}"
Name = Annotated[str, Field(pattern=f"^{NAME}$")]
Names = Annotated[list[Name], several(Name)]
Texts = Annotated[list[Annotated[str, Field(min_length=1)]], several(str)]
