"""The picture files beside a report."""

import re
from base64 import b64decode
from collections.abc import Collection
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from agui_fixture.errors import FixtureError

if TYPE_CHECKING:
    from agui_fixture.model.results import Results, Row

_SEAL_LENGTH = 8


def needs_file(row: "Row") -> bool:
    return "screenshot" in row and row["verdict"] != "pass"


def with_picture_files(results: "Results", folder: Path) -> "Results":
    """Writes the last screen of each row that is no pass. A saved `screenshotFile` may be on another machine."""
    rows = []
    for row in results["results"]:
        if needs_file(row):
            case = re.sub(r"[^A-Za-z0-9_-]", "-", row["caseId"])[:100]
            try:
                picture = b64decode(row["screenshot"], validate=True)
                path = folder / f"{case}-{_seal(picture)}.jpg"
                path.write_bytes(picture)
            except (ValueError, OSError) as error:
                raise FixtureError(f"Cannot write the picture of {case} to {folder}: {error}") from None
            row = {**row, "screenshotFile": str(path)}
        rows.append(row)
    return {**results, "results": rows}


def remove_pictures(folder: Path, keep: Collection[str] = ()) -> None:
    """Only a file whose name ends on the seal of its own bytes is ours."""
    for path in folder.glob(f"*-{'[0-9a-f]' * _SEAL_LENGTH}.jpg"):
        if path.name not in keep and path.is_file() and path.stem.endswith(_seal(path.read_bytes())):
            path.unlink()


def _seal(picture: bytes) -> str:
    """Bundlers name files by a plain hash of their bytes, so this one is salted."""
    return sha256(b"agui-fixture" + picture).hexdigest()[:_SEAL_LENGTH]
