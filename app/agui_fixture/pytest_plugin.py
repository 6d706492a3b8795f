"""Pytest fixtures. Pytest loads this in every run, so the package is imported only by a test that asks for one."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from playwright.sync_api import Page

    from agui_fixture.cli.settings import Settings
    from agui_fixture.client import Client, Trial
    from agui_fixture.driver.attach import Attachment

_ATTACHED: pytest.StashKey[list[Attachment]] = pytest.StashKey()
_TRIAL: pytest.StashKey[Trial] = pytest.StashKey()
_FOLDERS: pytest.StashKey[pytest.TempPathFactory] = pytest.StashKey()
# A trial that no frontend closed takes a second of quiet to close by itself.
_CLOSING_SECONDS = 3


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("agui-fixture")
    group.addoption("--agui-url", metavar="URL", help="use this running server (default: AGUI_FIXTURE_URL)")
    group.addoption("--agui-pace", type=float, default=1.0, metavar="N", help="multiplies delays; 0 removes them")


def _settings(config: pytest.Config) -> Settings:
    from agui_fixture.cli.settings import load_settings

    return load_settings(folder=config.rootpath)


def _slug(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]+", "-", name).strip("-")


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
def agui_trial(agui_server: Client, request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Trial:
    """A fresh trial, named after the test: `url(case)` for the frontend, then `assert_passes(case)`."""
    import secrets

    request.node.stash[_FOLDERS] = tmp_path_factory
    trial = request.node.stash[_TRIAL] = agui_server.trial(f"{_slug(request.node.name)[:100]}-{secrets.token_hex(4)}")
    return trial


@pytest.hookimpl(trylast=True)
def pytest_runtest_call(item: pytest.Item) -> None:
    """Runs after a test whose own code passed. Its trial may have failed without being asked, or since it was."""
    __tracebackhide__ = True
    for attachment in item.stash.get(_ATTACHED, []):
        # A test may catch the error of `assert_passes` on purpose.
        if attachment.case not in attachment.trial.raised_for:
            attachment.close(ending=True)
            if any(row["counts"] for row in attachment.trial.results(attachment.case)["results"]):
                attachment.trial.assert_passes(attachment.case, wait=_CLOSING_SECONDS)
    if trial := item.stash.get(_TRIAL, None):
        from agui_fixture.model.status import standing

        rows = [row for row in trial.results()["results"] if row["counts"] and row["caseId"] not in trial.raised_for]
        if cases := [row["caseId"] for row in rows if standing(row) in ("fail", "pending")]:
            trial.assert_passes(*cases, wait=_CLOSING_SECONDS)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Saves the HTML report of a trial that failed its test. pytest has no attachments, so it names the file."""
    report = yield
    trial = item.stash.get(_TRIAL, None)
    if report.when == "call" and report.failed and trial and trial.raised_for:
        from agui_fixture.errors import FixtureError
        from agui_fixture.report import render

        with suppress(FixtureError, OSError):  # An error in this hook would end the whole session.
            path = item.stash[_FOLDERS].mktemp("agui-fixture") / "results.html"
            path.write_text(render(trial.results(*sorted(trial.raised_for)), "html"), encoding="utf-8")
            report.sections.append(("agui-fixture report", str(path)))
            item.user_properties.append(("agui-fixture report", str(path)))
    return report


@pytest.fixture
def agui_attach(
    agui_trial: Trial, pytestconfig: pytest.Config, request: pytest.FixtureRequest
) -> Callable[..., Attachment]:
    """`agui_attach(page, case)` sends a Playwright page's agent traffic to the case, and watches it as `check` does."""
    from agui_fixture.driver.attach import Attachment

    def attach(
        page: Page, case: str | Mapping[str, Any], *, ui: Mapping[str, Any] | None = None, held: bool = False
    ) -> Attachment:
        attached = request.node.stash.setdefault(_ATTACHED, [])
        if not isinstance(case, str) or ":" in case:
            id = f"inline-{_slug(request.node.name)[:80]}-{len(attached) + 1}"
            agui_trial.put_case(id, case)
            case = id
        # What the rootdir's settings leave out comes from the server's own.
        settings = _settings(pytestconfig)
        ui = (settings.ui.model_dump(exclude_defaults=True) or None) if ui is None else ui
        attached.append(
            attachment := Attachment(
                page,
                agui_trial,
                case,
                ui=ui,
                agentUrls=settings.check.agent_urls or None,
                allowWrites=settings.check.allow_writes or None,
                held=held,
            )
        )
        return attachment

    return attach
