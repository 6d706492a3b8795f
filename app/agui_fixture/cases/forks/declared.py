"""Makes a conversation from the tools and the state that an app declares."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from agui_fixture.cases.case import Case
from agui_fixture.cases.forks.folding import MOST_CHUNKS
from agui_fixture.cases.forks.outline import Act, CallResult, Item, Plain, TurnOutline, Utterance
from agui_fixture.cases.forks.shapes import varied
from agui_fixture.cases.forks.state import delta
from agui_fixture.cases.forks.writing import written
from agui_fixture.cases.targets import button_named
from agui_fixture.cases.values import escaped, literal


class DeclaredTool(NamedTuple):
    name: str
    args: Any
    role: Literal["frontend", "human", "silent", "backend"]  # After the call of a silent tool, the app sends nothing.
    choices: Sequence[str] = ()  # The buttons of a prompt in which none approves. The first one answers it.


def from_tools(tools: Sequence[DeclaredTool], state: Any = None) -> Case:
    """State comes first, since a snapshot of the idle app's state would undo what its tools did."""
    turns = [*_state_turns(escaped(state)), *(turn for n, tool in enumerate(tools, 1) for turn in _exchange(n, tool))]
    turns = turns or [TurnOutline([_say("reply", "Hello, how can I help you today?")], before=[Act("send", "Hello")])]
    first, *rest = turns
    base = Case(description="A conversation made from the app's own tools and state.", input=first.before[0].value)
    return written(base, [replace(first, before=[Act("send")]), *(_asked_for(turn) for turn in rest)])


def _asked_for(turn: TurnOutline) -> TurnOutline:
    return replace(turn, when={"kind": turn.kind})


def _exchange(n: int, tool: DeclaredTool) -> Iterator[TurnOutline]:
    """The sentences name no tool, so that they cannot be taken for its card."""
    call = Utterance("call", f"call-{n}", escaped(tool.args), MOST_CHUNKS, name=literal(tool.name))
    items: list[Item] = [_say(f"before-{n}", f"I am starting on task {n} for you."), call]
    closing = _say(f"after-{n}", f"That is all I have to say about task {n}.")
    if tool.role == "backend":
        items.append(CallResult(call.label, f"result-{n}", {"findings": [{"title": "Quince", "pages": 12}]}))
    answered = tool.role in ("frontend", "human")
    yield TurnOutline(items if answered else [*items, closing], before=[Act("send", f"Please do task {n}")])
    if answered:
        answer = Act("click", button_named(tool.choices[0])) if tool.choices else Act("approve")
        yield TurnOutline([closing], kind="tool-result", before=[answer] * (tool.role == "human"))


def _state_turns(state: Any) -> Iterator[TurnOutline]:
    if not (isinstance(state, dict) and state):
        return
    patches = [list(delta({key: value}, {key: _next(key, value)})) for key, value in state.items()]
    items: list[Item] = [
        _say("before-state", "I am looking at our shared data."),
        Plain("state", state),
        *(Plain("patch", patch) for patch in patches if patch),
        _say("after-state", "That is all I have to say about the data."),
    ]
    yield TurnOutline(items, before=[Act("send", "Please update our shared data")])


def _next(key: str, value: Any) -> Any:
    """An empty list, a null and a word such as `idle` stay, since nothing tells what else the app would take there."""
    if isinstance(value, list):
        return [*value, *(varied(item, boldly=isinstance(item, str)) for item in value[-1:])]
    if isinstance(value, dict):
        grown = {name: _next(name, item) if isinstance(item, list | dict) else item for name, item in value.items()}
        return grown if grown != value else varied(value)
    return varied(value, key, boldly=isinstance(value, bool))


def _say(label: str, text: str) -> Utterance:
    return Utterance("say", label, text, MOST_CHUNKS)
