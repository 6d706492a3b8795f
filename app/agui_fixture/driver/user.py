"""Plays the user's part of a case."""

import asyncio
from time import monotonic

from playwright.async_api import Error, Page

from agui_fixture.client import Trial
from agui_fixture.driver.guard import Guard
from agui_fixture.driver.launch import first_line
from agui_fixture.driver.options import Check
from agui_fixture.driver.watch import Watch
from agui_fixture.model.findings import Layer

# Without any selector, a lone text box may be a search field that shows before the chat does.
_UNNAMED_BOX_SECONDS = 1.0
# A stream that holds at no gate is stopped after this long.
_STOP_SECONDS = 1.0


class StepError(Exception):
    """A step could not be done. With a layer it is the app's fault; without one, it may not be."""

    def __init__(self, message: str, layer: Layer | None = None) -> None:
        super().__init__(message)
        self.layer = layer


class NotReadyError(Exception):
    """The app never became usable, so no case can run."""


class User:
    def __init__(self, page: Page, watch: Watch, trial: Trial, guard: Guard, check: Check, text: str) -> None:
        self._page, self._watch, self._trial, self._guard, self._check = page, watch, trial, guard, check
        self._text = text

    async def arrive(self, url: str, *, acts: bool) -> None:
        try:
            reply = await self._page.goto(url, wait_until="commit")
        except Error as error:
            cause = first_line(error).removeprefix("Page.goto: ").partition(" at ")[0]
            raise NotReadyError(f"The app did not load ({cause}). Start it, or check the URL.") from None
        status = reply.status if reply else 200
        if await self._find_text_box(refused=status >= 400):
            return
        if self._watch.row["verdict"] == "not-run":
            raise NotReadyError(self._why_no_text_box(status))
        if acts:  # The case's own answers broke the page.
            raise StepError("The page shows no text box that can be used.", "ui-update")

    async def do(self, action: str, value: str | None) -> None:
        watch, grace = self._watch, self._check.grace
        if action == "stop":
            await watch.until(lambda: watch.gates and watch.at_rest, _STOP_SECONDS, streaming=True)
            await watch.until(lambda: watch.at_rest, _STOP_SECONDS, streaming=True)
        else:
            await watch.until(lambda: watch.at_rest, grace)
        if watch.row["verdict"] == "fail":
            return
        match action:
            case "send":
                await self._send(value or self._text)
            case "retry" if watch.look["profile"] and "retry" not in watch.look["actions"]:
                await self._send(self._text)
            case "release":
                await asyncio.to_thread(self._trial.release, value or "hang")
                await self._page.evaluate("aguiFixtureCheck.stirred()")
            case "reload":
                await self._page.reload(wait_until="commit")
                await self._find_text_box(reloaded=True)
            case _:
                runs = watch.look["runs"]
                await self._click(action.replace("-", "_"))
                if action == "retry":
                    await self._await_run(runs)

    async def _find_text_box(self, *, refused: bool = False, reloaded: bool = False) -> bool:
        """Opens a popup if the chat is in one. The page starts to report either way."""
        watch, check = self._watch, self._check
        deadline, found, clicked = monotonic() + check.timeout, False, 0.0

        def is_there() -> bool:
            look = watch.look
            return look["still"] and (look["hasTextBox"] if reloaded else "input" in look["usable"])

        def can_open() -> bool:
            look = watch.look
            return look["still"] and "open" in look["usable"] and not look["hasTextBox"]

        while not found and monotonic() < deadline:
            await watch.refresh()
            if is_there():
                if not (watch.look["input"] or watch.look["status"]):
                    await watch.until(lambda: watch.look["input"], _UNNAMED_BOX_SECONDS)
                found = is_there()
            elif can_open() and monotonic() > clicked + check.grace:
                await self._click("open")
                clicked = monotonic()
            elif (refused or watch.row["verdict"] != "not-run") and not reloaded and watch.look["still"]:
                if not await watch.until(lambda: is_there() or can_open(), check.grace):
                    break
            else:
                await asyncio.sleep(0.03)
        await self._page.evaluate("globalThis.aguiFixtureCheck?.begin()")
        return found

    def _why_no_text_box(self, status: int) -> str:
        look, waited = self._watch.look, f"within {self._check.timeout:g} s (`check.timeout`)"
        if status >= 400:
            return f"The app answered {status}, and showed no text box. Check the URL, or set `check.storage_state`."
        if look["asksPassword"]:
            return "The page asks for a password. Save a login, and set `check.storage_state`."
        if look["hasTextBox"]:
            return f"The text box did not become usable {waited}."
        sought = f"The text box `{look['input']}` did not show" if look["input"] else "No single text box showed"
        return (
            f"{sought} {waited}. Set `ui.input`; for a chat behind a button, `ui.actions.open`; "
            "for a CopilotKit agent that is not named `default`, --agent."
        )

    async def _send(self, text: str) -> None:
        watch = self._watch
        runs = watch.look["runs"]
        self._guard.typed.add(text)
        await self._use("input", text)
        if "send" in watch.look["actions"]:
            await self._click("send")
        else:
            await self._page.keyboard.press("Enter")
        await self._await_run(runs)

    async def _await_run(self, before: int) -> None:
        """A client may queue a message behind a held stream. Whether a run was due is for the verdict to say."""
        watch = self._watch
        queued = bool(watch.gates)
        await watch.until(lambda: watch.look["runs"] > before or (queued and watch.at_rest), self._check.grace)

    async def _click(self, name: str) -> None:
        if name not in self._watch.look["actions"]:
            raise StepError(f"The case has a user step with no selector. Set `ui.actions.{name}`.")
        await self._use(name)

    async def _use(self, name: str, text: str | None = None) -> None:
        """Clicks a control, or fills the text box."""
        watch, look = self._watch, self._watch.look
        what = "The text box" if name == "input" else f"`ui.actions.{name}`"
        selector = look["input"] if name == "input" else look["actions"][name]
        what += f" (`{selector}`)" if selector else ""
        layer: Layer = "approval-gate" if name in ("approve", "reject") else "ui-update"
        deadline = monotonic() + self._check.timeout
        while name in watch.look["usable"] or await watch.until(
            lambda: name in watch.look["usable"], self._check.grace
        ):
            handle = await self._page.evaluate_handle("(name) => aguiFixtureCheck.control(name)", name)
            try:
                if element := handle.as_element():
                    await (element.click() if text is None else element.fill(text))
                    await self._page.evaluate("globalThis.aguiFixtureCheck?.stirred()")
                    return
            except Error:  # The app drew the element again, or something covers it.
                pass
            if monotonic() > deadline:
                raise StepError(f"{what} shows, and could not be used. Something may cover it.", layer)
            await watch.refresh()
        raise StepError(f"{what} matched nothing usable when the user needed it.", layer)
