"""`agui-fixture record`."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from agui_fixture.cli.import_ import add_case_file_options
from agui_fixture.cli.options import add_config_option
from agui_fixture.errors import FixtureError

if TYPE_CHECKING:
    from agui_fixture.importers.recording import Recording

BROWSER_BANNER = """\
agui-fixture is recording in the browser that it opened.

Work in your app as usual. The case is saved after every turn. Close the window, or press Ctrl-C, to end the recording.
{privacy}
"""
BANNER = """\
agui-fixture is recording on {url}

Use that as the app's runtimeUrl or agent URL. The case is saved after every turn. Ctrl-C ends the recording.
{privacy}
"""


def configure(parser: ArgumentParser) -> None:
    way = parser.add_mutually_exclusive_group(required=True)
    way.add_argument("--browser", metavar="URL", help="open this page of your app, and record what you do in it")
    way.add_argument("--upstream", metavar="URL", help="be a proxy to this AG-UI agent or CopilotKit runtime")
    add_case_file_options(parser)
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8421, help="0 takes a free one (default: %(default)s)")
    add_config_option(parser)
    parser.add_argument("--allow-origin", action="append", default=[], metavar="URL", help="a further browser origin")
    parser.add_argument("--allow-host", action="append", default=[], metavar="NAME", help="a further Host name")


def run(args: Namespace) -> int:
    recording = _by_proxy(args) if args.browser is None else _in_browser(args)
    if recording.unsaved:
        raise FixtureError("The last turn was not saved.")
    if not recording.saved:
        print("No run came through, so nothing was written.")
    return 0 if recording.saved else 1


def _in_browser(args: Namespace) -> "Recording":
    from agui_fixture.cli.driving import require_app

    require_app(args.browser)
    from agui_fixture.cli.live import record_in_browser
    from agui_fixture.cli.settings import load_settings
    from agui_fixture.importers.casefile import KEPT, MASKED
    from agui_fixture.importers.output import paths_for
    from agui_fixture.importers.recording import Recording

    settings = load_settings(args.config)
    recording = Recording(paths_for(args.output, 1)[0], mask=args.mask, force=args.force)
    record_in_browser(args.browser, settings, recording, BROWSER_BANNER.format(privacy=MASKED if args.mask else KEPT))
    return recording


def _by_proxy(args: Namespace) -> "Recording":
    from agui_fixture.cli.proxy import Proxy, upstream_url
    from agui_fixture.cli.settings import load_settings
    from agui_fixture.importers.casefile import KEPT, MASKED
    from agui_fixture.importers.output import paths_for
    from agui_fixture.importers.recording import Recording
    from agui_fixture.server.guard import OriginGuard
    from agui_fixture.server.run import Server, listen, url_of

    upstream, settings = upstream_url(args.upstream), load_settings(args.config)
    origins, hosts = [*settings.allow_origins, *args.allow_origin], [*settings.allow_hosts, *args.allow_host]
    with listen(args.host, args.port) as listener:
        if upstream.host in ("localhost", args.host) and upstream.port == listener.getsockname()[1]:
            raise FixtureError("--upstream is the recorder's own address. Choose another --port.")
        recording = Recording(paths_for(args.output, 1)[0], mask=args.mask, force=args.force)
        server = Server(OriginGuard(Proxy(upstream, recording), origins, hosts))
        print(BANNER.format(url=url_of(listener), privacy=MASKED if args.mask else KEPT), flush=True)
        server.run([listener])
    return recording
