"""Reads saved results, and merges those of several shards."""

import json
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from agui_fixture.errors import FixtureError
from agui_fixture.model.results import FORMAT_VERSION, Results, Row
from agui_fixture.model.status import is_unplayed, status_of
from agui_fixture.report.released import migrated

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
    if isinstance(data.get("results"), list):
        data["results"] = [migrated(row) for row in data["results"]]
    try:
        results = _RESULTS.validate_python(data, strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        raise FixtureError(f"{path}: {'.'.join(map(str, first['loc']))}: {first['msg']}. {_REMEDY}") from None
    shard = results.get("shard", [1, 1])
    if len(shard) != 2 or not 1 <= shard[0] <= shard[1]:
        raise FixtureError(f"{path}: `shard` is not [K, N], with K from 1 to N. {_REMEDY}")
    derived = status_of(results["results"], results["evicted"], results.get("idleShards", []))
    if results["status"] != "pass" and derived == "pass":
        raise FixtureError(f"{path}: its status is {results['status']}, and no row says why. {_REMEDY}")
    return results


def merge(shards: Mapping[str, Results]) -> Results:
    """Keeps every row, except one that only says "nobody played this" of a case that is another shard's."""
    _check_parts(shards)
    played = {name: {_case(row) for row in shard["results"] if _was_tried(row)} for name, shard in shards.items()}
    played_anywhere = set().union(*played.values())
    kept, listed, idle = [], set(), []
    for name, shard in shards.items():
        idle += shard.get("idleShards", []) if any(counts for _, counts in played[name]) else [name]
        for row in shard["results"]:
            # Where the shard did play the case, the row is about a trial that it was asked for and does not have.
            if not _was_tried(row) and _case(row) not in played[name]:
                if _case(row) in played_anywhere or (_case(row), row["runId"]) in listed:
                    continue
                listed.add((_case(row), row["runId"]))
            kept.append(row)
    evicted = dict(sum((Counter(shard["evicted"]) for shard in shards.values()), Counter[str]()))
    status = status_of(kept, evicted, idle)
    merged: Results = {"version": FORMAT_VERSION, "status": status, "results": kept, "evicted": evicted}
    _add_origins(merged, list(shards.values()))
    return {**merged, "idleShards": idle} if idle else merged


def _add_origins(merged: Results, shards: list[Results]) -> None:
    """These say when and how the shards ran, and not when they were merged."""
    if times := [shard["ranAt"] for shard in shards if "ranAt" in shard]:
        merged["ranAt"] = max(times)
    for name in ("fixtureVersion", "app"):
        if values := [shard[name] for shard in shards if name in shard]:
            merged[name] = ", ".join(dict.fromkeys(values))
    if coverage := [sentence for shard in shards for sentence in shard.get("coverage", [])]:
        merged["coverage"] = list(dict.fromkeys(coverage))


def _check_parts(shards: Mapping[str, Results]) -> None:
    """Results that were made with `--shard` must be each part of one run, once. Others may be merged beside them."""
    parts = {name: shard["shard"] for name, shard in shards.items() if "shard" in shard}
    if not parts:
        return
    first, (_, count) = next(iter(parts.items()))
    held: dict[int, str] = {}
    for name, (part, of) in parts.items():
        if of != count:
            raise FixtureError(f"{name} is one of {of} shards, and {first} is one of {count}. Merge those of one run.")
        if part in held:
            raise FixtureError(f"{held[part]} and {name} are both shard {part}/{count}. Merge those of one run.")
        held[part] = name
    if len(held) < count:
        missing = next(part for part in range(1, count + 1) if part not in held)
        raise FixtureError(
            f"Shard {missing}/{count} is missing: only {len(held)} of {count} were given. Name them all."
        )


def _case(row: Row) -> tuple[str, bool]:
    return row["caseId"], row["counts"]


def _was_tried(row: Row) -> bool:
    """A frontend that reported on a case that was never played is wired wrongly, so its row is no placeholder."""
    return not is_unplayed(row) or bool(row["observed"] or row["ui"]["observed"])
