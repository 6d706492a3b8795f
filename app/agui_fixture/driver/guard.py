"""Stops runs that the injected script cannot redirect, such as a worker's, before they leave the browser."""

import json
from base64 import b64decode
from contextlib import suppress
from typing import Any
from urllib.parse import unquote_plus

from playwright.async_api import Browser, Error

from agui_fixture.driver.traffic import describe, is_agent_request

# Scripts, styles and images are not held up.
_PATTERNS = [{"resourceType": kind} for kind in ("XHR", "Fetch", "EventSource", "Ping", "Document", "Other")]


class Guard:
    """One for the whole browser. Unlike Playwright's routes, it leaves the HTTP cache on."""

    def __init__(self, server: str, pattern: str) -> None:
        self._server, self._pattern = f"{server}/", pattern
        self.runs: list[str] = []  # Agent requests that were stopped.
        self.messages: list[str] = []  # Other requests that were stopped, because they carry what was typed.
        self.typed: set[str] = set()

    async def watch(self, browser: Browser) -> None:
        self._session = await browser.new_browser_cdp_session()
        self._session.on("Fetch.requestPaused", self._decide)
        await self._session.send("Fetch.enable", {"patterns": _PATTERNS})

    async def _decide(self, event: dict[str, Any]) -> None:
        request, held = event["request"], {"requestId": event["requestId"]}
        with suppress(Error):  # The page has gone.
            if self._allows(request, event["resourceType"]):
                await self._session.send("Fetch.continueRequest", held)
            else:
                await self._session.send("Fetch.failRequest", {**held, "errorReason": "BlockedByClient"})

    def _allows(self, request: dict[str, Any], kind: str) -> bool:
        method, url = request["method"], request["url"]
        if url.startswith(self._server) or (kind == "Document" and method == "GET"):
            return True
        parts = [b64decode(part.get("bytes", "")) for part in request.get("postDataEntries", ())]
        body = b"".join(parts).decode(errors="replace")
        if is_agent_request(self._pattern, method, url, body):
            self.runs.append(describe(method, url))
            return False
        sent = "\n".join([body, unquote_plus(body), unquote_plus(url.partition("?")[2])])
        unreadable = request.get("hasPostData") and not body
        if any(unreadable or text in sent or json.dumps(text, ensure_ascii=False)[1:-1] in sent for text in self.typed):
            self.messages.append(describe(method, url))
            return False
        return True
