"""Stops what gets past the page script, such as a worker's run, before it leaves the browser."""

import json
from base64 import b64decode, b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote_plus, urlsplit

from playwright.async_api import Browser, Error

from agui_fixture.protocol.traffic import describe, is_agent_request, is_info_request

# Scripts, styles and images are not held up.
_PATTERNS = [{"resourceType": kind} for kind in ("XHR", "Fetch", "EventSource", "Ping", "Document", "Other")]
# The guard answers this path itself, on any origin.
BLANK = "/agui-fixture-blank"


@dataclass
class Ward:
    """What the guard knows of one tab's current case."""

    frames: set[str] = field(default_factory=set)
    typed: list[str] = field(default_factory=list)
    keeps_writes: bool = False
    lets_runs_through: bool = False  # The real agent is being recorded.
    stopped: str = ""  # Why a run could not be sent to the fixture.


class Guard:
    """One for the whole browser. Unlike Playwright's routes, it leaves the HTTP cache on."""

    def __init__(self, server: str, pattern: str, allowed: list[str]) -> None:
        self._server, self._pattern, self._allowed = f"{server}/", pattern, tuple(allowed)
        self.wards: dict[str, Ward] = {}  # The key is the id of a browser context.

    async def watch(self, browser: Browser) -> None:
        self._session = await browser.new_browser_cdp_session()
        self._session.on("Fetch.requestPaused", self._decide)
        await self._session.send("Fetch.enable", {"patterns": _PATTERNS})

    def dismiss(self, context_id: str) -> None:
        del self.wards[context_id]

    async def _decide(self, event: dict[str, Any]) -> None:
        request, held = event["request"], {"requestId": event["requestId"]}
        harmless = request["url"].startswith(self._server) or (event["resourceType"], request["method"]) == (
            "Document",
            "GET",
        )
        with suppress(Error):  # The page has gone.
            if request["url"].endswith(BLANK):
                html = [{"name": "content-type", "value": "text/html"}]
                page = b64encode(b'<!doctype html><link rel="icon" href="data:,">').decode()
                await self._session.send(
                    "Fetch.fulfillRequest", {**held, "responseCode": 200, "responseHeaders": html, "body": page}
                )
            elif harmless or self._allows(request, await self._ward_of(event.get("frameId", ""))):
                await self._session.send("Fetch.continueRequest", held)
            else:
                await self._session.send("Fetch.failRequest", {**held, "errorReason": "BlockedByClient"})

    async def _ward_of(self, frame: str) -> Ward:
        """A request of unknown origin is held to every tab's rules, and charged to none."""
        for ward in self.wards.values():
            if frame in ward.frames:
                return ward
        with suppress(Error, KeyError):  # A worker or a popup is a target of its own.
            target = await self._session.send("Target.getTargetInfo", {"targetId": frame})
            return self.wards[target["targetInfo"]["browserContextId"]]
        wards = self.wards.values()
        return Ward(
            typed=[text for ward in wards for text in ward.typed], keeps_writes=any(ward.keeps_writes for ward in wards)
        )

    def _allows(self, request: dict[str, Any], ward: Ward) -> bool:
        method, url = request["method"], request["url"]
        parts = [b64decode(part.get("bytes", "")) for part in request.get("postDataEntries", ())]
        body = b"".join(parts).decode(errors="replace")
        if method == "OPTIONS" or is_info_request(method, url, body):
            return True
        if is_agent_request(self._pattern, method, url, body):
            cause = "came from a worker, or by neither fetch nor XHR, so it could not be sent to the fixture"
            ward.stopped = "" if ward.lets_runs_through else f"{describe(method, url)} {cause}. It was stopped."
            return ward.lets_runs_through
        if url.startswith(self._allowed) or urlsplit(url).path.startswith(self._allowed) or not ward.typed:
            return True
        sent = "\n".join([body, unquote_plus(body), unquote_plus(url.partition("?")[2])])
        unreadable = request.get("hasPostData") and not body
        if unreadable or any(text in sent or json.dumps(text, ensure_ascii=False)[1:-1] in sent for text in ward.typed):
            return False
        return not ward.keeps_writes or method in ("GET", "HEAD")
