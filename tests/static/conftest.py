import pytest
from playwright.sync_api import expect

from agui_fixture.client import Client
from agui_fixture.server.run import running
from tests.frontends.support import TIMEOUT_MS

expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture
def client(page):
    """An empty server. The page may throw nothing, and load nothing from elsewhere."""
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))
    with running(pace=0) as url:
        yield Client(url)
    assert (errors, [other for other in requests if not other.startswith(url)]) == ([], [])
