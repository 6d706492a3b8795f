"""Makes streams that are nearly legal: a sound run with subagents and chunks, and then a few changes."""

import copy
import re
from itertools import product
from random import Random

RUN = {"threadId": "t", "runId": "r"}
STARTED, FINISHED = {"type": "RUN_STARTED", **RUN}, {"type": "RUN_FINISHED", **RUN}
CALL = {"id": "a", "type": "function", "function": {"name": "save", "arguments": "{}"}}
PARTS = [
    {"type": "text", "text": "Hi", "metadata": {}},
    {"type": "image", "source": {"type": "url", "value": "u", "mimeType": "image/png"}, "metadata": {}},
    {"type": "binary", "mimeType": "audio/wav", "data": "AA", "filename": "f"},
]
MESSAGES = [
    {"id": "a", "role": "assistant", "content": "Hi", "toolCalls": [CALL], "subagentRunId": "s1"},
    {"id": "b", "role": "user", "content": PARTS, "name": "Ada"},
    {"id": "c", "role": "tool", "toolCallId": "a", "content": "ok", "error": "no"},
    {"id": "b", "role": "reasoning", "content": "Hm", "subagentRunId": "s2"},
    {"id": "a", "role": "activity", "activityType": "plan", "content": {}},
]
INPUT = {
    **RUN,
    "messages": MESSAGES[:2],
    "tools": [{"name": "save", "description": "", "parameters": {}}],
    "context": [{"description": "d", "value": "v"}],
    "state": {},
    "forwardedProps": {},
    "resume": [{"interruptId": "i", "status": "resolved", "payload": True}],
}
USAGE = [{"provider": "p", "model": "m", "inputTokens": 1, "reasoningTokens": 2}]
INTERRUPT = {"id": "i", "reason": "confirmation", "message": "?", "subagentRunId": "s1", "metadata": {}}
PATCH = [{"op": "add", "path": "/a", "value": 1}, {"op": "copy", "from": "/a", "path": "/b"}]
ENDS = [
    FINISHED,
    FINISHED | {"outcome": {"type": "success", "pendingToolCallIds": ["a"]}, "result": 1, "usage": USAGE},
    FINISHED | {"outcome": {"type": "interrupt", "interrupts": [INTERRUPT]}},
    FINISHED | {"outcome": {"type": "paused"}},
    {"type": "RUN_ERROR", "message": "No", "code": "c", "usage": USAGE},
]
VALUES = [None, None, None, "a", "b", "s1", "s2", "", "user", "/a~", 1, 1.5, -1, True, [], {}, [None], {"type": "new"}]


def _block(random):
    """The events of one message, call or other thing."""
    message, call = {"messageId": random.choice("abc")}, {"toolCallId": random.choice("abc")}
    named = call | {"toolCallName": "save"} | random.choice([{}, {"parentMessageId": random.choice("ab")}])
    delta, activity = {"delta": "x"}, message | {"activityType": "plan"}
    subtype = random.choice(["message", "tool-call"])
    blocks = [
        [("TEXT_MESSAGE_START", message), ("TEXT_MESSAGE_CONTENT", message | delta), ("TEXT_MESSAGE_END", message)],
        [("TOOL_CALL_START", named), ("TOOL_CALL_ARGS", call | delta), ("TOOL_CALL_END", call)],
        [("REASONING_START", message), ("REASONING_END", message)],
        [
            ("REASONING_MESSAGE_START", message | {"role": "reasoning"}),
            ("REASONING_MESSAGE_CONTENT", message | delta),
            ("REASONING_MESSAGE_END", message),
        ],
        [(f"THINKING_{stage}", {}) for stage in ("START", "END")],
        [(f"THINKING_TEXT_MESSAGE_{stage}", delta) for stage in ("START", "CONTENT", "END")],
        [(f"STEP_{stage}", {"stepName": "plan"}) for stage in ("STARTED", "FINISHED")],
        [("TOOL_CALL_RESULT", message | call | {"role": "tool", "content": random.choice(["ok", PARTS])})],
        [("STATE_SNAPSHOT", {"snapshot": {}}), ("STATE_DELTA", {"delta": PATCH})],
        [
            ("ACTIVITY_SNAPSHOT", activity | {"content": {}, "replace": random.random() < 0.5}),
            ("ACTIVITY_DELTA", activity | {"patch": PATCH}),
        ],
        [("MESSAGES_SNAPSHOT", {"messages": random.sample(MESSAGES, 2)})],
        [("REASONING_ENCRYPTED_VALUE", {"subtype": subtype, "entityId": random.choice("ab"), "encryptedValue": "e"})],
        [random.choice([("CUSTOM", {"name": "n", "value": 1}), ("RAW", {"event": 1}), ("NEWER_EVENT", {})])],
    ]
    if random.random() < 0.4:
        type, first = random.choice(
            [
                ("TEXT_MESSAGE_CHUNK", message | random.choice([{}, {"role": "user", "name": "Ada"}])),
                ("TOOL_CALL_CHUNK", named),
                ("REASONING_MESSAGE_CHUNK", message),
            ]
        )
        later = [delta, delta, first | delta, {"metadata": {}}, {"rawEvent": 1}, {}]
        blocks = [[(type, first | random.choice(later)), (type, random.choice(later)), (type, random.choice(later))]]
    return [{"type": type, **fields} for type, fields in random.choice(blocks)]


def _lane(random, subagent):
    events = [event for _ in range(random.randint(1, 2)) for event in _block(random)]
    if subagent is None:
        return events
    tag = {"subagentRunId": subagent}
    parent = random.choice([{}, {}, {}, {"parentSubagentRunId": "s1"}])
    end = random.choice(
        [
            {"type": "SUBAGENT_FINISHED", "result": 1, "outcome": {"type": "suspended", "interruptIds": ["i"]}},
            {"type": "SUBAGENT_ERROR", "message": "No", "code": "c"},
        ]
    )
    start = {"type": "SUBAGENT_STARTED", "name": "helper", "description": "d", **(parent if subagent == "s2" else {})}
    return [start | tag, *(event | tag if random.random() < 0.85 else event for event in events), end | tag]


def _run(random):
    lanes = [_lane(random, subagent) for subagent in [None, "s1", "s2"][: random.randint(1, 3)]]
    events = [STARTED | random.choice([{}, {}, {"input": INPUT, "parentRunId": "p", "timestamp": 1}])]
    while lanes := [lane for lane in lanes if lane]:
        events.append(random.choice(lanes).pop(0))
    return [*events, random.choice(ENDS)]


def places(value):
    """Each object or list inside the value, with each of its keys."""
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def _change(random, events):
    index = random.randrange(len(events))
    holder, key = random.choice([place for event in events for place in places(event)])
    match random.randrange(8):
        case 0:
            del events[index]
        case 1:
            events.insert(random.randrange(len(events) + 1), events[index])
        case 2:
            del holder[key]
        case 3:
            names = ["subagentRunId", "metadata", "rawEvent", "timestamp", "role", "newer"]
            events[index][random.choice(names)] = copy.deepcopy(random.choice(VALUES))
        case _:
            holder[key] = copy.deepcopy(random.choice(VALUES))


def stream(seed):
    random = Random(seed)
    events = [copy.deepcopy(event) for _ in range(random.choice([1, 1, 1, 2])) for event in _run(random)]
    for _ in range(random.choice([0, 1, 1, 2])):
        _change(random, events)
    return events


def with_each_null():
    """For each field of each rich event, however deep, a stream in which it alone is null."""
    rich = [event for seed in range(200) for event in _run(Random(seed))]
    seen = set()
    for event in rich:
        for position, (_, key) in enumerate(places(event)):
            if (name := (event["type"], len(event), position, key)) not in seen:
                seen.add(name)
                changed = copy.deepcopy(event)
                list(places(changed))[position][0][key] = None
                yield [changed] if event["type"] == "RUN_STARTED" else [STARTED, *_opening(event), changed]


def with_each_owner():
    """Each pair of things that share an id, from the agent itself, one subagent or two."""
    random = Random(0)
    blocks = {str(block): block for block in (_block(random) for _ in range(3000))}.values()
    blocks = [
        block for block in blocks if re.search("Id': 'a'", str(block)) and not re.search("'[bc]'|CHUNK", str(block))
    ]
    tags = [
        ({}, {"subagentRunId": "s1"}),
        ({"subagentRunId": "s1"}, {}),
        ({"subagentRunId": "s1"}, {"subagentRunId": "s2"}),
    ]
    for first, second, (one, other) in product(blocks, blocks, tags):
        yield [STARTED, *(event | one for event in first), *(event | other for event in second), FINISHED]


def _opening(event):
    if event["type"] in ("SUBAGENT_FINISHED", "SUBAGENT_ERROR"):
        return [{"type": "SUBAGENT_STARTED", "name": "helper", "subagentRunId": event["subagentRunId"]}]
    return []
