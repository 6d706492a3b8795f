"""The laws, which hold for every driven run. Each gives the first place at which it is broken."""

from agui_fixture.engine.laws import content, effects, failures
from agui_fixture.engine.seen.view import View
from agui_fixture.model.findings import Finding

# The worst comes first.
LAWS = (
    effects.ungated,
    effects.repeated,
    failures.false_success,
    failures.lost_input,
    failures.stuck,
    failures.silent,
    failures.stale,
    content.wrong_text,
    content.differs,
    content.junk,
    effects.bad_history,
)


def broken_laws(view: View) -> list[Finding]:
    """A page that has crashed breaks most of the other laws too, so it is judged by this one alone."""
    crash = content.crash(view)
    return [crash] if crash else [finding for law in LAWS if (finding := law(view))]
