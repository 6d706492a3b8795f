"""Plays the user's part of a case."""

import asyncio
import re
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Literal, TypedDict

from playwright.async_api import ElementHandle, Error, Page, Response

from agui_fixture.cases.user import UserStep
from agui_fixture.driver.launch import first_line
from agui_fixture.driver.options import Check
from agui_fixture.driver.tab import Tab
from agui_fixture.model.page import Ui
from agui_fixture.text import without_payloads, without_secrets

DRAFT = "A note that was never sent"
# CopilotKit says this when `/info` lacks the agent that the app uses.
_UNKNOWN_AGENT = re.compile(r"Agent ['\"]?([^'\"\s]+)['\"]? not found")


class Look(TypedDict):
    """What the page script tells a driver."""

    runs: int
    unreachable: str
    otherSend: str
    refused: str
    held: list[str]
    usable: list[str]
    canType: bool
    boxes: list[str]
    buttons: list[str]
    prompt: list[str]
    freeFields: int
    asksPassword: bool
    problems: list[str]
    loaded: bool
    begun: bool


@dataclass
class Habits:
    """How a message is sent in this app."""

    box: int = 0  # The rank of its text box among the page's fields.
    wrong_boxes: list[str] = field(default_factory=list)  # The fields that the page has while its chat is closed.
    by_button: bool = False
    proved: bool = False

    @property
    def is_guessing(self) -> bool:
        """Nothing has shown yet that the button which seems to open a chat does so."""
        return bool(self.wrong_boxes) and not self.proved


class ObstacleError(Exception):
    """A step could not be done. The code says whose fault that is."""

    def __init__(
        self, code: Literal["no-control", "not-driven", "does-not-apply", "unreachable"], message: str
    ) -> None:
        super().__init__(message)
        self.code = code


class NoMatchError(ObstacleError):
    """The page has nothing that a step's target matches."""


class NotReadyError(Exception):
    """The app never became usable."""

    def __init__(self, message: str, agent: str | None = None) -> None:
        super().__init__(message)
        self.agent = agent


async def load(page: Page, url: str | None) -> Response | None:
    """Without a URL, it loads the page again."""
    try:
        return await (page.goto(url, wait_until="commit") if url else page.reload(wait_until="commit"))
    except Error as error:
        cause = first_line(error).partition(": ")[2].partition(" at ")[0]
        raise NotReadyError(f"The app did not load ({cause}). Start it, or check the URL.") from None


class User:
    look: Look

    def __init__(self, tab: Tab, ui: Ui, check: Check, habits: Habits, patience: float) -> None:
        self._tab, self._ui, self._check, self._habits, self._patience = tab, ui, check, habits, patience
        self._sent: list[str] = []
        self.prompts: dict[int, list[str]] = {}  # The buttons of the prompt that each turn ended on.

    async def arrive(self, url: str | None, *, may_break: bool = False) -> None:
        """Loads the page, or loads it again, and waits for its text box. A popup chat is opened."""
        reply = await load(self._tab.page, url)
        status, began, opened, quiet = reply.status if reply else 200, monotonic(), 0.0, 0
        while True:
            look: Look | None = None
            with suppress(Error):  # The page is between two documents.
                look = await self._tab.call("arrive", self._habits.box, self._habits.wrong_boxes)
            if look and look["begun"]:
                self.look = look
                return
            if look and look["loaded"]:
                self.look, quiet = look, quiet + 1
                if not may_break and (agent := next(filter(None, map(_UNKNOWN_AGENT.search, look["problems"])), None)):
                    raise NotReadyError(f"The app uses the agent `{agent[1]}`. Name it with --agent.", agent[1])
                if (
                    "open" in look["usable"]
                    and not look["boxes"]
                    and monotonic() > opened + 1
                    and (quiet > 5 or self._habits.proved)
                ):
                    await self._tab.call("open")
                    opened = monotonic()
                # Waiting is counted in readings of the page, so that a slow machine gets more time.
                if quiet > 40 and may_break:
                    self.look = await self._tab.call("arrive", self._habits.box, self._habits.wrong_boxes, True)
                    return
                if quiet > 100 and (status >= 400 or look["asksPassword"] or self._habits.is_guessing):
                    break
            if monotonic() > began + self._check.timeout:
                break
            await asyncio.sleep(0.02)
        raise NotReadyError(self._why_no_text_box(status, look))

    def _why_no_text_box(self, status: int, look: Look | None) -> str:
        waited = f"within {self._check.timeout:g} s (`check.timeout`)"
        if status >= 400:
            return f"The app answered {status}, and showed no text box. Check the URL, or set `check.storage_state`."
        if look and look["asksPassword"]:
            return "The page asks for a password. Save a login, and set `check.storage_state`."
        if look and look["boxes"]:
            return f"The text box did not become usable {waited}. These were seen: {listed(look['boxes'])}."
        if look and look["problems"]:
            waited += f", and the page reported `{without_payloads(look['problems'][0])}`"
        sought = f"The text box `{self._ui.input}` did not show" if self._ui.input else "No text box showed"
        return f"{sought} {waited}. Set `ui.input`, or `ui.actions.open` for a chat behind a button."

    async def rest(self) -> None:
        self.look = await self._tab.call("rest", 1000 * self._patience)
        if self.look["prompt"]:
            self.prompts.setdefault(self.look["runs"], self.look["prompt"])
        if cause := self.look["unreachable"] or self._tab.ward.stopped:
            raise ObstacleError("unreachable", cause)

    async def do(self, step: UserStep, text: str) -> None:
        """Does the step, and waits until nothing more will happen without the user."""
        tab, action = self._tab, step.action
        match action:
            case "send":
                await self._send(step.value or text)
                return
            case "retry" if "retry" not in self.look["usable"] and "retry" not in self._ui.actions:
                await self._send(self._sent[-1] if self._sent else text)
                return
            case "reload":
                await tab.call("act", "reload")
                await tab.call("flush")
                await self.arrive(None, may_break=True)
            case "release":
                await tab.call("release", step.value)
            case "draft":
                if not await tab.call("draft", step.value or DRAFT):
                    raise ObstacleError("does-not-apply", "The page has no field in which to leave a draft.")
            case "click" | "double-click":
                times = 1 + (action == "double-click")
                if step.value in ("approve", "reject"):
                    await self._press(step.value, times)
                else:
                    await tab.call("press", await self._find(step.value), times)
            case "fill":
                found = await self._find(step.value.target)
                await tab.call("act", "fill", step.value.text)
                await self._use(found.fill(step.value.text, force=True), step.value.target)
            case "press":
                if step.value.target:
                    await self._use((await self._find(step.value.target)).focus(), step.value.target)
                await tab.call("act", "press")
                await self._use(tab.page.keyboard.press(step.value.key), step.value.key)
            case _:
                await self._press(action.replace("-", "_"))
        await self.rest()

    async def _send(self, text: str) -> None:
        tab, habits, runs = self._tab, self._habits, self.look["runs"]
        if not self.look["canType"] and self.look["held"]:
            raise ObstacleError("does-not-apply", "The app takes no message during a run.")
        if not self.look["canType"]:
            raise ObstacleError("no-control", "The text box could not be used when the user wanted to send a message.")
        tab.ward.typed.append(text)
        self._sent.append(text)
        by_button = habits.by_button or "send" in self._ui.actions
        # Only a page's first message is tried again, since the page may not have been ready for it.
        ways = [by_button] if len(self._sent) > 1 else [by_button] * 3 if habits.proved else [by_button, True] * 2
        for number, by_button in enumerate(ways):
            await tab.call("compose", text, number > 0)
            await (tab.call("press", "send") if by_button else tab.page.keyboard.press("Enter"))
            await self.rest()
            if self.look["runs"] == runs and not self.look["held"]:
                self.look = await tab.call("rest", 400)
                await self.rest()
            if self.look["runs"] > runs or self.look["refused"] or self.look["otherSend"]:
                habits.by_button = by_button if self.look["runs"] > runs else habits.by_button
                break
        if not (self.look["runs"] or self.look["refused"] or runs or len(self._sent) > 1):
            raise ObstacleError("unreachable", f"The app made no run that the fixture could play. {self._why_no_run()}")

    def _why_no_run(self) -> str:
        if other := self.look["otherSend"]:
            remedy = "If its answer is AG-UI, add its URL to `check.agent_urls`."
            return f"It sent the message by {without_secrets(other)}, which is not AG-UI, and was stopped. {remedy}"
        return (
            f"These text boxes were seen: {listed(self.look['boxes'])}. Set `ui.input` to the right one, "
            "and `ui.actions.send` if Enter does not send."
        )

    async def _press(self, name: str, times: int = 1) -> None:
        if await self._tab.call("press", name, times):
            return
        setting, buttons = f"`ui.actions.{name}`", self.look["buttons"]
        if selector := self._ui.actions.get(name):  # type: ignore[call-overload]
            raise ObstacleError(
                "not-driven", f"{setting} (`{selector}`) matched nothing usable when the user needed it."
            )
        if name in ("stop", "new_thread"):
            what = "to stop a run" if name == "stop" else "for a new chat"
            raise ObstacleError("does-not-apply", f"The app shows no button {what}. If it has one, set {setting}.")
        if self.prompts and not self.look["prompt"]:
            raise ObstacleError("no-control", f"The prompt was gone when the user wanted to {name}.")
        seen = listed(self.look["prompt"] or buttons)
        raise ObstacleError("not-driven", f"No button clearly means `{name}`. These were seen: {seen}. Set {setting}.")

    async def _find(self, target: str) -> ElementHandle:
        """The last visible match, since a chat's latest card comes last."""
        found = await self.matches(target)
        if not found:
            raise NoMatchError("no-control", f"Nothing matched `{target}` when the user wanted to use it.")
        if await found[-1].is_disabled():
            raise ObstacleError("no-control", f"`{target}` was disabled when the user wanted to use it.")
        return found[-1]

    async def matches(self, target: str) -> list[ElementHandle]:
        try:
            return await self._tab.page.locator(target).filter(visible=True).element_handles()
        except Error as error:
            raise ObstacleError("not-driven", f"`{target}` is not a target: {first_line(error)}") from None

    async def _use(self, doing: Awaitable[None], what: str) -> None:
        try:
            await doing
        except Error as error:
            raise ObstacleError("not-driven", f"`{what}` could not be used: {first_line(error)}") from None


def listed(names: list[str]) -> str:
    return ", ".join(f'"{without_secrets(name)[:40]}"' for name in names[:8]) or "none"
