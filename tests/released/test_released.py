import json
from pathlib import Path

import httpx
import pytest

from agui_fixture.cli.main import main
from agui_fixture.cli.settings import load_settings
from agui_fixture.report import FORMATS
from agui_fixture.server.run import running
from tests.reporting import DONE, Frontend, events

HERE = Path(__file__).parent


@pytest.mark.parametrize(
    ("name", "codes"),
    [
        ("passed.json", ["unclassified"]),
        ("unplayed.json", ["not-played"]),
        ("interrupted.json", ["unclassified", "interrupted"]),
        ("mixed.json", ["unclassified", "waiting", "not-reported", "does-not-apply", "not-played"]),
    ],
)
def test_saved_results_open_whole(name, codes, tmp_path):
    saved = json.loads((HERE / name).read_bytes())
    assert main(["report", str(HERE / name), "--report", str(tmp_path)]) == (saved["status"] != "pass")

    opened = json.loads((tmp_path / "results.json").read_bytes())
    assert opened["status"] == saved["status"]
    assert [finding["code"] for row in opened["results"] for finding in row["findings"]] == codes
    for before, after in zip(saved["results"], opened["results"], strict=True):
        diagnosis = before.pop("diagnosis") or {}
        assert diagnosis.items() <= (after["diagnosis"] or {}).items()
        assert {key for key in before if before[key] != after[key]} <= {"closed", "screenshotFile"}
        assert (diagnosis.get("message") or before["waitingFor"] or "") in (tmp_path / "results.txt").read_text()
    assert all((tmp_path / format.filename).stat().st_size for format in FORMATS.values())


def test_settings_and_case_files_open_whole():
    settings = load_settings(HERE / "agui-fixture.yaml")
    assert (settings.check.grace, settings.ui.actions, settings.retention) == (0.5, {"retry": "button.retry"}, 600)
    with running(settings, pace=0) as url, httpx.Client(base_url=url, trust_env=False) as http:
        assert "Hello there" in str(Frontend(http, "t", "imported").run())
        assert "The warehouse is offline" in str(Frontend(http, "t", "order-lookup-fails").run())
        assert "save_user" in str(Frontend(http, "t").run())
        known = Frontend(http, "t", "approval-required").play(*events(["request_received"] * 2), DONE)
        assert (known.row()["known"], known.results()["status"]) == (True, "pass")
