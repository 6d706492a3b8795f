"""Pytest fixtures. Pytest loads this in every run, so the package is imported only by a test that asks for one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from agui_fixture.client import Client, Trial


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("agui-fixture")
    group.addoption("--agui-url", metavar="URL", help="use this running server, and start none")
    group.addoption("--agui-pace", type=float, default=1.0, metavar="N", help="multiplies delays; 0 removes them")


@pytest.fixture(scope="session")
def agui_server(pytestconfig: pytest.Config) -> Iterator[Client]:
    """A client of a server on a free port, with the agui-fixture.yaml of pytest's rootdir. One for each xdist worker."""
    from agui_fixture.client import Client

    if url := pytestconfig.getoption("agui_url"):
        yield Client(url)
        return
    from agui_fixture.catalogue import SETTINGS_FILE
    from agui_fixture.server.run import running
    from agui_fixture.settings import load_settings

    path = pytestconfig.rootpath / SETTINGS_FILE
    with running(load_settings(path if path.exists() else None), pace=pytestconfig.getoption("agui_pace")) as url:
        yield Client(url)


@pytest.fixture
def agui_trial(agui_server: Client, request: pytest.FixtureRequest) -> Trial:
    """A fresh trial, named after the test: `url(case)` for the frontend, then `assert_passes(case)`."""
    import re
    import secrets

    name = re.sub(r"[^A-Za-z0-9_]+", "-", request.node.name).strip("-")
    return agui_server.trial(f"{name[:100]}-{secrets.token_hex(4)}")
