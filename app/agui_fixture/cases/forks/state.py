"""Shared state as snapshots and as deltas."""

from collections.abc import Iterator
from typing import Any

from jsonpointer import escape, unescape

from agui_fixture.cases.forks.outline import Plain

Operation = dict[str, Any]


def keys_of(item: Plain) -> list[str]:
    """The top-level keys that a snapshot or a delta sets, with lists first."""
    if item.action == "patch":
        paths = (str(operation.get("path")).split("/") for operation in item.value)
        return [unescape(path[1]) for path in paths if path[1:]]
    state = item.value if isinstance(item.value, dict) else {}
    return sorted(state, key=lambda key: not isinstance(state[key], list))


def delta(old: Any, new: Any, path: str = "") -> Iterator[Operation]:
    """The library's own diff has moves, which a small client may lack, in an order that varies between runs."""
    if isinstance(old, dict) and isinstance(new, dict):
        yield from ({"op": "remove", "path": f"{path}/{escape(key)}"} for key in old if key not in new)
        for key, value in new.items():
            place = f"{path}/{escape(key)}"
            yield from delta(old[key], value, place) if key in old else [{"op": "add", "path": place, "value": value}]
    elif isinstance(old, list) and isinstance(new, list) and len(old) <= len(new):
        for index, value in enumerate(new):
            added = [{"op": "add", "path": f"{path}/-", "value": value}]
            yield from delta(old[index], value, f"{path}/{index}") if index < len(old) else added
    elif old != new or isinstance(old, bool) != isinstance(new, bool):
        yield {"op": "replace", "path": path, "value": new}
