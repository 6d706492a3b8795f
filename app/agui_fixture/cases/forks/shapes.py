"""Changes to a JSON value that keep its shape, or nearly."""

import re
from collections.abc import Iterator
from typing import Any

_ID = re.compile(r"(?:^|_)(?:id|key|uuid)$|[a-z]I[dD]$")
_WORDING = re.compile(r"name|title|text|label|description|note|content|message|summary|query|topic", re.IGNORECASE)


def emptied(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: emptied(item) for key, item in value.items()}
    return [] if isinstance(value, list) else value


def lacking(value: Any) -> Iterator[tuple[str, Any]]:
    """The name of a field and the value without it: for one of its own fields, then for one of a list's first item."""
    if isinstance(value, dict) and value:
        key = _most_used(value)
        yield key, {name: item for name, item in value.items() if name != key}
    for key, items in value.items() if isinstance(value, dict) else [("", value)]:
        if isinstance(items, list) and items and isinstance(items[0], dict) and items[0]:
            name, first = next(lacking(items[0]))
            changed = [first, *items[1:]]
            yield (name, changed) if items is value else (f"{key}.0.{name}", {**value, key: changed})
            return


def _most_used(value: dict[str, Any]) -> str:
    """Code calls methods on lists and numbers, which is where a missing field throws."""
    kinds = (list, dict, float, int, str, object)
    return next(
        key
        for kind in kinds
        for key in sorted(value, key=lambda key: bool(_ID.search(key)))
        if kind in (type(value[key]), object) and (kind is object or not _ID.search(key))
    )


def another(value: Any) -> Any:
    """A value like this one, which differs from it if any part can."""
    changed = varied(value)
    return changed if changed != value else varied(value, boldly=True)


def varied(value: Any, key: str = "", *, boldly: bool = False) -> Any:
    """A word such as `dark` may come from a fixed list, so it changes only `boldly`. So does a boolean."""
    match value:
        case dict():
            return {name: varied(item, name, boldly=boldly) for name, item in value.items()}
        case list():
            return [varied(item, key, boldly=boldly) for item in value]
        case bool():
            return value != boldly
        case int() | float():
            return round(value + 1, 6)
        case str() if _ID.search(key):
            return f"{value}-2"
        case str() if not value:
            return "Something new" if boldly or _WORDING.search(key) else value
        case str() if boldly or _WORDING.search(key) or (" " in value and not value[0].isdigit()):
            return f"Another {value}"
    return value
