from contextlib import ExitStack

import httpx
import pytest

from agui_fixture.cli.settings import Settings
from agui_fixture.server.run import running


@pytest.fixture
def start():
    """`start(**settings)` gives a client of a server that no other test uses."""
    with ExitStack() as stack:

        def start(**settings):
            url = stack.enter_context(running(Settings.model_validate(settings), pace=0))
            return stack.enter_context(httpx.Client(base_url=url, timeout=30, trust_env=False))

        yield start
