"""The project's optional `agui-fixture.yaml`."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from agui_fixture import limits
from agui_fixture.browser.options import Check, Ui
from agui_fixture.catalogue import SETTINGS_FILE
from agui_fixture.core.document import Layer
from agui_fixture.language.case import Override
from agui_fixture.language.model import Model, Name, Texts, several
from agui_fixture.yamlfile import Document


class KnownFailure(Model):
    case: Name
    index: NonNegativeInt | Literal["none", "not-observed"]
    layer: Layer
    reason: Annotated[str, Field(min_length=1)]


class Settings(Model):
    version: Literal[1] = 1
    cases: Annotated[list[Path], several(Path)] = []
    """Folders of case files, relative to this file."""
    agents: Texts = ["default"]
    """The agent names that `/info` lists."""
    overrides: dict[str, Override] = {}
    """Changes to a case's tool, by the name that the tool has in the case."""
    known_failures: list[KnownFailure] = []
    allow_origins: Texts = []
    allow_hosts: Texts = []
    max_trials: PositiveInt = limits.TRIALS
    retention: PositiveInt = limits.RETENTION_SECONDS
    """Seconds for which a trial is kept after its last request."""
    ui: Ui = Field(default_factory=Ui.model_construct)
    check: Check = Field(default_factory=Check.model_construct)


def load_settings(path: Path | None = None) -> Settings:
    """The given file, else the one in the working folder, else the defaults."""
    if path is None and not Path(SETTINGS_FILE).exists():
        return Settings.model_construct()
    path = path or Path(SETTINGS_FILE)
    document = Document.read(path)
    settings = document.validate(Settings, {key: value for key, value in document.data.items() if value is not None})
    login = settings.check.storage_state
    check = settings.check.model_copy(update={"storage_state": login and path.parent / login})
    return settings.model_copy(update={"cases": [path.parent / folder for folder in settings.cases], "check": check})
