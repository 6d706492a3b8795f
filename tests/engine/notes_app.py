"""The conversations and the healthy runs of a small app, which saves notes."""

from functools import cache

from tests.engine.page import SPINNER, Page, alert, button, shows, write

REPLY, SAVING, SAVED, FAILED = "Marigolds open toward the sun.", "Saving…", "Note saved", alert("It failed")
SAY = "{say: [Marigolds, ' open toward', ' the sun.']}"
ERROR = "{error: The model could not be reached}"
PROMPT = shows("Save it?", button("Approve"), button("Reject"), offers=["approve", "reject"])
YES, NO = ({"resume": [{"interruptId": "i", "status": "resolved", "payload": each}]} for each in (True, False))


def case(*turns, expect="laws: true", more="", response="result: {ok: true}"):
    turns = ", ".join(turn if turn.startswith("{http") else f"{{steps: [{turn}]}}" for turn in turns)
    tool = f"{{name: save_note, args: {{title: March}}, state: null, responses: [{{{response}}}]}}"
    return f"{{tool: {tool}, turns: [{turns}], expect: {{{expect}}}, {more}}}"


ASKS = "{call: {as: asked}}, approval"
COUNTS = f"{SAY}, {{state: {{total: 3}}}}"
SAME_SCREEN = {"expect": "same_screen: true", "more": f"healthy: {{turns: [{{steps: [{COUNTS}]}}]}}"}


@cache
def reply(*more, **frame):
    """The app saves its conversation after any reply."""
    done = shows(REPLY, button("Copy"), *more, calls=[write("/api/thread")], **frame)
    return Page(case(SAY)).send(RUN_STARTED=shows(SPINNER), RUN_FINISHED=done).finish()


@cache
def tool():
    page = Page(case("call, execute"))
    return page.send(TOOL_CALL_START=shows(SAVING), TOOL_CALL_RESULT=shows(SAVED)).finish()


@cache
def approval():
    page = Page(case(ASKS, "{execute: asked}")).send(RUN_FINISHED=PROMPT).act("approve")
    return page.run(YES, REQUEST=shows(SAVING, calls=[write()]), TOOL_CALL_RESULT=shows(SAVED)).finish()


def app(*turns, healthy=None, idle=("Notes",), tools=(), ui=None, **fields):
    """A page of the app that is about to play these turns."""
    healthy = (reply(), tool(), approval()) if healthy is None else healthy
    return Page(case(*turns, **fields), healthy, idle, tools, **(ui or {}))
