"""The `agui-fixture` command."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from agui_fixture.cli.output import remove_old_reports
from agui_fixture.errors import FixtureError
from agui_fixture.text import printable

# Only the chosen command's module is imported, so `--help` and `results` never load the server.
COMMANDS = {
    "serve": ("serve", "serve the cases and judge what frontends report"),
    "init": ("init", "write the settings and a CI job for an app"),
    "explore": ("explore", "break an unchanged app's own conversation at every kind of event, and list the bugs"),
    "check": ("check", "drive an unchanged app through the cases in a browser"),
    "open": ("open_", "open an unchanged app in a browser, already in a case's last state"),
    "run": ("run", "run your own tests against a server of their own, and give the verdict"),
    "results": ("results", "print the verdicts of a running server"),
    "report": ("report", "merge saved results from CI shards"),
    "cases": ("cases", "list the cases"),
    "validate": ("validate", "check case files"),
    "schema": ("schema", "print the JSON Schema of a case file"),
    "import": ("import_", "make a case from a capture"),
    "record": ("record", "make a case from a live agent"),
}
_WRITE_ERRORS = (errno.EPIPE, errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)


def main(argv: Sequence[str] | None = None) -> int:
    """Returns 0 for a pass, 1 for anything else that was judged, and 2 when the command cannot run."""
    try:
        with _checked_output():
            return _run(sys.argv[1:] if argv is None else argv)
    except FixtureError as error:
        for line in str(error).split("\n"):
            print(f"agui-fixture: {printable(line)}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 2


@contextmanager
def _checked_output() -> Iterator[None]:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # The locale may lack a character of the user's text.
    try:
        try:
            yield
        finally:
            print(end="", flush=True)  # Unlike `flush`, this allows for a server that has no stdout.
    except OSError as error:
        if error.filename or error.errno not in _WRITE_ERRORS:
            raise
        # Python flushes again as it exits, and would print that error too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise FixtureError(f"Cannot write the output: {error.strerror}.") from None


def _run(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="agui-fixture", description="Plays AG-UI streams at a frontend, and says where its UI went wrong."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (module, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if argv and argv[0] == name:
            chosen = import_module(f"agui_fixture.cli.{module}")
            chosen.configure(command)
            if command.get_default("publishes"):
                remove_old_reports(argv[1:])
            # Plain parsing loses an optional file that follows an option, and intermixed parsing loses `--`.
            parse = command.parse_args if "--" in argv else command.parse_intermixed_args
            return int(chosen.run(parse(argv[1:])))
    parser.parse_args(argv)
    return 2
