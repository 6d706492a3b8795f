"""Where the stock chats keep their parts. The page uses the first profile whose `marker` it has."""

from typing import TypedDict

from agui_fixture.driver.options import Control, Shown


class Profile(TypedDict):
    name: str
    marker: str
    input: str
    after: str  # The user's message. `cards` count only after the last one.
    status: dict[Shown, str]
    cards: dict[Shown, str]
    actions: dict[Control, str]


def _id(name: str) -> str:
    return f"[data-testid=copilot-{name}]"


# An app may show errors itself, beside a stock chat.
_ALERT = "[role=alert]:not(:empty)"
_GROUP, _CARD, _AUI_CARD = _id("tool-call-group"), _id("tool-render"), ".aui-tool-fallback-root"
_COPILOTKIT_ERROR = f"{_id('error-banner')}, {_ALERT}"

PROFILES: list[Profile] = [
    {
        "name": "CopilotKit",
        "marker": f"{_id('chat')}, {_id('chat-toggle')}",
        "input": _id("chat-textarea"),
        "after": _id("user-message"),
        "status": {"running": "[data-copilot-running=true]", "error": _COPILOTKIT_ERROR},
        "cards": {
            "running": f"{_GROUP}[data-state=running]",
            "error": f"{_GROUP}[data-state=failed]",
            "stopped": f"{_GROUP}[data-state=stopped]",
            "completed": f"{_GROUP}[data-state=done]",
        },
        "actions": {
            "open": f"{_id('chat-toggle')}[data-state=closed]",
            "stop": f"[data-copilot-running=true] {_id('send-button')}",
        },
    },
    # The v2 chat has these class names too, so this comes second.
    {
        "name": "CopilotKit legacy",
        "marker": ".copilotKitInput, .copilotKitButton",
        "input": ".copilotKitInput textarea",
        "after": ".copilotKitUserMessage",
        "status": {"running": "[data-copilotkit-in-progress=true]", "error": _COPILOTKIT_ERROR},
        "cards": {
            "running": f"{_CARD}[data-status=inProgress], {_CARD}[data-status=executing]",
            "completed": f"{_CARD}[data-status=complete]",
        },
        "actions": {"open": ".copilotKitButton:not(.open)", "stop": "button[data-copilotkit-in-progress=true]"},
    },
    {
        "name": "assistant-ui",
        "marker": ".aui-composer-input, .aui-modal-button",
        "input": ".aui-composer-input",
        "after": ".aui-user-message-root",
        "status": {"running": ".aui-composer-cancel"},
        "cards": {
            "running": f"{_AUI_CARD}[data-status=running]",
            "error": f".aui-message-error-root, {_AUI_CARD}[data-error=true], {_ALERT}",
            "stopped": f"{_AUI_CARD}[data-status=incomplete]",
            "completed": f"{_AUI_CARD}[data-status=complete]:not([data-error=true])",
        },
        "actions": {"open": ".aui-modal-button[data-state=closed]", "stop": ".aui-composer-cancel"},
    },
]
