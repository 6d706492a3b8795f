"""Which requests are agent traffic. The page script redirects by these rules, and the guard stops what gets past it."""

import json
import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from agui_fixture.model.api import RequestRule

# These patterns are read by Python and by JavaScript.
RUNTIME = r"/api/copilotkit(?:/[^/]+)*?"
ROUTE = r"/agent/[^/]+/(?:run|connect|suggest|stop/.+)"
BELOW = rf"(/info|/threads(?:/.*)?|{ROUTE})?/?$"
ENVELOPE = r"^(?:info|agent/(?:run|connect|suggest|stop))$"
# These only read, and tell which agents and features the app's runtime has. Next may redirect them to a trailing slash.
INFO_REQUESTS: list[RequestRule] = [{"method": "GET", "url": "/info/?$"}, {"body": r'^\{"method":\s*"info"\}$'}]


def url_pattern(agent_urls: Sequence[str]) -> str:
    """Matches a URL without its query. The group is the route below the agent's own URL."""
    own = [("^" if "://" in url else "") + re.escape(url.partition("?")[0].rstrip("/")) for url in agent_urls]
    return f"(?:{'|'.join([*own, RUNTIME])}){BELOW}"


def agent_requests(pattern: str) -> list[RequestRule]:
    return [
        {"url": pattern},
        {"method": "POST", "url": f"{ROUTE}$"},
        {"fields": {"runId": "", "messages": ""}},
        {"fields": {"run_id": "", "messages": ""}},
        {"fields": {"method": ENVELOPE}},
    ]


def fits(rules: Sequence[RequestRule], method: str, url: str, body: str) -> bool:
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        value = None
    fields = value if isinstance(value, dict) else {}
    return any(
        rule.get("method", method) == method
        and re.search(rule.get("url", ""), url.partition("?")[0])
        and re.search(rule.get("body", ""), body)
        and all(name in fields and re.search(text, str(fields[name])) for name, text in rule.get("fields", {}).items())
        for rule in rules
    )


def is_agent_request(pattern: str, method: str, url: str, body: str) -> bool:
    return fits(agent_requests(pattern), method, url, body)


def is_info_request(method: str, url: str, body: str) -> bool:
    return fits(INFO_REQUESTS, method, url, body)


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def describe(method: str, url: str) -> str:
    """A request without its query, which may hold a prompt or a token."""
    return f"{method} {urlsplit(url).path[:100]}"
