"""Gives the engine this server's skips, known failures and baseline."""

from agui_fixture.cases.catalogue import Catalogue
from agui_fixture.cases.loader import LoadedCase
from agui_fixture.engine import known
from agui_fixture.errors import FixtureError
from agui_fixture.model.results import Row
from agui_fixture.server.baseline_file import BaselineFile
from agui_fixture.server.options import ServerOptions


class Exemptions:
    def __init__(self, options: ServerOptions, catalogue: Catalogue) -> None:
        self._options = options
        self._catalogue = catalogue
        self.file = BaselineFile(options.baseline)
        try:
            catalogue.select(suites=[suite for skip in options.skip for suite in skip.suite])
        except FixtureError as error:
            raise FixtureError(f"skip: {error}") from None

    def reason_to_skip(self, loaded: LoadedCase) -> str | None:
        if not self._options.skip:
            return None
        served = self._catalogue.suites(loaded.id) if loaded.id in self._catalogue else []
        return known.reason_to_skip(loaded.id, [*served, *loaded.case.suites], self._options.skip)

    def marked(self, row: Row, loaded: LoadedCase) -> Row:
        return known.marked(row, self.reason_to_skip(loaded), self._options.known_failures, self.file.baseline)
