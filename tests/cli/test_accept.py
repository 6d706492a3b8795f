"""`--accept`, the baseline and `skip`, against a server that stays up throughout."""

import json
from contextlib import ExitStack
from pathlib import Path
from xml.etree import ElementTree

import httpx
import pytest

from agui_fixture.cli.main import main
from agui_fixture.cli.settings import load_settings
from agui_fixture.engine.baseline import accept, compared
from agui_fixture.errors import FixtureError
from agui_fixture.server.baseline_file import BaselineFile, write_baseline
from agui_fixture.server.run import running
from tests.engine.notes_app import SAY, app
from tests.engine.page import SPINNER, shows
from tests.engine.support import judged
from tests.reporting import CORRECT, DONE, FAILURE, Frontend, events, ui

BASELINE = Path("agui-fixture.baseline.json")
STUCK = [*events(FAILURE[:3]), ui("running"), DONE]
NO_RETRY = [*events(FAILURE), ui("error", retry=False), DONE]
BOTH = [*events(FAILURE), ui("completed"), ui("error", retry=False), DONE]
NO_PROMPT = [*CORRECT["approval-required"][:2], ui("idle"), DONE]


class Project:
    def __init__(self, http, capsys):
        self.http, self.capsys = http, capsys

    def build(self, *observations, case="tool-failure"):
        """Starts over, as the next CI job does."""
        self.http.delete("/results")
        return Frontend(self.http, "t", case).play(*observations)

    def results(self, *options, cases=("tool-failure",)):
        code = main(["results", "--server", str(self.http.base_url), *(f"--case={case}" for case in cases), *options])
        self.out, self.err = self.capsys.readouterr()
        return code


@pytest.fixture
def start(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with ExitStack() as stack:

        def start(settings=None):
            if settings:
                Path("agui-fixture.yaml").write_text(settings)
            url = stack.enter_context(running(load_settings(), pace=0))
            return Project(stack.enter_context(httpx.Client(base_url=url, trust_env=False)), capsys)

        yield start


def accepted():
    return [(entry["case"], entry["finding"]["code"]) for entry in json.loads(BASELINE.read_bytes())["accepted"]]


def test_after_it_the_command_and_the_server_show_the_same_green_row(start):
    project = start()
    app = project.build(*BOTH)
    assert project.results() == 1
    assert project.results("--accept", "--format", "json") == 0
    assert json.loads(project.out) == app.results()
    assert [line.count("tool-failure") for line in BASELINE.read_text().splitlines()] == [0, 1, 1, 0]


@pytest.mark.parametrize(
    ("before", "after", "label"),
    [(NO_RETRY, STUCK, "fail"), (NO_RETRY, BOTH, "fail"), (BOTH, NO_RETRY, "fixed"), (STUCK, (), "fixed")],
    ids=["different", "one more", "one fewer", "all gone"],
)
def test_any_change_is_red_until_it_is_accepted(start, before, after, label):
    project = start()
    project.build(*before)
    assert project.results("--accept") == 0
    project.build(*after)
    assert (project.results(), project.out.splitlines()[-1]) == (1, f"fail: 1 {label}")
    assert (project.results("--accept"), project.results()) == (0, 0)


def test_another_fault_with_the_same_code_and_event_is_new(start):
    project = start()
    case = {"turns": [{"steps": [{"say": "Hi"}]}], "expect": {"text": {"once": "Hi"}}}
    for count, options, code in ((2, ["--accept"], 0), (2, [], 0), (0, [], 1)):
        project.http.delete("/results")
        project.http.put("/trials/t/cases/text-reply", json=case)
        app = Frontend(project.http, "t", "text-reply")
        app.report(app.run()[0]["metadata"]["fixture"], {"screen": {"counts": [count]}}, DONE)
        assert project.results(*options, cases=["text-reply"]) == code


def test_markdown_leads_with_what_is_new(start):
    project = start()
    project.build(*NO_RETRY)
    project.results("--accept")
    project.build(*BOTH)
    project.results("--format", "markdown")
    new, known = project.out.split("Known findings")
    assert ("false-success" in new, "wrong-retry" in new, "wrong-retry" in known) == (True, False, True)


def test_a_run_of_some_cases_keeps_the_entries_of_the_others(start):
    project = start()
    project.build(*STUCK)
    project.results("--accept")
    project.build(*NO_PROMPT, case="approval-required")
    assert project.results("--accept", cases=["approval-required", "tool-failure"]) == 1
    assert accepted() == [("approval-required", "wrong-status"), ("tool-failure", "stuck")]


def test_a_case_that_does_not_apply_can_be_accepted(start):
    project = start()
    assert project.http.post(Frontend(project.http, "t", "frontend-tool").path).status_code == 409
    assert [project.results(*options, cases=["frontend-tool"]) for options in ([], ["--accept"], [])] == [1, 0, 0]
    project.http.delete("/results")
    assert project.results(cases=["frontend-tool"]) == 1


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda project: project.http.delete("/results"), "`not-played` cannot"),
        (lambda project: project.build(*events(FAILURE), DONE), "`not-reported` cannot"),
        (lambda project: project.build(*STUCK).report(ui("finished")), "`refused` cannot"),
        (lambda project: Frontend(project.http, "other").play(), "different findings"),
    ],
)
def test_what_cannot_be_accepted_stays_red_and_keeps_its_entries(start, spoil, why):
    project = start()
    project.build(*STUCK)
    project.results("--accept")
    spoil(project)
    assert (project.results(), project.results("--accept")) == (1, 1)
    assert why in project.err
    assert accepted() == [("tool-failure", "stuck")]


def test_an_open_trial_is_neither_accepted_nor_taken_for_fixed(start, monkeypatch):
    monkeypatch.setattr("agui_fixture.engine.judge.QUIET_SECONDS", 3600)
    project = start()
    project.build(*BOTH)
    project.results("--accept")
    app = project.build(*BOTH[:-1])
    assert (app.results()["status"], project.results("--accept"), len(accepted())) == ("pending", 1, 2)
    app.report(DONE)
    assert project.results() == 0


def test_an_interrupted_run_writes_nothing(start, capsys):
    project = start()
    project.build(*STUCK)
    project.results("--format", "json")
    Path("shard.json").write_text(project.out)
    assert main(["report", "shard.json", str(Path(__file__).parents[1] / "released/interrupted.json"), "--accept"]) == 1
    assert not BASELINE.exists()
    assert main(["report", "shard.json", "--accept"]) == 0


def test_a_listed_failure_stays_out_of_the_baseline(start):
    project = start("known_failures: [{case: tool-failure, findings: {code: stuck, turn: 1, index: 6}, reason: Soon}]")
    project.build(*STUCK)
    assert (project.results("--accept"), accepted()) == (0, [])
    project.build()
    assert project.results("--accept") == 1


@pytest.mark.parametrize(("content", "why"), [("<<<<<<< HEAD", "not JSON"), ('{"version": 2}', "version")])
def test_a_broken_baseline_is_named_and_kept(start, content, why):
    project = start()
    project.build()
    BASELINE.write_text(content)
    assert (project.results("--accept"), BASELINE.read_text()) == (2, content)
    assert why in project.err
    with pytest.raises(FixtureError, match=BASELINE.name):
        start()


def test_each_settings_file_has_its_baseline_beside_it(tmp_path):
    (tmp_path / "mobile.yaml").touch()
    assert load_settings(tmp_path / "mobile.yaml").baseline == tmp_path / "mobile.baseline.json"


def test_a_skipped_case_is_marked_before_it_is_played_and_shows_its_reason(start):
    project = start("skip: [{case: [approval-required, retry-after-failure], reason: We never ask}]")
    rows = project.http.get("/results?trial=unplayed").json()["results"]
    assert [row["caseId"] for row in rows if not row.get("skipped")] == ["tool-failure"]
    project.build()
    for format in ("table", "markdown", "html", "junit"):
        assert project.results("--format", format, cases=()) == 0
        assert "Skipped because: We never ask" in project.out
    assert len(ElementTree.fromstring(project.out).findall("*/*/skipped")) == 2


def test_skipping_everything_is_no_pass_and_a_test_that_plays_a_skipped_case_is_green(start):
    project = start("skip: [{suite: Core, reason: Later}]")
    assert project.results(cases=()) == 1
    project.build(*STUCK)
    assert (project.results("--accept"), accepted()) == (0, [])


@pytest.mark.parametrize(
    ("entry", "why"), [("{suite: cor, reason: r}", "Nearest: core"), ("{reason: r}", "`case`"), ("{case: a}", "reason")]
)
def test_a_skip_that_is_not_clear_is_refused(start, entry, why):
    with pytest.raises(FixtureError, match=why):
        start(f"skip: [{entry}]")


def test_a_broken_law_is_known_once_the_baseline_is_read_back(tmp_path):
    row = judged(app(SAY).send(RUN_STARTED=shows(SPINNER)).finish().play)
    assert any("about" in finding for finding in row["findings"])
    write_baseline(path := tmp_path / BASELINE, accept([row], {}).baseline)
    assert compared(row, BaselineFile(path).baseline)["known"]
