"""JSON Patch, in which AG-UI sends changes to state and to activities."""

from typing import Any

import jsonpatch
from jsonpointer import JsonPointerException


def patched(state: Any, operations: list[dict[str, Any]]) -> Any:
    """None if the delta does not fit the state."""
    try:
        return jsonpatch.apply_patch(state, operations)
    except (jsonpatch.JsonPatchException, JsonPointerException, TypeError):
        return None
