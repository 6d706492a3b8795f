"""Recognises private text, and hides it without changing its length, so that deltas keep their boundaries."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from agui_fixture.importers.capture import DECODER

# A shorter text, such as "yes", turns up in an agent's output by chance.
ECHO_LENGTH = 8

_SECRET_WORDS = (
    r"(?:pass(?:word|wd|phrase)|secrets?|token|jwt|authorization|cookies?|credentials?|session[_-]?id"
    r"|(?:api|access|private|secret|signing|encryption|subscription)[_-]?keys?|connection[_-]?string)"
)
_SECRET_KEY = re.compile(rf"{_SECRET_WORDS}$|^(?:auth|pwd|bearer|headers)$", re.IGNORECASE)
_JSON_KEY = re.compile(r'"([\w.-]{1,80})(\\*)"\s*:\s*')
_ESCAPED_VALUE = re.compile(r'\\+"(.*?)(?:\\+"\s*[,}\]]|$)|([\w.-]*)', re.DOTALL)
_URL_LOGIN = re.compile(r"(?<=://)[^\s/@\"\\]{1,500}(?=@)")
_ASSIGNED = re.compile(r"=(?<=\w=)([^\s&\"'\\<>)]+)")
_NAME_BEFORE = re.compile(rf"(?:{_SECRET_WORDS}|[?&](?:key|sig)|signature)$", re.IGNORECASE)
_BEARER = re.compile(r"(?<=Bearer )[\w.~+/=-]{16,}")
_PLAIN_HEADER = re.compile(
    r"accept.*|content-.*|sec-.*|access-control-.*|:.*|host|origin|referer|user-agent|connection|keep-alive|date|vary"
    r"|cache-control|pragma|priority|server|transfer-encoding|x-powered-by",
    re.IGNORECASE,
)
_JSON_TOKEN = re.compile(
    r'("(?:[^"\\]|\\.)*"?)(\s*:)?|\b(?:true|false|null)\b|(-?\d[\d.eE+-]*)|(\w|[^\x00-\x7f])', re.S
)
_IN_STRING = re.compile(r"(\\u[0-9a-fA-F]{4})|(\\.)|\w|[^\x00-\x7f]")
_LETTER = re.compile(r"\w|[^\x00-\x7f\s]")


@lru_cache(maxsize=4096)
def is_secret(key: str) -> bool:
    return bool(_SECRET_KEY.search(key[-80:]))


def credentials(url: str, headers: Iterable[tuple[str, str]]) -> list[str]:
    """The parts of a URL and of headers that may identify a user."""
    found = [pair.partition("=")[2] for pair in url.partition("?")[2].split("&")]
    found += [part for login in _URL_LOGIN.findall(url) for part in login.split(":")]
    for name, value in headers:
        if name.lower() in ("cookie", "set-cookie"):
            cookies = value.split(";")[: 1 if name.lower() == "set-cookie" else None]
            found += [cookie.partition("=")[2] for cookie in cookies]
        elif not _PLAIN_HEADER.fullmatch(name):
            found += [value, value.rpartition(" ")[2]]
    return [*found, *map(unquote, found)]


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def masked(text: str) -> str:
    """Letters and digits become `x`. JSON stays JSON, with its keys."""
    return _masked_json(text) if text.lstrip().startswith(("{", "[")) else _LETTER.sub("x", text)


def _masked_json(text: str) -> str:
    def token(match: re.Match[str]) -> str:
        if match[1] and not match[2]:
            return _IN_STRING.sub(lambda char: r"\u0078" if char[1] else char[2] or "x", match[1])
        return "0".ljust(len(match[3])) if match[3] else "x" if match[4] else match[0]

    return _JSON_TOKEN.sub(token, text)


class Hider:
    """Hides known texts, and secrets that are written inside a text."""

    def __init__(self, known: Iterable[str]) -> None:
        texts = {text.strip() for text in known if len(text.strip()) >= ECHO_LENGTH}
        texts |= {json.dumps(text, ensure_ascii=escape)[1:-1] for text in texts for escape in (True, False)}
        self._known = sorted(texts, key=lambda text: (-len(text), text))

    def __call__(self, text: str) -> str:
        for known in self._known:
            if known in text:
                text = text.replace(known, "*" * len(known))
        if '"' in text:
            text = _hide_json_secrets(text)
        if "://" in text:
            text = _URL_LOGIN.sub(_stars, text)
        if "=" in text:
            text = _ASSIGNED.sub(_hide_assigned, text)
        return _BEARER.sub(_stars, text) if "Bearer " in text else text


def _stars(match: re.Match[str]) -> str:
    return "*" * len(match[0])


def _hide_assigned(match: re.Match[str]) -> str:
    name = match.string[max(0, match.start() - 30) : match.start()]
    return "=" + "*" * len(match[1]) if _NAME_BEFORE.search(name) else match[0]


def _hide_json_secrets(text: str) -> str:
    """Works on JSON that is cut short, or is itself inside a JSON string."""
    pieces, done = [], 0
    for key in _JSON_KEY.finditer(text):
        start = key.end()
        if start < done or not is_secret(key[1]):
            continue
        if key[2] and (value := _ESCAPED_VALUE.match(text, start)):
            start, end = value.span(1 if value[1] is not None else 2)
            hidden = "0" * (end - start) if value[1] is None else "*" * (end - start)
        else:
            try:
                end = DECODER.raw_decode(text, start)[1]
            except (ValueError, RecursionError):
                end = newline if (newline := text.find("\n", start)) >= 0 and text[start] not in "{[" else len(text)
            hidden = _masked_json(text[start:end])
        pieces += [text[done:start], hidden]
        done = end
    return "".join([*pieces, text[done:]])
