"""A film strip: the steps of one run. report.js adds the screen above it, and the keys."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agui_fixture.report import findings
from agui_fixture.report.page.markup import prose, text

if TYPE_CHECKING:
    from agui_fixture.model.findings import Finding
    from agui_fixture.model.results import Row, Shot
    from agui_fixture.report.page.album import Album


def films(row: Row, finding: Finding, album: Album) -> str:
    """The run that went wrong, and the healthy one beside it."""
    shots, last, wrong = row.get("film", []), row.get("screenshot"), findings.step_of(row, finding)
    steps = [_step(shot, album, shot is wrong) for shot in shots]
    if last and not (shots and shots[-1].get("picture") == last):
        steps.append(_item("The last screen", "", album.image(last, "The last screen")))
    healthy = [_step(shot, album) for shot in row.get("healthyFilm", [])]
    both = _film("What happened", "fail", steps) + _film("The same app in a healthy run", "pass", healthy)
    return both and f'<div class="films">{both}</div>'


def _film(heading: str, tone: str, steps: list[str]) -> str:
    if not steps:
        return ""
    return f'<section class="film {tone}"><h4>{heading}</h4><ol class="steps">{"".join(steps)}</ol></section>'


def _step(shot: Shot, album: Album, wrong: bool = False) -> str:
    kind = shot["at"]["type"]
    words = shot.get("words", kind)
    by_user = kind.startswith("USER_")
    event = "" if by_user or kind in ("PAGE_LOAD", "REQUEST") else kind
    image = album.image(shot.get("picture"), f"The screen at this step: {words.replace('`', '')}")
    mark = ' <strong class="mark">Goes wrong here</strong>' * wrong
    return _item(prose(words) + mark, event, image, " ".join(["wrong"] * wrong + ["user"] * by_user))


def _item(markup: str, event: str, image: str, style: str = "") -> str:
    words = f'<span class="words">{markup}</span><code class="muted">{text(event)}</code>'
    return f'<li class="{style}"><button type="button">{words}{image}</button></li>'
