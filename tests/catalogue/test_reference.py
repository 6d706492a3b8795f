"""Every case passes a correct frontend, and fails one with a bug of the kind that was reported."""

import json
import subprocess
from pathlib import Path

import httpx
import yaml

from agui_fixture.cases.catalogue import Catalogue
from agui_fixture.server.run import running
from tests.check.test_own_ui import PROVED
from tests.frontends.support import HERE

REFERENCE = HERE / "reference"
PLANTED = yaml.safe_load(Path(__file__).with_name("planted.yaml").read_text())
CATALOGUE = Catalogue()
# The reference frontend has no page for a driver to read.
DRIVEN = {id for id in CATALOGUE.ids if CATALOGUE.get(id).case.expect.needs_driver}
OF_THE_CHANNEL = CATALOGUE.select(suites=["intelligence"])


def take(node, pairs, settings=None, transport="sse"):
    """The result row for each (case, bugs). Long cases go last, so that they starve no checkpoint."""
    slow = set(CATALOGUE.select(suites=["slow"]))
    jobs = [
        {
            "trial": f"t{number}",
            "case": case,
            "bugs": bugs.split("+") if bugs else [],
            "transport": "intelligence" if case in OF_THE_CHANNEL else transport,
        }
        for number, (case, bugs) in enumerate(pairs)
    ]
    with running(settings) as url, httpx.Client(base_url=url, trust_env=False) as http:
        for job in jobs:
            if job["transport"] != "sse":
                http.put(f"/trials/{job['trial']}", json={"transport": job["transport"]}).raise_for_status()
        for is_slow in sorted({case in slow for case, _ in pairs}):
            batch = json.dumps([job for job in jobs if (job["case"] in slow) == is_slow])
            command = [node, REFERENCE / "main.mjs", url]
            done = subprocess.run(command, input=batch, capture_output=True, text=True, timeout=300)
            assert done.returncode == 0, done.stderr
        rows = {row["runId"]: row for row in http.get("/results").json()["results"]}
    return {pair: rows[job["trial"]] for pair, job in zip(pairs, jobs, strict=True)}


def summary(row):
    return f"{row['verdict']}: {row['diagnosis'] or row['waitingFor']}"


def test_the_correct_frontend_passes_every_case(node):
    rows = take(node, [(case, "") for case in CATALOGUE.ids if case not in DRIVEN])
    assert {case: summary(row) for (case, _), row in rows.items() if row["verdict"] != "pass"} == {}


def test_every_planted_bug_fails_in_the_right_layer(node):
    rows = take(node, [(case, bugs) for case in PLANTED for bugs in PLANTED[case]])
    missed = {
        (case, bugs): summary(row)
        for (case, bugs), row in rows.items()
        if row["verdict"] != "fail" or row["diagnosis"]["layer"] != PLANTED[case][bugs]
    }
    assert missed == {}
    assert all(finding["at"]["type"] for row in rows.values() for finding in row["findings"])


def test_every_case_has_a_planted_bug():
    assert {case for case in PLANTED if PLANTED[case]} == set(CATALOGUE.ids) - DRIVEN
    assert DRIVEN - set(PROVED) == set()


def test_the_cases_that_an_observer_cannot_judge_are_in_one_suite():
    assert set(CATALOGUE.select(suites=["screen"])) == DRIVEN


def test_the_frontend_knows_no_case_id():
    source = "".join(path.read_text() for path in REFERENCE.glob("*.mjs"))
    # `reasoning` is also the role of a message.
    assert [id for id in CATALOGUE.ids if f'"{id}"' in source] == ["reasoning"]
