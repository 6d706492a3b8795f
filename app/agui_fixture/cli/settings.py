"""The project's optional `agui-fixture.yaml`."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from agui_fixture.cases.catalogue import SETTINGS_FILE
from agui_fixture.cases.yamlfile import Document
from agui_fixture.driver.options import Check
from agui_fixture.model.page import PageOptions
from agui_fixture.server.options import ServerOptions


class Settings(ServerOptions):
    version: Literal[1] = 1
    check: Check = Field(default_factory=Check.model_construct)

    def page_defaults(self) -> PageOptions:
        return PageOptions(ui=self.ui, agentUrls=self.check.agent_urls, allowWrites=self.check.allow_writes)


def load_settings(path: Path | None = None, folder: Path = Path()) -> Settings:
    """The given file, else the one in the folder, else the defaults."""
    file = path or folder / SETTINGS_FILE
    baseline = Path(f"{file.stem}.baseline.json")
    if path is None and not file.exists():
        return Settings.model_construct(baseline=folder / baseline)
    document = Document.read(file)
    settings = document.validate(Settings, {key: value for key, value in document.data.items() if value is not None})
    login = settings.check.storage_state
    beside = {
        "cases": [file.parent / cases for cases in settings.cases],
        "baseline": file.parent / (settings.baseline or baseline),
        "check": settings.check.model_copy(update={"storage_state": login and file.parent / login}),
    }
    return settings.model_copy(update=beside)


def settings_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **Settings.model_json_schema()}
