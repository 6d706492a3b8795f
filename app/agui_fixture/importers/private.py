"""Recognises secrets: by their name, by their format, and by where they stand in a text."""

import re
from base64 import b64decode
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal
from urllib.parse import unquote

from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
from detect_secrets.plugins.keyword import DENYLIST

Span = tuple[int, int]
# All under a `secret` key is masked. A `token` is masked if it is text, and a `near` value if it looks like a key.
Secrecy = Literal["secret", "token", "near", ""]

_MORE_NAMES = ("passphrase", "passcode", "credential", "(access|secret|signing|encryption|subscription)_?key")
_FORM = "(_?(hash|hashed|digest|salt|value|plain|text|encrypted|base64|b64|confirm|confirmation|string|id|\\d+))*$"
_SECRECY: dict[Secrecy, re.Pattern[str]] = {
    # Apps use these words for coins, biscuits and table columns too.
    "near": re.compile("(tokens|^headers)$"),
    "token": re.compile(f"(token|jwt|authorization|cookies?|session_?id|(^|_)pass|^(auth|bearer|sid)){_FORM}"),
    "secret": re.compile(f"({'|'.join([*DENYLIST, *_MORE_NAMES, 'connection_?string'])})s?{_FORM}"),
}
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|\W")
_TOKEN_LENGTH = 6
_RANDOM = re.compile(r"(?=\D*\d)(?=[^A-Za-z]*[A-Za-z])\S{8,}|\S{20,}")

# The library's other rules read source code, or take any base64 for a key.
_DETECTORS = "aws discord github_token jwt mailchimp npm sendgrid slack square_oauth stripe twilio".split()  # noqa: SIM905
# It has no rules for the keys of model providers.
_MODEL_KEYS = r"(?<![A-Za-z0-9])(?:sk-|gsk_|xai-|hf_|AIza|github_pat_|glpat-)(?=[a-z_-]*[A-Z\d])[\w-]{20,}"
_FORMATS = [re.compile(_MODEL_KEYS)] + [
    pattern
    for detector in get_mapping_from_secret_type_to_class().values()
    if detector.__module__.rpartition(".")[2] in _DETECTORS
    for pattern in getattr(detector, "denylist", ())
]
# Formats are tried on long words only, and on a bounded piece of each, since some take quadratic time.
_LONG_WORD = re.compile(r"\S{20,4096}")
_PLACES = [
    re.compile(r"://([^\s/@\"\\]{1,500})@"),
    re.compile(r"Bearer ([\w.~+/=-]{16,}|(?=[A-Za-z]*\d)[\w.~+/=-]{8,})"),
    re.compile(r"PRIVATE KEY(?: BLOCK)?-----([^-]{20,})"),
]
_BASIC = re.compile(r"Basic ((?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)")
_SIGN = re.compile(r"[:=]>?")
_NAME_BEFORE = re.compile(r"([?&]?)([\w.-]+)[\\\"'*\] ]*$")
_VALUE = re.compile(
    r"""(?:\*\*)?[ \t]*(?:(?P<quote>\\*["'`])(?P<quoted>.*?)(?:(?<!\\)(?P=quote)|$)
    |(?:(?:Basic|Bearer|Token)[ ])?(?P<bare>[^\s&"'\\<>(){}\[\],]++(?:(?<=;)[ ][\w.-]+=[^\s"'\\]*+)*+)
    (?P<last>[ \t\r]*$)?)""",
    re.MULTILINE | re.VERBOSE,
)
_PLAIN_HEADER = re.compile(
    r"accept.*|content-.*|sec-.*|access-control-.*|:.*|host|origin|referer|user-agent|connection|keep-alive|date|vary"
    r"|cache-control|pragma|priority|server|transfer-encoding|x-powered-by",
    re.IGNORECASE,
)
_VOCABULARY = re.compile(r"[a-z_]{1,20}|[A-Za-z][a-z]{1,15}(?:[A-Z][a-z]{1,15}){1,3}")
_PERSONAL = re.compile(r"user|name|login|owner|tenant|account|customer", re.IGNORECASE)


@lru_cache(maxsize=4096)
def secrecy(name: str) -> Secrecy:
    words = _WORD_BREAK.sub("_", name[-80:]).lower()
    return next((level for level, pattern in _SECRECY.items() if pattern.search(words)), "")


def is_secret(text: str, level: str) -> bool:
    if level == "token":
        return len(text) >= _TOKEN_LENGTH
    return level == "secret" or (level == "near" and bool(_RANDOM.fullmatch(text)))


def is_vocabulary(name: str, text: str) -> bool:
    """Whether a setting is a word such as `dashboard`, which the app and the agent both use of their own accord."""
    return bool(_VOCABULARY.fullmatch(text)) and not (secrecy(name) or _PERSONAL.search(name))


def credentials(url: str, headers: Iterable[tuple[str, str]]) -> list[str]:
    """The parts of a URL and of headers that may identify a user."""
    query = [pair.partition("=") for pair in url.partition("?")[2].split("&")]
    found = [value for name, _, value in query if not is_vocabulary(name, value)]
    found += [part for login in _PLACES[0].findall(url) for part in login.split(":")]
    for name, value in headers:
        if name.lower() in ("cookie", "set-cookie"):
            cookies = value.split(";")[: 1 if name.lower() == "set-cookie" else None]
            found += [cookie.partition("=")[2] for cookie in cookies]
        elif not _PLAIN_HEADER.fullmatch(name):
            found += [value, value.rpartition(" ")[2]]
    return [*found, *map(unquote, found)]


def secrets_in(text: str) -> list[Span]:
    spans = [match.span(1) for pattern in _PLACES for match in pattern.finditer(text)]
    spans += [match.span(1) for match in _BASIC.finditer(text) if re.fullmatch(b"[ -~]*:[ -~]*", b64decode(match[1]))]
    for word in _LONG_WORD.finditer(text):
        spans += [match.span() for pattern in _FORMATS for match in pattern.finditer(text, *word.span())]
    return [*spans, *_assigned(text)]


def _assigned(text: str) -> Iterator[Span]:
    """The values of secret names, as a shell, a URL, a header, YAML, Python or JavaScript writes them."""
    done = 0
    for sign in _SIGN.finditer(text):
        if sign.start() < done or not (name := _NAME_BEFORE.search(text, max(0, sign.start() - 40), sign.start())):
            continue
        level = "secret" if name[1] and name[2].lower() in ("key", "sig", "signature") else secrecy(name[2])
        if not (level and (value := _VALUE.match(text, sign.end()))):
            continue
        bare, done = value["bare"] or "", value.end()
        # In "Your password: choose a long one", the word after the colon starts a sentence.
        is_prose = bare.rstrip(".").isalpha() and sign[0] == ":" and value["last"] is None
        is_literal = bare.lower() in ("none", "null", "true", "false") or (bare.isdecimal() and level != "secret")
        if not (is_prose or is_literal) and is_secret(bare or value["quoted"], level):
            yield value.span("bare" if bare else "quoted")
