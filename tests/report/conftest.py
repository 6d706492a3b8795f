from copy import deepcopy

import pytest

from agui_fixture.client import Client
from agui_fixture.server.run import running
from tests.report.support import CASE, DROPS_FAILURE, HOSTILE, play


@pytest.fixture(scope="package")
def _samples():
    with running(pace=0) as url:
        client = Client(url)
        return {
            "not-run": client.results(cases=[CASE]),
            "pass": play(client.trial("good")).results(CASE),
            "fail": play(client.trial("bad"), DROPS_FAILURE).results(CASE),
            "hostile": play(client.trial(HOSTILE), DROPS_FAILURE).results(CASE),
        }


@pytest.fixture
def samples(_samples):
    """Real results of one row each, which a test may change."""
    return deepcopy(_samples)
