"""The two ways in which a run reaches the app's real agent: a person works in the app, or one message is sent."""

import asyncio
import json
import signal
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from playwright.async_api import Error, Page, async_playwright

from agui_fixture.cases.user import UserStep
from agui_fixture.driver import lessons
from agui_fixture.driver.launch import first_line, launch, malformed_selector
from agui_fixture.driver.stage import Stage
from agui_fixture.driver.tab import FrozenError, Tab, new_context
from agui_fixture.driver.take import Job, Site, attached_script, new_trial
from agui_fixture.driver.tape import Tape, is_run, script
from agui_fixture.driver.user import NotReadyError, ObstacleError, User, load
from agui_fixture.errors import FixtureError
from agui_fixture.model.session import Action
from agui_fixture.protocol.traffic import is_info_request

_WATCHING = ("page/screen", "page/controls", "record/tap", "record/targets", "record/watch")
# An app may wait this long before it goes on by itself.
_PATIENCE_SECONDS = 0.3


async def watch(site: Site, tape: Tape, on_open: Callable[[], None], on_change: Callable[[], None]) -> None:
    """Lets a person use the app until they close its window or press Ctrl-C."""
    loop, over = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(over.set))

    async def work(page: Page) -> None:
        if problem := await malformed_selector(page, site.ui):
            raise FixtureError(problem)
        config = json.dumps({"ui": site.ui.model_dump(exclude_none=True)})
        await page.expose_function("aguiFixtureHeard", tape.hear)
        await page.add_init_script(script(f"watchUser({config}, tapRuns())", *_WATCHING))
        await load(page, site.url)
        on_open()
        while await tape.changed.wait():
            tape.changed.clear()
            await _note_cookies(page, tape)
            on_change()

    async with async_playwright() as playwright:
        browser = await launch(playwright, site.url, site.check, headed=True)
        page = await (await new_context(browser, site.check)).new_page()
        page.on("close", lambda _: over.set())
        page.on("crash", lambda _: over.set())
        page.on("dialog", lambda _: None)  # With no listener, Playwright would dismiss the app's own dialogs.
        working = asyncio.ensure_future(work(page))
        working.add_done_callback(lambda _: over.set())
        await over.wait()
        working.cancel()
        await _note_cookies(page, tape)
        with suppress(Error):
            await browser.close()
        try:
            with suppress(asyncio.CancelledError):
                await working
        except NotReadyError as error:
            raise FixtureError(str(error)) from None
        except Error as error:
            raise FixtureError(f"The browser stopped working: {first_line(error)}") from None


async def _note_cookies(page: Page, tape: Tape) -> None:
    """An agent may echo one, and the page's script cannot read them all."""
    with suppress(Error):
        tape.cookies |= {cookie["value"] for cookie in await page.context.cookies([run.url for run in tape.runs])}


async def say(stage: Stage, text: str) -> Tape:
    """Sends one message, and waits until the app makes no more runs by itself. Its writes stay in the page."""
    site, tape, tab = stage.site, Tape(stage.client.url), await stage.tab()
    # The fixture answers all else that the app asks of its runtime, such as a thread's replay or suggestions.
    job = Job("said", lessons.reply(), own=True, counts=False, keeps_writes=True)
    trial = await asyncio.to_thread(new_trial, stage.client, job, site.info)

    def is_live(method: str, url: str, body: str) -> bool:
        return is_info_request(method, url, body) or (tab.ward.lets_runs_through and is_run(url, body))

    try:
        await tab.page.expose_function("aguiFixtureIsLive", is_live)
        await tab.page.expose_function("aguiFixtureHeard", tape.hear)
        attached = await asyncio.to_thread(attached_script, trial, job, site, False)
        await tab.prepare(script("tapRuns()", "record/tap") + attached, keeps_writes=True)
        user = User(tab, site.ui, site.check, site.habits, _PATIENCE_SECONDS)
        await user.arrive(site.url)
        talking = asyncio.ensure_future(_talk(tab, user, tape, text))
        try:
            while not (await asyncio.wait([talking], timeout=0.1))[0]:
                if tape.is_running and monotonic() > tape.last_event + site.check.timeout:
                    waited = f"{site.check.timeout:g} s (`check.timeout`)"
                    raise FixtureError(f"The real agent sent nothing for {waited}, and its run did not end.")
            talking.result()
        finally:
            talking.cancel()
        await _note_cookies(tab.page, tape)
    except (NotReadyError, ObstacleError) as error:
        raise await stage.set_up_error(tab, str(error)) from None
    except FrozenError:
        raise FixtureError("The page froze on the real agent's answer.") from None
    finally:
        # No later case may have this tab, whose runs can leave the browser.
        tab.ward.lets_runs_through = False
        with suppress(Error):
            await tab.page.context.close()
        await stage.forget(trial.id)
    return tape


async def _talk(tab: Tab, user: User, tape: Tape, text: str) -> None:
    await user.rest()
    tab.ward.lets_runs_through = True
    tape.session.actions.append(Action("send", 0, 0))
    await user.do(UserStep(send=text), text)
    seen = -1
    while seen < len(tape.runs):
        while tape.is_running:
            tape.changed.clear()
            await tape.changed.wait()
        seen = len(tape.runs)
        await user.rest()
    if "loop" in user.look["held"]:
        raise FixtureError(f"The app made {seen} runs by itself, and wanted more. Say something that ends sooner.")
