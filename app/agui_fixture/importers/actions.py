"""Turns what a person did in the page into a case's `user` steps."""

import re
from typing import Any

from agui_fixture.importers.capture import Exchange
from agui_fixture.importers.private import secrecy
from agui_fixture.importers.wording import Wording, plain, prompts_of
from agui_fixture.model.session import Action

_NAME = re.compile(r'(?<=name=").*(?="\])|(?<=^text=").*(?=")')
_PASSWORD = "a password was typed. It is left out, so the case lacks that step."


def hold_at_stop(exchange: Exchange, stop: Action) -> None:
    """A replay waits for the user's Stop where the text ended, and then ends the run by itself."""
    drawn = [index for index, frame in enumerate(exchange.frames) if frame.part or (frame.ms or 0) <= stop.ms]
    del exchange.frames[max(drawn, default=-1) + 1 :]
    exchange.stopped, exchange.abandoned, exchange.dropped, exchange.ended_ms = True, True, False, None


def user_steps(exchanges: list[Exchange], actions: list[Action], wording: Wording) -> tuple[list[Any], list[str]]:
    """The steps, and notes on what is left out."""
    by_run: dict[int, list[Action]] = {}
    for action in actions:
        by_run.setdefault(action.runs, []).append(action)
    done: list[Action] = []
    boxes = [action for action in actions if action.in_box]
    known: set[str] = set()
    for number, exchange in enumerate(exchanges):
        before, prompts = by_run.get(number, []), prompts_of(exchange)
        # An app may add a message by itself. Where no action at all was seen, as in a frame, the user sent each.
        if (new := [text for id, text in prompts.items() if id not in known]) and (before or not actions):
            before, box = _with_send(before, new[-1], wording)
            boxes += box
        known |= prompts.keys()
        done += before
    done += by_run.get(len(exchanges), [])
    # What stands in the chat's text box is a prompt, whether or not it was sent.
    fields, targets = {box.field for box in boxes}, {box.target for box in boxes}
    kept = [each for each in done if not (each.field and (each.field in fields or each.target in targets))]
    steps, notes = [], []
    for action in _joined(kept):
        if action.kind == "secret" or (action.field and secrecy("".join(_NAME.findall(action.target))) == "secret"):
            notes.append(_PASSWORD)
        elif action.kind == "other":
            notes.append(f"no step can choose in `{_target(action, wording)}`, so the case lacks that step.")
        elif action.kind != "send":
            steps.append(_step(action, wording))
    return steps, notes


def _with_send(before: list[Action], prompt: str, wording: Wording) -> tuple[list[Action], list[Action]]:
    """The actions that led to a new message, and the one that typed it."""
    typing = [each for each in before if each.kind == "fill" and each.text.strip()][-1:]
    box = [each for each in typing if each.in_box or plain(each.text) in plain(prompt)]
    last = before[-1] if before else None
    if last and last.kind not in ("send", "fill", "press", "stop", "reload", "new-thread"):
        if not (last.kind == "click" and (box or wording.was_typed(last.text))):
            return before, box  # A button of the app sends a message of its own, and will do so again.
        before = before[:-1]
    return [*before, Action("sent", 0, 0)], box


def _joined(actions: list[Action]) -> list[Action]:
    """Keystrokes become one `fill`, and two clicks a double click."""
    joined: list[Action] = []
    for action in actions:
        if joined and action.replaces and (action.field or joined[-1].target == action.target):
            first = joined.pop()
            if not action.field:
                target = first.kind if first.kind in ("approve", "reject") else first.target
                action = first if first.kind in ("send", "stop") else first._replace(kind="double-click", target=target)
        if joined and action.kind == joined[-1].kind == "fill" and action.field == joined[-1].field:
            # An empty field may be named by its placeholder, so the first name counts.
            action = joined.pop()._replace(text=action.text)
        joined.append(action)
    return joined


def _target(action: Action, wording: Wording) -> str:
    return _NAME.sub(lambda name: wording.replayed(name[0], "user"), action.target)


def _step(action: Action, wording: Wording) -> Any:
    match action.kind:
        case "click" | "double-click":
            return {action.kind: _target(action, wording)}
        case "fill":
            return {"fill": {"target": _target(action, wording), "text": wording.typed(action.text, "user")}}
        case "press":
            return {"press": {"key": action.text, "target": _target(action, wording)}}
    return "send" if action.kind == "sent" else action.kind
