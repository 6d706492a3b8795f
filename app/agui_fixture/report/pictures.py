"""Writes the pictures that saved results hold beside a merged report."""

import re
from base64 import b64decode
from hashlib import sha256
from pathlib import Path

from agui_fixture.errors import FixtureError
from agui_fixture.model.results import Results


def with_picture_files(results: Results, folder: Path) -> Results:
    """A row's `screenshotFile` names a file on its shard's machine, and two shards may have used one name."""
    rows = []
    for row in results["results"]:
        if "screenshot" in row:
            case = re.sub(r"[^A-Za-z0-9_-]", "-", row["caseId"])[:100]
            try:
                picture = b64decode(row["screenshot"], validate=True)
                path = folder / f"{case}-{sha256(picture).hexdigest()[:8]}.jpg"
                path.write_bytes(picture)
            except (ValueError, OSError) as error:
                raise FixtureError(f"Cannot write the picture of {case} to {folder}: {error}") from None
            row = {**row, "screenshotFile": str(path)}
        rows.append(row)
    return {**results, "results": rows}
