"""The project's optional `agui-fixture.yaml`."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from agui_fixture.cases.catalogue import SETTINGS_FILE
from agui_fixture.cases.yamlfile import Document
from agui_fixture.driver.options import Check, Ui
from agui_fixture.server.options import ServerOptions


class Settings(ServerOptions):
    version: Literal[1] = 1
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
