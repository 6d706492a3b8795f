import json

import pytest

from agui_fixture.cli.main import main
from agui_fixture.errors import FixtureError
from agui_fixture.report import FORMATS, render
from agui_fixture.report.shards import merge, read


@pytest.mark.parametrize(
    ("shards", "status", "verdicts"),
    [
        (["not-run", "pass"], "pass", ["pass"]),
        (["fail", "pass", "not-run"], "fail", ["fail", "pass"]),
        (["not-run", "not-run"], "not-run", ["not-run"]),
    ],
)
def test_merging(samples, shards, status, verdicts):
    merged = merge([samples[name] for name in shards])
    assert (merged["status"], [row["verdict"] for row in merged["results"]]) == (status, verdicts)


def test_a_pass_under_the_same_trial_id_hides_no_failure(samples):
    samples["pass"]["results"][0]["runId"] = "bad"
    assert merge([samples["fail"], samples["pass"]])["status"] == "fail"


def test_an_experiment_does_not_stand_in_for_a_trial(samples):
    samples["pass"]["results"][0]["counts"] = False
    assert [row["verdict"] for row in merge([samples["not-run"], samples["pass"]])["results"]] == ["not-run", "pass"]


def test_reports_on_an_unplayed_case_are_kept(samples):
    samples["fail"]["results"][0]["verdict"] = "not-run"
    assert merge([samples["fail"], samples["pass"]])["status"] == "not-run"


def test_evictions_add_up(samples):
    merged = merge([{**samples["pass"], "evicted": {"tool-failure": 2}}] * 2)
    assert (merged["status"], merged["evicted"]) == ("not-observed", {"tool-failure": 4})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(samples, tmp_path, encoding):
    (path := tmp_path / "a.json").write_text(render(samples["hostile"], "json"), encoding, newline="\r\n")
    assert read(path) == samples["hostile"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda results: "", "not JSON"),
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
    assert main(["report", "pass", "not-run", "--format", "json", "--report", "out"]) == 0
    assert json.loads(capsys.readouterr().out) == read(tmp_path / "out/results.json") == samples["pass"]
    assert {path.name for path in (tmp_path / "out").iterdir()} == {format.filename for format in FORMATS.values()}
    assert main(["report", "pass", "fail"]) == 1
    assert main(["report", "pass", "missing"]) == 2
