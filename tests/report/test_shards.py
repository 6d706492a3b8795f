import json
from base64 import b64encode
from pathlib import Path

import pytest

from agui_fixture.cli.main import main
from agui_fixture.errors import FixtureError
from agui_fixture.report import FORMATS, render
from agui_fixture.report.shards import merge, read


def merged(*shards):
    return merge({f"shard-{number}.json": shard for number, shard in enumerate(shards, 1)})


@pytest.fixture
def busy(samples):
    """A shard that played another case, and not this one."""
    other = {**samples["pass"]["results"][0], "caseId": "other"}
    return {**samples["not-run"], "results": [*samples["not-run"]["results"], other]}


def verdicts(results):
    return results["status"], [row["verdict"] for row in results["results"] if row["caseId"] != "other"]


def test_merging(samples, busy):
    assert verdicts(merged(busy, samples["pass"])) == ("pass", ["pass"])
    assert verdicts(merged(samples["fail"], samples["pass"], busy)) == ("fail", ["fail", "pass"])
    assert verdicts(merged(busy, busy)) == ("not-run", ["not-run"])


@pytest.mark.parametrize("rows", [slice(None), slice(0)])
def test_a_shard_that_played_nothing_is_no_pass_however_often_it_is_merged(samples, tmp_path, rows):
    once = merged(samples["pass"], {**samples["not-run"], "results": samples["not-run"]["results"][rows]})
    (path := tmp_path / "once.json").write_text(render(once, "json"))
    twice = merged(read(path), samples["pass"])
    assert (once["status"], twice["status"]) == ("not-run", "not-run")
    assert all("The shard shard-2.json played nothing." in render(twice, name) for name in ("table", "junit"))


@pytest.mark.parametrize("code", ["interrupted", "unreachable", "missing-case", "refused"])
def test_only_an_unplayed_row_gives_way_to_a_pass(samples, busy, code):
    busy["results"][0]["findings"][0]["code"] = code
    assert verdicts(merged(busy, samples["pass"])) == ("not-run", ["not-run", "pass"])


def test_a_trial_that_a_shard_was_asked_for_and_lacks_is_kept(samples):
    samples["not-run"]["results"] += samples["pass"]["results"]
    assert merged(samples["not-run"], samples["pass"])["status"] == "not-run"


def test_a_pass_under_the_same_trial_id_hides_no_failure(samples):
    samples["pass"]["results"][0]["runId"] = "bad"
    assert merged(samples["fail"], samples["pass"])["status"] == "fail"


def test_an_experiment_does_not_stand_in_for_a_trial(samples, busy):
    samples["pass"]["results"][0]["counts"] = False
    assert verdicts(merged(busy, samples["pass"])) == ("not-run", ["not-run", "pass"])


def test_reports_on_an_unplayed_case_are_kept(samples):
    samples["fail"]["results"][0].update(verdict="not-run", findings=samples["not-run"]["results"][0]["findings"])
    assert verdicts(merged(samples["fail"], samples["pass"])) == ("not-run", ["not-run", "pass"])


def test_evictions_add_up(samples):
    results = merged(*[{**samples["pass"], "evicted": {"tool-failure": 2}}] * 2)
    assert (results["status"], results["evicted"]) == ("not-observed", {"tool-failure": 4})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(samples, tmp_path, encoding):
    (path := tmp_path / "a.json").write_text(render(samples["hostile"], "json"), encoding, newline="\r\n")
    assert read(path) == samples["hostile"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda results: "", "not JSON"),
        (lambda results: json.dumps({**results, "shard": [3, 2]}), "`shard` is not"),
        (lambda results: json.dumps({**results, "shard": [1]}), "`shard` is not"),
        (lambda results: "[]", "not a results file"),
        (lambda results: json.dumps({**results, "version": 2}), "version is 2"),
        (lambda results: json.dumps({**results, "status": "fail"}), "no row says why"),
        (lambda results: json.dumps(results).replace('"known": false', '"known": "yes"'), "results.0.known"),
    ],
)
def test_a_bad_file_is_refused(samples, tmp_path, spoil, message):
    (path := tmp_path / "a.json").write_text(spoil(samples["pass"]))
    with pytest.raises(FixtureError, match=message):
        read(path)


def test_the_command(samples, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, results in samples.items():
        (tmp_path / name).write_text(render(results, "json"))
    assert main(["report", "pass", "--format", "json", "--report", "out"]) == 0
    assert json.loads(capsys.readouterr().out) == read(tmp_path / "out/results.json") == samples["pass"]
    assert {path.name for path in (tmp_path / "out").iterdir()} == {format.filename for format in FORMATS.values()}
    assert main(["report", "pass", "fail"]) == main(["report", "pass", "not-run"]) == 1
    assert main(["report", "pass", "missing"]) == 2


@pytest.mark.parametrize(
    ("parts", "problem"),
    [
        ([[2, 2], [1, 2]], None),
        ([[1, 2], [2, 2], None], None),
        ([[1, 2]], "Shard 2/2 is missing"),
        ([[1, 3], [3, 3]], "Shard 2/3 is missing"),
        ([[1, 2], None], "Shard 2/2 is missing"),
        ([[1, 10**18]], "is missing"),
        ([[1, 2], [1, 2], [2, 2]], "0.json and 1.json are both shard 1/2"),
        ([[1, 2], [2, 3]], "1.json is one of 3 shards, and 0.json is one of 2"),
    ],
)
def test_numbered_shards_must_be_each_part_once(samples, tmp_path, monkeypatch, capsys, parts, problem):
    monkeypatch.chdir(tmp_path)
    names = [f"{number}.json" for number in range(len(parts))]
    for name, part in zip(names, parts, strict=True):
        Path(name).write_text(render(samples["pass"] | ({"shard": part} if part else {}), "json"))
    assert main(["report", *names, "--report", "out"]) == (2 if problem else 0)
    if problem:
        assert problem in capsys.readouterr().err
    else:
        assert main(["report", "out/results.json"]) == 0


def test_a_merged_report_keeps_each_shards_picture(samples, tmp_path):
    for name in ("one", "two"):
        samples["fail"]["results"][0].update(screenshot=b64encode(name.encode()).decode(), screenshotFile="gone.jpg")
        (tmp_path / name).write_text(render(samples["fail"], "json"))
    assert main(["report", str(tmp_path / "one"), str(tmp_path / "two"), "--report", str(tmp_path / "out")]) == 1
    rows = read(tmp_path / "out/results.json")["results"]
    assert [Path(row["screenshotFile"]).read_bytes() for row in rows] == [b"one", b"two"]
    assert all(row["screenshot"] in (tmp_path / "out/results.html").read_text() for row in rows)


def test_a_merged_report_says_when_its_shards_ran_and_what_they_covered(samples):
    one = {**samples["pass"], "ranAt": "2026-01-02T00:00:00Z", "coverage": ["Both.", "One."]}
    two = {**samples["fail"], "ranAt": "2026-01-01T00:00:00Z", "coverage": ["Both.", "Two."]}
    results = merged(one, two)
    assert (results["ranAt"], results["coverage"]) == (one["ranAt"], ["Both.", "One.", "Two."])
