"""Says what a producer got wrong: the rule that a stream breaks, and what is legal and probably a mistake."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from agui_fixture.protocol.events import TERMINAL, Event, RuleError, quoted, type_of
from agui_fixture.protocol.request import at
from agui_fixture.protocol.rules import Reader

# Code and tables repeat themselves on purpose, so they are matched whole and skipped.
_PIECE = re.compile(r"```.*?(?:```|\Z)|^\|[^\n]*|(?P<sentence>[^.!?\u3002\n`]+[.!?\u3002]?)", re.DOTALL | re.MULTILINE)
_SENTENCE_LENGTH = 16  # A shorter one, such as "Thank you.", may well be said twice.

Note = tuple[int, str]


@dataclass
class _Part:
    """A message or a call. The deltas of a call are its arguments."""

    start: int
    name: str = ""
    deltas: list[str] = field(default_factory=list)
    indexes: list[int] = field(default_factory=list)
    result: Any = None


class Review:
    """Reads the streams of one conversation in turn, since a result may answer a call of an earlier stream."""

    def __init__(self) -> None:
        self._known: set[str] = set()
        self._started: set[str] = set()
        # These are the messages and calls of the current run.
        self._texts: dict[str, _Part] = {}
        self._calls: dict[str, _Part] = {}
        self._doubts: dict[str, Note] = {}  # A stream gets one note of each kind.

    def notes(self, events: Iterable[Any], history: Any = None) -> list[str]:
        """Sentences that name an event by its index. `history` is the messages of the request, where they are known."""
        self._learn(history)
        self._doubts = {}
        reader, types, refused = Reader(), [], []
        try:
            for event in events:
                types.append(type_of(event)[:60] or "no type")
                for read in reader.take(event):
                    self._take(len(types) - 1, read)
        except RuleError as error:
            refused = [(len(types) - 1, f"breaks the AG-UI protocol, and clients stop there. {error}")]
        self._end_run()
        if not refused and reader.order.boundary not in TERMINAL and types:
            refused = [(len(types) - 1, "is the last, so the stream ends without RUN_FINISHED or RUN_ERROR.")]
        doubts = [(index, f"is legal, and probably wrong: {text}.") for index, text in sorted(self._doubts.values())]
        return [f"event {index} ({types[index]}) {text}" for index, text in [*doubts, *refused]]

    def _learn(self, messages: Any) -> None:
        for message in messages if isinstance(messages, list) else ():
            calls = at(message, "toolCalls")
            self._known.update(str(at(call, "id")) for call in (calls if isinstance(calls, list) else ()))

    def _take(self, index: int, event: Event) -> None:
        call = event.get("toolCallId", "")
        match event["type"]:
            case "RUN_STARTED":
                self._end_run()
                self._learn(at(event, "input", "messages"))
            case "MESSAGES_SNAPSHOT":
                self._learn(event["messages"])
            case "TEXT_MESSAGE_START":
                self._texts.setdefault(event["messageId"], _Part(index))
            case "TOOL_CALL_START":
                if call in self._started:
                    self._doubts.setdefault("call", (index, f"the call {quoted(call)} was sent before"))
                self._started.add(call)
                self._calls[call] = _Part(index, event["toolCallName"])
            case "TEXT_MESSAGE_CONTENT" | "TOOL_CALL_ARGS":
                part = self._calls[call] if "toolCallId" in event else self._texts[event["messageId"]]
                part.deltas.append(event["delta"])
                part.indexes.append(index)
            case "TOOL_CALL_RESULT" if call in self._calls:
                if self._calls[call].result is not None:
                    self._doubts.setdefault("result", (index, f"the call {quoted(call)} has a result already"))
                self._calls[call].result = event["content"]
            case "TOOL_CALL_RESULT" if call not in self._started and call not in self._known:
                self._doubts.setdefault(
                    "orphan", (index, f"it is the result of {quoted(call)}, and no call has that id")
                )

    def _end_run(self) -> None:
        for kind, notes in (("text", _repeated_text(self._texts.values())), ("call", _repeated_calls(self._calls))):
            if note := next(notes, None):
                self._doubts.setdefault(kind, note)
        self._texts, self._calls = {}, {}


def _repeated_text(messages: Iterable[_Part]) -> Iterator[Note]:
    """The notes quote none of the text, which may be private."""
    said: dict[str, int] = {}
    for message in messages:
        deltas, text = message.deltas, "".join(message.deltas)
        if deltas[::2] == deltas[1::2] and len(set(deltas)) > 1:
            yield message.indexes[1], "each delta of this message is sent twice"
        offsets = list(accumulate(map(len, deltas)))
        for sentence, end in _sentences(text):
            index = message.indexes[bisect_left(offsets, end)]
            if sentence in said:
                yield index, f"it repeats a sentence that was complete at event {said[sentence]}"
            said[sentence] = index


def _sentences(text: str) -> Iterator[tuple[str, int]]:
    """Each sentence, with the offset of its end. Text that has no full stop is a sentence if it is a whole message."""
    half = len(text) // 2
    if text[:half] == text[half:] and len(text[:half].strip()) >= _SENTENCE_LENGTH and len(set(text.split())) > 2:
        yield from ((text[:half], half), (text[half:], len(text)))
    for match in _PIECE.finditer(text):
        sentence = (match["sentence"] or "").strip()
        if len(sentence) >= _SENTENCE_LENGTH and (sentence[-1] in ".!?\u3002" or match[0] == text):
            yield sentence, match.end()


def _repeated_calls(calls: dict[str, _Part]) -> Iterator[Note]:
    """The same call with another result is a retry or a poll."""
    made: dict[tuple[str, str], _Part] = {}
    for call in calls.values():
        key = (call.name, "".join(call.deltas))
        if (earlier := made.get(key)) and (None in (earlier.result, call.result) or earlier.result == call.result):
            yield call.start, f"it repeats the call at event {earlier.start}, with the same tool and arguments"
        made[key] = call
