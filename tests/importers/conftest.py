import json
import subprocess
import sys
import uuid
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from agui_fixture.cases.yamlfile import Document
from agui_fixture.cli.main import main
from tests.importers.captures import run_input


@pytest.fixture
def imported(tmp_path, capsys):
    """Runs `import` on a text."""

    def run(capture, *options):
        source, path = tmp_path / "capture.txt", tmp_path / "case.yaml"
        source.write_bytes(capture if isinstance(capture, bytes) else capture.encode())
        code = main(["import", str(source), "-o", str(path), *options])
        out, err = capsys.readouterr()
        text = path.read_text(encoding="utf-8") if path.exists() else None
        return SimpleNamespace(code=code, out=out, err=err, text=text, data=text and Document.read(path).data)

    return run


@pytest.fixture
def upload(server):
    """Gives a case to a new trial, and returns the trial's id and the case's path."""

    def put(text):
        trial = uuid.uuid4().hex
        reply = server.http.put(f"/trials/{trial}/cases/imported", content=text.encode())
        assert reply.is_success, reply.text
        return trial, f"/trials/{trial}/agent-ui-debug-fixture/imported"

    return put


@pytest.fixture
def replay(server, upload):
    """The events of a case's first turn, without `metadata.fixture`."""

    def play(text, body=None):
        reply = server.http.post(upload(text)[1], json=body or run_input())
        events = [json.loads(frame.removeprefix(b"data: ")) for frame in reply.content.split(b"\n\n")[:-1]]
        for event in events:
            metadata = event.get("metadata") if isinstance(event, dict) else None
            if isinstance(metadata, dict) and metadata.pop("fixture", None) and not metadata:
                del event["metadata"]
        return events

    return play


@pytest.fixture
def recorder(tmp_path):
    """Starts `record` in front of an upstream."""
    with ExitStack() as stack:

        def start(upstream):
            path = tmp_path / "recorded.yaml"
            command = [sys.executable, "-m", "agui_fixture", "record", "--upstream", upstream, "-o", path, "--port=0"]
            process = stack.enter_context(
                subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
            )
            stack.callback(process.terminate)
            return SimpleNamespace(url=process.stdout.readline().split()[-1], path=path, process=process)

        yield start
