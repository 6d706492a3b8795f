"""Reads saved results, and merges those of several shards."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from agui_fixture.errors import FixtureError
from agui_fixture.model.results import FORMAT_VERSION, Results, Row
from agui_fixture.model.status import status_of

_RESULTS = TypeAdapter(Results)
_REMEDY = "Save it with `agui-fixture results --format json`, or take results.json from a --report folder."


def read(path: Path) -> Results:
    try:
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise FixtureError(f"{path}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise FixtureError(f"{path}: this is not JSON ({error}). {_REMEDY}") from None
    version = data.get("version") if isinstance(data, dict) else None
    if version is None:
        raise FixtureError(f"{path}: this has no `version`, so it is not a results file. {_REMEDY}")
    if version != FORMAT_VERSION:
        raise FixtureError(
            f"{path}: its format version is {version!r:.40}, and this agui-fixture reads {FORMAT_VERSION}. "
            "Merge with the release that wrote it."
        )
    try:
        results = _RESULTS.validate_python(data, strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        raise FixtureError(f"{path}: {'.'.join(map(str, first['loc']))}: {first['msg']}. {_REMEDY}") from None
    if results["status"] != "pass" and status_of(results["results"], results["evicted"]) == "pass":
        raise FixtureError(f"{path}: its status is {results['status']}, and no row says why. {_REMEDY}")
    return results


def merge(shards: Sequence[Results]) -> Results:
    """Keeps every row, except one that only says "nobody played this" of a case that another shard played."""
    rows = [row for shard in shards for row in shard["results"]]
    played = {(row["caseId"], row["counts"]) for row in rows if row["verdict"] != "not-run"}
    kept, listed = [], set()
    for row in rows:
        if _is_placeholder(row):
            key = (row["caseId"], row["runId"], row["counts"])
            if (row["caseId"], row["counts"]) in played or key in listed:
                continue
            listed.add(key)
        kept.append(row)
    evicted = dict(sum((Counter(shard["evicted"]) for shard in shards), Counter[str]()))
    return {"version": FORMAT_VERSION, "status": status_of(kept, evicted), "results": kept, "evicted": evicted}


def _is_placeholder(row: Row) -> bool:
    """A frontend that reported on a case that was never played is wired wrongly, and its row stays."""
    return row["verdict"] == "not-run" and not (row["observed"] or row["ui"]["observed"])
