from tests.importers.conftest import imported, recorder

__all__ = ["imported", "recorder"]
