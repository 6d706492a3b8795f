"""Takes private data out of JSON values. Only strings and numbers change, and each keeps its type."""

import json
import re
from functools import cache
from typing import Any

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from agui_fixture.importers.capture import json_or_text
from agui_fixture.importers.jsontext import leaves, rewritten, values_in
from agui_fixture.importers.private import Span, is_secret, is_vocabulary, secrecy, secrets_in
from agui_fixture.importers.prompts import SPEAKERS, WORDS, is_chat, is_prompt, prompts_in

Path = tuple[str | int, ...]

# A value's `level` is one of these, under which all is removed, or a `Secrecy`.
REMOVED_AS = {"prompt": "prompts", "context": "context and props", "input": "raw inputs", "echo": "echoes"}
# A shorter text, such as "yes", turns up in an agent's output by chance.
ECHO_LENGTH = 8

# Fields of the protocol that name things, and those that hold further objects of the protocol.
_NAMES = frozenset(
    """type role id threadId runId parentRunId messageId parentMessageId toolCallId toolCallName name stepName subtype
    entityId activityType subagentRunId parentSubagentRunId parentToolCallId op path from timestamp protocolVersion
    expiresAt pendingToolCallIds""".split()  # noqa: SIM905
)
_NESTED = frozenset(("messages", "toolCalls", "function", "outcome", "interrupts", "delta", "patch"))
# Clients and apps branch on these values, and on any value of the keys below.
_KEYWORDS = {
    "status": ("idle", "pending", "running", "success", "completed", "done", "error", "failed", "stopped", "cancelled"),
    "reason": ("tool_call", "confirmation", "input_required"),
    "code": ("abort", "STOPPED", "CANCELLED", "INCOMPLETE_STREAM", "THREAD_ALREADY_RUNNING"),
    "type": ("text", "image", "audio", "video", "document", "binary", "data", "url"),
}
_KINDS = ("type", "role", "kind", "mimeType", "component", "catalogId")
# A form or a schema describes its password field with these.
_LABELS = ("label", "title", "description", "placeholder", "format", "minLength", "maxLength")
_RAW_INPUTS = ("input", "inputs", "prompt", "prompts")
_LETTER = re.compile(r"\w|[^\x00-\x7f\s]")


class Cleaner:
    """What it removes in one place may be echoed in another. So a capture is cleaned twice, with `recall` between."""

    def __init__(self, *, mask: bool) -> None:
        self.private: set[str] = set()
        self.masked: dict[str, dict[Path, None]] = {}  # For each kind of data, where it was.
        self._mask = mask
        self._echoes: AhoCorasick | None = None
        self._secrets_in = cache(secrets_in)

    def recall(self) -> None:
        texts = {text.strip() for text in self.private if len(text.strip()) >= ECHO_LENGTH}
        texts |= {json.dumps(text, ensure_ascii=escape)[1:-1] for text in texts for escape in (True, False)}
        self._echoes = AhoCorasick(map(_whole, texts), MatchKind.LeftmostLongest, False, Implementation.ContiguousNFA)
        self.masked = {}

    def note(self, level: str, path: Path) -> None:
        self.masked.setdefault(REMOVED_AS.get(level, "secrets"), {})[path] = None

    def value(self, value: Any, path: Path, level: str = "", *, protocol: bool = False, in_chat: bool = False) -> Any:
        if isinstance(value, dict):
            prompt = is_prompt(value, in_chat)
            return {key: self._field(value, key, path, level, protocol, prompt) for key in value}
        if isinstance(value, list):
            if in_chat and len(value) == 2 and value[0] in SPEAKERS:
                return [value[0], self.value(value[1], (*path, 1), "prompt")]
            level = "" if level == "near" and path[-1] == "headers" else "near" if level == "token" else level
            chat = is_chat(_name(path), value)
            return [
                self.value(item, (*path, n), level, protocol=protocol, in_chat=chat) for n, item in enumerate(value)
            ]
        if isinstance(value, bool) or not value:
            return value
        return self._string(value, path, level) if isinstance(value, str) else self._number(value, path, level)

    def _field(self, parent: dict[str, Any], key: str, path: Path, level: str, protocol: bool, prompt: bool) -> Any:
        value, here = parent[key], (*path, key)
        if prompt and (key in WORDS or (protocol and key == "name")):
            return self.value(value, here, "prompt" if key in WORDS else "input")
        if (protocol and key in _NAMES and not isinstance(value, dict)) or value in _KEYWORDS.get(key, ()):
            return value
        if key in _KINDS and isinstance(value, str) and not self._mask and level not in ("context", "echo"):
            return value
        if key in ("forwardedProps", "forwarded_props"):
            level = "context"
        elif _name(path) == "context" and parent.keys() == {"description", "value"}:
            level = "context" if key == "value" else "input"
        elif key == "command" and level == "context":
            level = "input"  # It hands the agent's own interrupt back, whose echoes are not private.
        elif key in _RAW_INPUTS and path[1:2] in (("event",), ("body",)) and not level:
            level = "input"  # A RAW event and a validation error quote what they were given.
        elif key in _LABELS and level == "secret":
            level = ""
        elif key == "value":
            # A JSON Patch operation, or a header written as a pair, names its value in another field.
            names = str(parent.get("path") or parent.get("name") or parent.get("key") or "").split("/")
            level = "token" if level == "near" else level
            for name in filter(None, names):
                level = _under(level, name) if "path" in parent else secrecy(name) or level
            here = (*here, *names[1:]) if protocol else here
        else:
            level = _under(level, key)
        in_chat = isinstance(value, dict) and is_chat(_name(here), [])
        return self.value(value, here, level, protocol=protocol and key in _NESTED, in_chat=in_chat)

    def _number(self, number: float, path: Path, level: str) -> float:
        # `secrets: 3` is a count.
        if level in REMOVED_AS or (level == "secret" and not _name(path).endswith("s")):
            self.note(level, path)
            self._learn(str(number), level)
            return 0
        return 0 if self._mask else number

    def _string(self, text: str, path: Path, level: str) -> str:
        if level not in REMOVED_AS and not is_secret(text, level):
            return self.text(text, path)
        self._learn(text, level, _name(path))
        if text[0] in '{["' and (inner := json_or_text(text)) != text:
            if level != "prompt":
                return rewritten(text, inner, self.value(inner, path, level))
            for field in leaves(inner):
                self._learn(str(field), "context")
        self.note(level, path)
        return "[removed]" if level in REMOVED_AS else "***"

    def text(self, text: str, path: Path) -> str:
        """The length stays, so that deltas keep their boundaries. JSON stays JSON, wherever in the text it stands."""
        if text[:1] == '"' and (inner := json_or_text(text)) != text:
            return rewritten(text, inner, self.text(inner, path))
        spans = {} if self._mask else self._spans(text)
        hidden = masked(text) if self._mask else _starred(text, sorted(spans))
        pieces, done, in_json = [], 0, bytearray(len(text) if spans else 0)
        for start, end, value in values_in(text, cut=True):
            level = "" if hidden[start:end].strip("*") else "echo"
            pieces += [hidden[done:start], rewritten(text[start:end], value, self.value(value, path, level))]
            in_json[start:end], done = b"\1" * (end - start), end
        for (start, end), level in spans.items():
            if in_json.find(0, start, end) >= 0:
                self._learn(text[start:end], level)
                self.note(level, path)
        return "".join([*pieces, hidden[done:]])

    def _spans(self, text: str) -> dict[Span, str]:
        echoes = self._echoes.find_matches_as_indexes(_whole(text)) if self._echoes else []
        return {
            **{(start, end): "echo" for _, start, end in echoes},
            **dict.fromkeys(prompts_in(text), "prompt"),
            **dict.fromkeys(self._secrets_in(text), "secret"),
        }

    def _learn(self, text: str, level: str, name: str = "") -> None:
        """Keeps a removed text, unless the agent is likely to say it anyway."""
        if level == "prompt":
            self.private.update([text, *(text[start:end] for start, end in self._secrets_in(text))])
        elif level == "context":
            if not is_vocabulary(name, text):
                self.private.add(text)
        # `token: Ethereum` is masked in doubt, which is no reason to mask the word everywhere.
        elif level not in REMOVED_AS and not (text.isalpha() and len(text) < 12):
            self.private.add(text)


def masked(text: str) -> str:
    return _LETTER.sub("x", text)


def _under(level: str, key: str) -> str:
    return level if level in REMOVED_AS or level == "secret" else secrecy(key) or ("near" if level else "")


def _name(path: Path) -> str:
    """The nearest key."""
    return next((key for key in reversed(path) if isinstance(key, str) and key != "-" and not key.isdecimal()), "")


def _whole(text: str) -> str:
    """The matcher refuses half a surrogate pair."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _starred(text: str, spans: list[Span]) -> str:
    pieces, done = [], 0
    for start, end in spans:
        if end > done:
            pieces += [text[done:start], "*" * (end - max(start, done))]
            done = end
    return "".join([*pieces, text[done:]])
