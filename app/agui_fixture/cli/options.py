"""Options that several commands share."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from agui_fixture.errors import FixtureError
from agui_fixture.text import without_secrets

if TYPE_CHECKING:
    from agui_fixture.cli.settings import Settings


def add_config_option(parser: ArgumentParser) -> None:
    parser.add_argument("--config", type=Path, metavar="FILE", help="settings (default: ./agui-fixture.yaml)")


def add_settings_options(parser: ArgumentParser) -> None:
    add_config_option(parser)
    parser.add_argument("--cases", type=Path, action="append", default=[], metavar="DIR", help="a folder of your cases")


def add_transport_option(parser: ArgumentParser, default: str) -> None:
    summary = f"`intelligence` plays runs over CopilotKit's WebSocket channel (default: {default})"
    parser.add_argument("--transport", choices=("sse", "intelligence"), help=summary)


def add_selection_options(parser: ArgumentParser, verb: str) -> None:
    parser.add_argument("--case", action="append", default=[], metavar="ID", help=f"a case to {verb}; repeats")
    parser.add_argument("--suite", action="append", default=[], metavar="NAME", help=f"a suite to {verb}, or `all`")


def check_app_url(url: str) -> None:
    with suppress(ValueError):
        if url.startswith(("http://", "https://")) and urlsplit(url).hostname:
            return
    raise FixtureError(f"{without_secrets(url)!r} is not an app's URL. Write it like http://localhost:3000.")


def settings_from(args: Namespace, **more: list[str]) -> "Settings":
    """The settings file, with the command line's lists added to its own."""
    from agui_fixture.cli.settings import load_settings

    settings = load_settings(args.config)
    lists = {"cases": args.cases, **more}
    if transport := getattr(args, "transport", None):
        settings = settings.model_copy(update={"transport": transport})
    return settings.model_copy(update={name: [*getattr(settings, name), *added] for name, added in lists.items()})
