"""Which requests are agent traffic. The page script redirects by these rules, and the guard stops what gets past it."""

import json
import re
from collections.abc import Sequence
from urllib.parse import urlsplit

# These patterns are read by Python and by JavaScript.
RUNTIME = r"/api/copilotkit(?:/[^/]+)*?"
ROUTE = r"/agent/[^/]+/(?:run|connect|suggest|stop/.+)"
BELOW = rf"(/info|/threads(?:/.*)?|{ROUTE})?/?$"
ENVELOPE = r"^(?:info|agent/(?:run|connect|suggest|stop))$"


def url_pattern(agent_urls: Sequence[str]) -> str:
    """Matches a URL without its query. The group is the route below the agent's own URL."""
    own = [("^" if "://" in url else "") + re.escape(url.partition("?")[0].rstrip("/")) for url in agent_urls]
    return f"(?:{'|'.join([*own, RUNTIME])}){BELOW}"


def is_agent_request(pattern: str, method: str, url: str, body: str) -> bool:
    place = url.partition("?")[0]
    if re.search(pattern, place) or (method == "POST" and re.search(f"{ROUTE}$", place)):
        return True
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        return False
    if not isinstance(value, dict):
        return False
    return ("runId" in value and "messages" in value) or bool(re.search(ENVELOPE, str(value.get("method"))))


def is_info_request(method: str, url: str, body: str) -> bool:
    """It only reads, and it tells which agents and features the app's own runtime has."""
    return (
        urlsplit(url).path.endswith("/info") if method == "GET" else bool(re.fullmatch(r'\{"method":\s*"info"\}', body))
    )


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def describe(method: str, url: str) -> str:
    """A request without its query, which may hold a prompt or a token."""
    return f"{method} {urlsplit(url).path[:100]}"
