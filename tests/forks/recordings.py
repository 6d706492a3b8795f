"""Seeded recordings of made-up agents, taken through the real importer."""

import json
from functools import cache
from itertools import count, zip_longest
from random import Random

from agui_fixture.importers.casefile import case_of
from agui_fixture.importers.sources import read_text
from tests.forks.support import loaded
from tests.importers.captures import FINISH, START, entry, har

WORDS = ["Grüße", "${input}", "$", "no", "12:30", "a: b", "#1", '"quoted"', "🚕", "taxi", "{x}", "back\\slash", "\n"]


class Agent:
    def __init__(self, seed, deltas):
        self.random, self.deltas, self.ids, self.rows = Random(seed), deltas, count(1), None

    def id(self):
        return f"recorded-{next(self.ids)}"

    def words(self, number=2):
        return " ".join(["Well", *self.random.choices(WORDS, k=number)])

    def pieces(self, text):
        number = min(self.deltas, len(text))
        return [text[len(text) * at // number : len(text) * (at + 1) // number] for at in range(number)]

    def part(self, kind, ids, text, inside="CONTENT", chunked=False, **head):
        if chunked:
            return [{"type": f"{kind}_CHUNK", **ids, **head, "delta": piece} for piece in self.pieces(text)]
        deltas = [{"type": f"{kind}_{inside}", **ids, "delta": piece, "timestamp": 7} for piece in self.pieces(text)]
        return [{"type": f"{kind}_START", **ids, **head}, *deltas, {"type": f"{kind}_END", **ids}]

    def say(self, id=None):
        head = self.random.choice([{}, {}, {}, {"chunked": True}, {"name": "helper"}])
        return self.part("TEXT_MESSAGE", {"messageId": id or self.id()}, self.words(12), role="assistant", **head)

    def think(self):
        ids = {"messageId": self.id()}
        block = self.random.choice([ids, {"messageId": self.id()}])
        thought = self.part("REASONING_MESSAGE", ids, self.words(9), role="reasoning")
        return [{"type": "REASONING_START", **block}, *thought, {"type": "REASONING_END", **block}]

    def call(self, name, id, **head):
        args = json.dumps({"query": self.words(6), "limit": self.random.randint(1, 9)})
        return self.part("TOOL_CALL", {"toolCallId": id}, args, "ARGS", toolCallName=name, **head)

    def result(self, call):
        content = self.random.choice([json.dumps({"items": [{"id": 1, "title": self.words()}]}), self.words()])
        return [{"type": "TOOL_CALL_RESULT", "messageId": self.id(), "toolCallId": call, "content": content}]

    def backend(self):
        text, id = self.id(), self.id()
        head = self.random.choice([{}, {"parentMessageId": text}, {"parentMessageId": self.id()}, {"chunked": True}])
        return [*self.say(text), *self.call("search.all", id, **head), *self.state(), *self.result(id), *self.state()]

    def parallel(self):
        one, two = self.id(), self.id()
        rows = zip_longest(self.call("look up", one), self.call("count", two))
        return [*(event for row in rows for event in row if event), *self.result(two), *self.result(one)]

    def state(self):
        row, known = {"title": self.words()}, self.rows is not None
        self.rows = [*(self.rows or []), row]
        if known and self.random.random() < 0.6:
            return [{"type": "STATE_DELTA", "delta": [{"op": "add", "path": "/a~1b/-", "value": row}]}]
        return [{"type": "STATE_SNAPSHOT", "snapshot": {"a/b": self.rows, "busy": self.random.random() < 0.5}}]

    def step(self):
        name = {"stepName": self.id()}
        return [{"type": "STEP_STARTED", **name}, *self.backend(), {"type": "STEP_FINISHED", **name}]

    def activity(self):
        ids = {"messageId": self.id(), "activityType": "plan"}
        patch = [{"op": "replace", "path": "/done", "value": True}]
        return [
            {"type": "ACTIVITY_SNAPSHOT", **ids, "content": {"done": False}},
            {"type": "ACTIVITY_DELTA", **ids, "patch": patch},
        ]

    def exchange(self, number):
        body = {"threadId": "old-thread", "messages": [{"id": f"u{number}", "role": "user", "content": "Go on"}]}
        kinds = [self.say, self.think, self.backend, self.backend, self.parallel, self.state, self.step, self.activity]
        events = [START, *(event for make in self.random.choices(kinds, k=2) for event in make())]
        ending, id = self.random.choice(["text", "frontend", "human", "interrupt"]), self.id()
        if ending == "text":
            return [entry([*events, *self.say(), FINISH], body)]
        events, finish, reply = [*events, *self.call(ending, id)], FINISH, self.say()
        if ending == "interrupt":
            asked = {"id": self.id(), "reason": "confirmation", "toolCallId": id}
            asked |= self.random.choice([{"message": "Go?"}, {"metadata": {"risk": 2}}])
            finish = {**FINISH, "outcome": {"type": "interrupt", "interrupts": [asked]}}
            more = {"resume": [{"interruptId": asked["id"], "status": "resolved", "payload": True}]}
            reply = [*self.result(id), *reply]
        else:
            content = '{"approved": true}' if ending == "human" else "done"
            more = {"messages": [*body["messages"], {"id": "t", "role": "tool", "toolCallId": id, "content": content}]}
        return [entry([*events, finish], body), entry([START, *reply, FINISH], body | more)]


def imported(text):
    [capture] = read_text(text)
    return case_of(capture).text


@cache
def recording(seed, deltas=3):
    agent = Agent(seed, deltas)
    entries = [each for number in range(1 + seed % 3) for each in agent.exchange(number)]
    return loaded(imported(har(*entries))).case
