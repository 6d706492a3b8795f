"""The healthy conversations from which a driver learns what an app shows when all is well."""

import re
from collections.abc import Iterable
from typing import Any

from agui_fixture.cases.case import Case, Tool
from agui_fixture.cases.forks import DeclaredTool, conversation
from agui_fixture.cases.targets import button_named
from agui_fixture.cases.values import escaped

REPLY = "healthy-reply"
APPROVAL = "healthy-approval"
REASONING = "healthy-reasoning"
# An app may draw a card for any tool, so a conversation of its own tools has one of the backend's too.
BACKEND_TOOL = DeclaredTool("look_up_orchard", {"topic": "autumn fruit"}, "backend")
_LENIENT = {"laws": True, "requests": {"run": {"min": 1}}}
_GOODBYE = {"say": "That is all for now."}
_CLOSING = {"optional": True, "steps": [_GOODBYE]}


def _case(description: str, **fields: Any) -> Case:
    return Case.model_validate({"description": description, "expect": _LENIENT, **fields})


def id_for(tool: str) -> str:
    return f"healthy-{re.sub(r'[^A-Za-z0-9_.-]', '-', tool)}"[:100]


def reply() -> Case:
    return _case(
        "A plain answer streams in word by word, and a second one comes in one burst.",
        input="Tell me about the garden",
        user=["send", {"send": "And what of the orchard?"}],
        turns=[
            {"steps": [{"say": "Marigolds open toward the morning sun."}]},
            {"steps": [{"say": "Quinces ripen late in autumn."}], "wire": {"burst": True}},
        ],
    )


def reasoning() -> Case:
    step = {"stepName": "answering"}
    steps = [{"event": {"type": "STEP_STARTED", **step}}, {"think": "The beds face east."}, _GOODBYE]
    return _case(
        "The agent reasons within a named step, and then answers.",
        input="Please look into this",
        turns=[{"steps": [*steps, {"event": {"type": "STEP_FINISHED", **step}}]}],
    )


def backend_tool(tool: Tool, stateless: bool) -> Case:
    good = next(
        (each.model_dump(exclude_unset=True) for each in tool.responses if each.error is None), {"result": {"ok": True}}
    )
    return _case(
        f"The tool {tool.name} is called, and succeeds.",
        input="Please look into this",
        tool={"name": tool.name, "args": tool.args, "responses": [good], "state": None if stateless else tool.state},
        turns=[{"steps": [{"call": {"chunks": 2}}, "execute", _GOODBYE]}, _CLOSING],
    )


def approval(tool: Tool) -> Case:
    asking = {"steps": [{"call": {"as": "asked"}}, {"approval": "Shall I go ahead?"}]}
    return _case(
        "The run asks for approval, the user approves, and the tool succeeds.",
        input="Please look into this",
        tool=backend_tool(tool, stateless=False).to_document()["tool"],
        user=["send", "approve"],
        turns=[asking, {"steps": [{"execute": "asked"}, _GOODBYE]}],
    )


def declared_tool(name: str, args: Any, burst: bool = False, choice: str | None = None) -> Case:
    """The app may run the tool, ask the user, or do nothing. The user approves, or presses the `choice`."""
    return _case(
        f"The app's own tool {name} is called.",
        input="Please look into this",
        user=["send", {"click": button_named(choice)} if choice else "approve"],
        turns=[
            {
                "steps": [{"call": {"name": escaped(name), "args": escaped(args), "chunks": 4}}],
                "wire": {"burst": burst},
            },
            _CLOSING,
        ],
    )


def backend_tools(cases: Iterable[Case]) -> list[tuple[Tool, bool]]:
    """Each tool that these cases call, with a result that it succeeds with, and whether it sends no state."""
    found: dict[str, list[tuple[Tool, bool]]] = {}
    for case in (case for case in cases if case.turns):
        if case.tool and case.tool.responses:
            found.setdefault(case.tool.name, []).append((case.tool, False))
        steps = [step for turn in conversation(case).turns for step in turn.steps]
        results = {step.result.call: step.result.content for step in reversed(steps) if step.result}
        for call in (call for step in steps for call in step.call or () if call.name):
            result = results.get(call.label)
            responses = [] if result is None or "error" in str(result).lower() else [{"result": result}]
            tool = Tool.model_validate(
                {"name": call.name, "args": call.args if isinstance(call.args, dict) else {}, "responses": responses}
            )
            found.setdefault(tool.name, []).append((tool, True))
    return [
        max(tools, key=lambda pair: any(each.error is None for each in pair[0].responses)) for tools in found.values()
    ]
