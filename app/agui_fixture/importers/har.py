"""Finds the AG-UI runs in a HAR file."""

from base64 import b64decode
from codecs import charmap_build, charmap_encode
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl

from agui_fixture.importers.answer import STOPPED, Answer, ChannelAnswer
from agui_fixture.importers.capture import Capture, CaptureError, Exchange, items, json_or_text, milliseconds
from agui_fixture.importers.jsontext import values_in
from agui_fixture.importers.private import credentials
from agui_fixture.protocol.copilotkit import route_of
from agui_fixture.protocol.request import at

_CUT = (
    "the request's body is cut short or missing. What the user did is a guess, and echoes of the lost part are not "
    "masked."
)
# Chromium saves a stream that names no charset, as those of CopilotKit's runtime, in this encoding. Unlike
# Python's cp1252, it has a character for every byte.
_WINDOWS_1252 = charmap_build("".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256)))


def read_har(entries: Any) -> Capture:
    if not isinstance(entries, list):
        raise CaptureError("log.entries: expected a list of requests.")
    capture, endpoints = Capture("a HAR file", []), set()
    ordered = sorted(enumerate(entries), key=lambda pair: _text(pair[1], "startedDateTime"))
    sockets: dict[str, list[Any]] = {}
    for _, entry in ordered:
        if isinstance(at(entry, "_webSocketMessages"), list):
            query = dict(parse_qsl(_text(entry, "request", "url").partition("?")[2]))
            sockets.setdefault(query.get("join_token", ""), []).append(entry)
    for index, entry in ordered:
        if at(entry, "request", "method") != "POST":
            continue
        place, url = f"log.entries[{index}]", _text(entry, "request", "url")
        endpoint = url.partition("?")[0]
        body, whole = _request(_text(entry, "request", "postData", "text"))
        route, request = route_of(endpoint, body)
        if route == "stop":
            capture.notes.append(f"{place}: {STOPPED}")
        elif route == "run" and (exchange := _exchange(entry, request, sockets, place, capture.notes)):
            if not whole:
                exchange.request_unsure = True
                capture.notes.append(f"{place}: {_CUT}")
            headers = [*items(at(entry, "request", "headers")), *items(at(entry, "response", "headers"))]
            exchange.private += credentials(url, [(_text(pair, "name"), _text(pair, "value")) for pair in headers])
            exchange.private += [_text(cookie, "value") for cookie in items(at(entry, "request", "cookies"))]
            capture.exchanges.append(exchange)
            endpoints.add(endpoint)
    if not capture.exchanges:
        cause = capture.notes[0] if capture.notes else "Save it again with response bodies, after the run has ended."
        raise CaptureError(f"log.entries: none of the {len(entries)} entries holds an AG-UI run. {cause}")
    if len(endpoints) > 1:
        capture.notes.append(f"the runs went to {len(endpoints)} addresses. Delete the turns that do not belong.")
    return capture


def _request(text: str) -> tuple[Any, bool]:
    """As much of a body as there is, and whether that is all of it."""
    if isinstance(body := json_or_text(text), dict):
        return body, True
    return next((found.value for found in values_in(text, cut=True)), None), False


def _exchange(
    entry: Any, request: dict[str, Any] | None, sockets: dict[str, list[Any]], place: str, notes: list[str]
) -> Exchange | None:
    response = at(entry, "response")
    content_type = _text(response, "content", "mimeType").lower()
    if not (request or content_type.startswith(("text/event-stream", "application/vnd.ag-ui"))):
        return None
    status, body = at(response, "status"), _body(at(response, "content"), place, notes)
    failure = _text(response, "_failureText") or _text(response, "_error")
    is_known = isinstance(status, int) and 200 <= status < 600
    if not (body or (is_known and status >= 300)):
        if request and status == 200 and not failure and at(response, "content", "text") == "":
            notes.append(f"{place}: the response is empty. Check that the capture did not lose it.")
            return Exchange(request=request)
        if request:
            notes.append(f"{place}: the file has no response body for this run, so it is left out.")
        return None
    aborted = "ABORTED" in failure
    exchange = Exchange(request=request, dropped=bool(failure) and not aborted, abandoned=aborted)
    answer = Answer(exchange, status if is_known else 200, content_type)
    answer.feed(body)
    is_run = answer.close()
    if on_channel := answer.on_channel:
        is_run = _read_sockets(on_channel, sockets.get(on_channel.token, []))
        notes += [f"{place}: {note}" for note in on_channel.notes]
    notes += [f"{place}: {note}" for note in answer.notes if is_run or exchange.refusal]
    return exchange if is_run else None


def _read_sockets(answer: ChannelAnswer, entries: list[Any]) -> bool:
    for entry in entries:
        # A socket that opened and shows no message was saved without them.
        if entry["_webSocketMessages"] or at(entry, "response", "status") != 101:
            answer.begin_socket()
        for message in entry["_webSocketMessages"]:
            time = milliseconds(at(message, "time"))
            if at(message, "type") == "send":
                answer.sent(_text(message, "data"))
            else:  # DevTools counts in seconds, and Playwright in milliseconds.
                answer.received(_text(message, "data"), time and (time if time > 1e11 else 1000 * time))
    return answer.close()


def _body(content: Any, place: str, notes: list[str]) -> bytes:
    text = _text(content, "text")
    try:
        if at(content, "encoding") == "base64":
            return b64decode("".join(text.split()), validate=True)
        if not text.isascii() and "charset" not in _text(content, "mimeType").lower():
            with suppress(UnicodeError):
                body = charmap_encode(text, "strict", _WINDOWS_1252)[0]
                body.decode()
                notes.append(f"{place}: the browser saved this UTF-8 stream as windows-1252, which was undone.")
                return body
        return text.encode()
    except ValueError as error:
        raise CaptureError(f"{place}.response.content.text: cannot be decoded: {error}.") from None


def _text(value: Any, *path: str) -> str:
    found = at(value, *path)
    return found if isinstance(found, str) else ""
