"""Every report is a function of the one results value."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, NamedTuple

from agui_fixture.errors import FixtureError
from agui_fixture.report.pictures import remove_pictures

if TYPE_CHECKING:
    from agui_fixture.model.results import Results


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
_SET_UP_PICTURE = "set-up-error.png"  # A driver that cannot start writes it.


def render(results: "Results", format: str) -> str:
    """The whole report, with a final line break."""
    if format not in FORMATS:
        raise FixtureError(f"There is no format {format!r}. There are: {', '.join(FORMATS)}.")
    return str(import_module(f"{__name__}.{format}").render(results))


def prepare_folder(folder: Path) -> None:
    """Finds a folder that cannot be written before the tests, and leaves an earlier report in it as it is."""
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()


def remove_reports(folder: Path, keep: Collection[str] = ()) -> None:
    """Takes an earlier run's reports away, so that none can be mistaken for this run's."""
    with _writing(folder):
        remove_pictures(folder)
        for path in (folder / name for name in (*(each.filename for each in FORMATS.values()), _SET_UP_PICTURE)):
            if path.exists() and not any(os.path.exists(kept) and path.samefile(kept) for kept in keep):
                path.unlink()


def write_reports(results: "Results", folder: Path) -> None:
    prepare_folder(folder)
    with _writing(folder):
        remove_pictures(folder, keep={Path(row.get("screenshotFile", "")).name for row in results["results"]})
        for name, format in FORMATS.items():
            (folder / format.filename).write_text(render(results, name), encoding="utf-8")


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FixtureError(f"Cannot write reports to {folder}: {error.strerror}. Choose another folder.") from None
