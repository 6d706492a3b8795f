from functools import partial

import pytest

from tests.check import support


@pytest.fixture
def explore(tmp_path, chromium_path):
    pytest.importorskip("playwright")
    return partial(support.check, tmp_path, command="explore", jobs=1)
