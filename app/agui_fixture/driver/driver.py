"""Takes one tab through one case."""

import asyncio
from base64 import b64encode
from contextlib import suppress

from playwright.async_api import Error

from agui_fixture.cli.settings import Settings
from agui_fixture.client import Trial
from agui_fixture.driver import remarks
from agui_fixture.driver.guard import Guard
from agui_fixture.driver.launch import first_line
from agui_fixture.driver.script import page_script
from agui_fixture.driver.tab import Tab
from agui_fixture.driver.user import StepError, User
from agui_fixture.driver.watch import Watch
from agui_fixture.model.results import Row

_SCREENSHOT_MS = 10_000


async def play(tab: Tab, guard: Guard, trial: Trial, case: str, url: str, settings: Settings) -> Row:
    check, page = settings.check, tab.page
    brief = await asyncio.to_thread(trial.case, case)
    watch = Watch(page, trial, case, check.timeout)
    user = User(page, watch, trial, guard, check, brief["input"])
    runs, messages = len(guard.runs), len(guard.messages)
    undone: StepError | None = None

    def is_decided() -> bool:
        return (
            watch.row["closed"]
            or watch.row["verdict"] == "fail"
            or (watch.row["verdict"] == "not-run" and watch.at_rest)
        )

    await tab.prepare(page_script(trial, case, settings, driven=True))
    try:
        try:
            await user.arrive(url, acts=bool(brief["user"]))
            for step in brief["user"]:
                await user.do(str(step["action"]), step["value"])
                if watch.row["verdict"] == "fail" or (step["action"] == "send" and not watch.look["runs"]):
                    break
            await watch.until(is_decided, check.grace)
        except StepError as error:
            undone = error
        # Closing a case that lacks a setting would blame the app for the steps that nobody took.
        # An app that fails and loops never comes to rest, and `done` would only wait for it.
        settles = watch.row["verdict"] != "fail" or await watch.until(
            lambda: watch.at_rest, check.grace, streaming=True
        )
        if settles and (undone is None or undone.layer):
            await asyncio.wait_for(page.evaluate("aguiFixtureCheck.done()"), check.timeout + 30)
        await watch.refresh()
    except (TimeoutError, Error) as error:
        # A busy machine can cause either, so neither is held against the app.
        frozen = f"The page froze: it did not answer for {check.timeout:g} s. Raise `check.timeout`, or lower --jobs."
        undone = StepError(f"The page crashed or closed: {first_line(error)}" if isinstance(error, Error) else frozen)
        await watch.read_row()
        await page.context.close()

    row = watch.row
    if undone:
        remarks.note_step(row, undone)
    if not (undone and undone.layer):
        remarks.note_selectors(row, watch.look, brief["statuses"])
    remarks.note_traffic(row, watch.look, guard.runs[runs:], guard.messages[messages:], bool(brief["user"]))
    if row["verdict"] == "pending":
        remarks.withhold(row, "not-observed", "The page's reports did not reach the server.")
    if tab.errors:
        row["pageErrors"] = remarks.without_payloads(tab.errors, guard.typed)
    if row["verdict"] != "pass" and not page.is_closed():
        with suppress(Error):
            picture = await page.screenshot(type="jpeg", quality=70, timeout=_SCREENSHOT_MS)
            row["screenshot"] = b64encode(picture).decode()
    return row
