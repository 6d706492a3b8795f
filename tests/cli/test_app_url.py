"""What the commands make of an app's URL."""

import pytest

from agui_fixture.cli.main import main
from agui_fixture.text import without_secrets


@pytest.mark.parametrize("command", ["check", "explore", "init"])
@pytest.mark.parametrize("url", ["localhost:3000", "http://", "http://[::1:3000", "ftp://ann:hunter2@localhost"])
def test_what_is_no_url_is_refused(command, url, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main([command, url]) == 2
    error = capsys.readouterr().err
    assert "is not an app's URL" in error
    assert "hunter2" not in error
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("http://ann:hunter2@localhost/chat", "http://localhost/chat"),
        ("http://ann@example.com:hunter2@localhost/chat", "http://localhost/chat"),
        ("http://ann:p@ss@localhost?as=a@b", "http://localhost?as=a@b"),
    ],
)
def test_a_login_is_left_out_whole(url, shown):
    assert without_secrets(url) == shown
