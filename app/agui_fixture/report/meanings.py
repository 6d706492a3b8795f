"""What codes and layers mean, for a reader who has not seen the docs."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agui_fixture.model.codes import Code
    from agui_fixture.model.findings import Layer

# The other codes mean that the case's own expectations were not met.
RULES: "dict[Code, str]" = {
    "crash": "The page keeps working, whatever the agent sends.",
    "ungated": "Nothing is done until the user approves, and nothing after they reject.",
    "repeated": "One action or one call has its effect once.",
    "false-success": "Success shows only when there was one.",
    "lost-input": "What the user has typed outlasts a failure.",
    "stuck": "Once a run is over, nothing looks busy and the user can type.",
    "silent": "When something fails, the user is told.",
    "stale": "An earlier attempt's error or late event has no effect on the screen.",
    "differs": "The same content ends on the same screen, however it is delivered.",
    "junk": "A value that is missing never shows as `undefined`, `NaN` or the like.",
    "bad-history": "The next request carries each call with its result.",
}
LAYERS: "dict[Layer, str]" = {
    "adapter": "The code that turns AG-UI events into the app's state",
    "ui-update": "The view: the event reached the app, and the screen did not follow",
    "active-attempt": "How the app tells one attempt from the next",
    "approval-gate": "The approval flow",
    "request": "The code that sends runs",
}
LANES_KEY = (
    "Each entry is `attempt:kind`. Expected comes from the case, Emitted from the server, and Observed from the "
    "frontend. Only a frontend reports `ui_rendered`, once it has drawn the outcome."
)
