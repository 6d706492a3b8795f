"""Finds Chromium, starts it, and has it check the settings' selectors."""

import os
import shutil
import sys
from pathlib import Path

from playwright.async_api import Browser, Error, Page, Playwright

from agui_fixture.driver.options import Check
from agui_fixture.errors import FixtureError
from agui_fixture.model.page import Ui
from agui_fixture.protocol.traffic import origin_of
from agui_fixture.text import command_line

COMMANDS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge")
# On macOS and Windows a browser is not on PATH.
_ON_MACOS = ("Google Chrome", "Chromium", "Microsoft Edge")
_ON_WINDOWS = ("Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe")
# Chromium draws an address bar for every context, even headless, which takes a quarter of a short check's CPU.
# This argument replaces Playwright's own list, so the later lines repeat what a check needs of that.
_NO_ADDRESS_BAR = (
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,"
    "SpareRendererForSitePerProcess,RenderDocument,"
    "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding,MediaRouter,OptimizationHints,"
    "NetworkTimeServiceQuerying,PreconnectToSearch,AimEnabled,AvoidCorsURLLoaderRestartOnRedirect"
)
# Most pages live too briefly for V8's optimisers to earn their cost, so only very hot code is optimised.
# With no optimiser at all, a heavy page would seem to freeze.
_OPTIMISE_LATE = "--js-flags=--invocation-count-for-maglev=30000 --invocation-count-for-turbofan=60000"
LEAN_ARGS = (_NO_ADDRESS_BAR, _OPTIMISE_LATE)
_MALFORMED = """(selectors) => Object.keys(selectors).filter((name) => {
  try { document.querySelector(selectors[name]); } catch { return true; }
})"""


def first_line(error: Error) -> str:
    return error.message.partition("\n")[0]


def _installed() -> list[Path]:
    applications = [Path("/Applications"), Path.home() / "Applications"]
    programs = [
        Path(os.environ[name]) for name in ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)") if name in os.environ
    ]
    return [
        *(folder / f"{name}.app/Contents/MacOS/{name}" for name in _ON_MACOS for folder in applications),
        *(folder / path for path in _ON_WINDOWS for folder in programs),
    ]


def find_browser(setting: str | None, playwrights_own: str) -> str:
    if setting:
        if path := shutil.which(setting):
            return path
        raise FixtureError(f"There is no browser at {setting}. Correct --browser or `check.browser`.")
    if path := next(filter(None, map(shutil.which, [*COMMANDS, *map(str, _installed())])), None):
        return path
    if Path(playwrights_own).exists():
        return playwrights_own
    install = command_line([sys.executable, "-m", "playwright", "install", "chromium"])
    raise FixtureError(f"No Chromium was found. Run: {install}")


async def launch(playwright: Playwright, url: str, check: Check, headed: bool) -> Browser:
    path = find_browser(check.browser, playwright.chromium.executable_path)
    # A page on plain HTTP, such as a compose service, would lack `crypto.randomUUID` and could not call the fixture.
    secure_origin = f"--unsafely-treat-insecure-origin-as-secure={origin_of(url)}"
    args = [*LEAN_ARGS, secure_origin, *check.browser_args]
    try:
        return await playwright.chromium.launch(
            executable_path=path, headless=not headed, args=args, handle_sigint=False
        )
    except Error as error:
        hint = " A browser with a window needs a display." if headed else ""
        raise FixtureError(f"{path} did not start: {first_line(error).rstrip('.')}.{hint}") from None


def selectors_of(ui: Ui) -> dict[str, str]:
    named = {f"ui.{name}": getattr(ui, name) for name in ("input", "root", "after")}
    named |= {f"ui.status.{name}": selector for name, selector in (ui.status or {}).items()}
    named |= {f"ui.actions.{name}": selector for name, selector in ui.actions.items()}
    return {name: selector for name, selector in named.items() if selector}


async def malformed_selector(page: Page, ui: Ui) -> str | None:
    selectors = selectors_of(ui)
    names = await page.evaluate(_MALFORMED, selectors)
    return " ".join(f"`{name}` is not a CSS selector: `{selectors[name]}`." for name in names) or None
