"""Pytest fixtures. Pytest loads this in every run, so the package is imported only by a test that asks for one."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from playwright.sync_api import Page

    from agui_fixture.cli.settings import Settings
    from agui_fixture.client import Client, Trial
    from agui_fixture.driver.attach import Attachment

_ATTACHED: pytest.StashKey[list[Attachment]] = pytest.StashKey()
_TRIAL: pytest.StashKey[Trial] = pytest.StashKey()
# A trial that no frontend closed takes a second of quiet to close by itself.
_CLOSING_SECONDS = 3


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("agui-fixture")
    group.addoption("--agui-url", metavar="URL", help="use this running server (default: AGUI_FIXTURE_URL)")
    group.addoption("--agui-pace", type=float, default=1.0, metavar="N", help="multiplies delays; 0 removes them")


def _settings(config: pytest.Config) -> Settings:
    from agui_fixture.cli.settings import load_settings

    return load_settings(folder=config.rootpath)


@pytest.fixture(scope="session")
def agui_server(pytestconfig: pytest.Config) -> Iterator[Client]:
    """A client of a server on a free port, with the rootdir's agui-fixture.yaml. One for each xdist worker."""
    from agui_fixture.client import Client

    if url := pytestconfig.getoption("agui_url") or os.environ.get("AGUI_FIXTURE_URL"):
        yield Client(url)
        return
    from agui_fixture.server.run import running

    with running(_settings(pytestconfig), pace=pytestconfig.getoption("agui_pace")) as url:
        yield Client(url)


@pytest.fixture
def agui_trial(agui_server: Client, request: pytest.FixtureRequest) -> Trial:
    """A fresh trial, named after the test: `url(case)` for the frontend, then `assert_passes(case)`."""
    import re
    import secrets

    name = re.sub(r"[^A-Za-z0-9_]+", "-", request.node.name).strip("-")
    trial = request.node.stash[_TRIAL] = agui_server.trial(f"{name[:100]}-{secrets.token_hex(4)}")
    return trial


@pytest.hookimpl(trylast=True)
def pytest_runtest_call(item: pytest.Item) -> None:
    """Runs after a test whose own code passed. Its trial may have failed without being asked, or since it was."""
    __tracebackhide__ = True
    for attachment in item.stash.get(_ATTACHED, []):
        if not attachment.closed:
            attachment.assert_passes()
    if trial := item.stash.get(_TRIAL, None):
        from agui_fixture.model.status import standing

        rows = [row for row in trial.results()["results"] if row["counts"] and row["caseId"] not in trial.raised_for]
        if cases := [row["caseId"] for row in rows if standing(row) in ("fail", "pending")]:
            trial.assert_passes(*cases, wait=_CLOSING_SECONDS)


@pytest.fixture
def agui_attach(
    agui_trial: Trial, pytestconfig: pytest.Config, request: pytest.FixtureRequest
) -> Callable[..., Attachment]:
    """`agui_attach(page, case)` sends a Playwright page's agent traffic to the case, and watches it as `check` does."""
    from agui_fixture.driver.attach import Attachment
    from agui_fixture.model.page import Ui

    def attach(page: Page, case: str, *, ui: dict[str, object] | None = None) -> Attachment:
        settings = _settings(pytestconfig)
        selectors = settings.ui if ui is None else Ui.model_validate(ui)
        attachment = Attachment(page, agui_trial, case, selectors, settings.check.agent_urls)
        request.node.stash.setdefault(_ATTACHED, []).append(attachment)
        return attachment

    return attach
