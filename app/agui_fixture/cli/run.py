"""`agui-fixture run`."""

import os
import shutil
import signal
import subprocess
import sys
import time
from argparse import ArgumentParser, Namespace

from agui_fixture.cli.output import add_output_options, publish
from agui_fixture.cli.serve import add_server_options, service_from
from agui_fixture.client import Client
from agui_fixture.errors import FixtureError
from agui_fixture.model.results import Results

# A trial that no frontend closed takes a second of quiet to close by itself.
WAIT_SECONDS = 5
# A shard expects status 1, since other shards play the other cases. That must not hide a failed test.
TESTS_FAILED = 3
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("command", nargs="+", metavar="COMMAND", help="your tests, after `--`")
    parser.add_argument("--port", type=int, default=0, help="for an app that has it built in (default: a free one)")
    add_server_options(parser)
    add_output_options(parser)
    parser.epilog = "The command finds the server in AGUI_FIXTURE_URL, and its output goes to stderr."


def run(args: Namespace) -> int:
    """The server lives and dies with this process, so no other job's trials can be among the verdicts."""
    from agui_fixture.server.run import serving

    program, *arguments = args.command
    if not (path := shutil.which(program)):
        raise FixtureError(f"There is no command {program!r:.120} on PATH.")
    with serving(service_from(args), args.port) as url:
        code = _exit_code([path, *arguments], url)
        results = _once_closed(Client(url))
    verdict = publish(results, args)
    if code:
        print(f"agui-fixture: The tests exited with status {code}.", file=sys.stderr)
    return TESTS_FAILED if code else verdict


def _once_closed(client: Client) -> Results:
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        results = client.results()
        closing = any(row["verdict"] in ("pending", "fail") and not row["closed"] for row in results["results"])
        if not closing or time.monotonic() > deadline:
            return results
        time.sleep(0.2)


def _exit_code(command: list[str], url: str) -> int:
    stops: list[int] = []
    handlers = {number: signal.signal(number, lambda number, _: stops.append(number)) for number in STOP_SIGNALS}
    try:
        tests = subprocess.Popen(command, env=os.environ | {"AGUI_FIXTURE_URL": url}, stdout=sys.stderr)
        while tests.poll() is None and not stops:
            time.sleep(0.05)
    except OSError as error:
        raise FixtureError(f"Cannot start {command[0]}: {error.strerror}.") from None
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    if stops:
        tests.terminate()
        raise FixtureError("The tests were interrupted, so there is no verdict.")
    return tests.returncode
