"""Reads and writes the baseline: JSON, with one sorted line for each finding so that a diff reads well."""

import json
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError
from typing_extensions import TypedDict

from agui_fixture.engine.baseline import Baseline
from agui_fixture.errors import FixtureError
from agui_fixture.model.findings import Finding

_REMEDY = "Mend it, or delete it and run with --accept."


class _Entry(TypedDict):
    case: str
    finding: Finding


class _File(TypedDict):
    version: Literal[1]
    accepted: list[_Entry]


class BaselineFile:
    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._content: bytes | None = None
        self.baseline: Baseline = {}
        self.reload()

    def reload(self) -> bool:
        """Says whether the file has changed. A file that is not there accepts nothing."""
        try:
            content = self._path.read_bytes() if self._path else None
        except FileNotFoundError:
            content = None
        except OSError as error:
            raise FixtureError(f"{self._path}: cannot be read: {error.strerror}") from None
        if content == self._content:
            return False
        self.baseline, self._content = {} if content is None else self._parse(content), content
        return True

    def _parse(self, content: bytes) -> Baseline:
        try:
            entries = TypeAdapter(_File).validate_python(json.loads(content), strict=True)["accepted"]
        except ValidationError as error:
            first = error.errors()[0]
            raise FixtureError(f"{self._path}: {'.'.join(map(str, first['loc']))}: {first['msg']}. {_REMEDY}") from None
        except (ValueError, RecursionError) as error:
            raise FixtureError(f"{self._path}: this is not JSON ({error}). {_REMEDY}") from None
        baseline: dict[str, list[Finding]] = {}
        for entry in entries:
            baseline.setdefault(entry["case"], []).append(entry["finding"])
        return baseline


def write_baseline(path: Path, baseline: Baseline) -> None:
    """A running server may read the file at any time, so it is replaced in one step."""
    entries = [{"case": case, "finding": _ordered(finding)} for case in baseline for finding in baseline[case]]
    lines = ",".join(sorted({f"\n  {json.dumps(entry, ensure_ascii=False)}" for entry in entries}))
    draft = path.with_name(f".{path.name}.new")
    try:
        draft.write_bytes(f'{{"version": 1, "accepted": [{lines}\n]}}\n'.encode())
        draft.replace(path)
    except OSError as error:
        raise FixtureError(f"Cannot write {path}: {error.strerror}.") from None


def _ordered(finding: Finding) -> dict[str, object]:
    fields = dict(finding)
    return {key: fields[key] for key in ("code", "message", "layer", "at", "about") if key in fields}
