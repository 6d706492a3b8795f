import os
import subprocess
import sys
import uuid
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from hypothesis import HealthCheck, settings

from agui_fixture.server.run import running

pytest_plugins = ["tests.frontends.support"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def server():
    with running() as url, httpx.Client(base_url=url, timeout=30, trust_env=False) as http:
        yield SimpleNamespace(url=url, http=http)


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """Built from the sdist."""
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "build", "--outdir", folder, Path(__file__).parents[1]], check=True, timeout=240
    )
    return next(folder.glob("*.whl"))


@pytest.fixture
def trial():
    return f"t-{uuid.uuid4().hex[:12]}"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI allows no skips: {report.longrepr}"
    return report
