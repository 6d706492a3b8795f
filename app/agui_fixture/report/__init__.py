"""Every report is a function of the one results value."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from agui_fixture.errors import FixtureError

if TYPE_CHECKING:
    from agui_fixture.core.document import Results


class Format(NamedTuple):
    media_type: str
    filename: str


# Each has a module of its name here, with a `render` function.
FORMATS = {
    "table": Format("text/plain", "results.txt"),
    "json": Format("application/json", "results.json"),
    "junit": Format("application/xml", "junit.xml"),
    "markdown": Format("text/markdown", "results.md"),
    "html": Format("text/html", "results.html"),
}


def render(results: "Results", format: str) -> str:
    """The whole report, with a final line break."""
    if format not in FORMATS:
        raise FixtureError(f"There is no format {format!r}. There are: {', '.join(FORMATS)}.")
    return str(import_module(f"{__name__}.{format}").render(results))


def write_reports(results: "Results", folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, format in FORMATS.items():
            (folder / format.filename).write_text(render(results, name), encoding="utf-8")
    except OSError as error:
        raise FixtureError(f"Cannot write reports to {folder}: {error.strerror}. Choose another folder.") from None
