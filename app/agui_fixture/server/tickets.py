"""What each join token of the Intelligence channel stands for."""

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from agui_fixture import limits
from agui_fixture.engine.channel import Feed
from agui_fixture.protocol.channel import Fault


@dataclass
class Ticket:
    trial_id: str
    thread: str
    run_id: str | None
    feed: Callable[[Any], Feed]  # It is given the last event id that the client has seen.
    refusal: Fault | None = None
    joined: asyncio.Event = field(default_factory=asyncio.Event)
    wakers: set[Callable[[], None]] = field(default_factory=set)  # Each wakes a socket that waits.


class Tickets:
    def __init__(self) -> None:
        self._held: dict[str, Ticket] = {}

    def issue(self, ticket: Ticket) -> str:
        if len(self._held) >= limits.JOIN_TOKENS:
            del self._held[next(iter(self._held))]
        self._held[token := secrets.token_urlsafe(16)] = ticket
        return token

    def get(self, token: str) -> Ticket | None:
        return self._held.get(token)

    def spend(self, token: str) -> None:
        self._held.pop(token, None)
