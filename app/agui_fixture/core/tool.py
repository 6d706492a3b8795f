"""The tool that a script runs."""

from collections.abc import Sequence

from agui_fixture.language.case import ToolResponse


class FixtureTool:
    """Answers each attempt as the case says, and counts its executions."""

    __slots__ = ("executions", "responses")

    def __init__(self, responses: Sequence[ToolResponse]) -> None:
        self.responses = responses
        self.executions = 0

    def response_index(self, attempt: int) -> int:
        return min(attempt, len(self.responses)) - 1

    def execute(self, input: str, attempt: int) -> int:
        """Gives the position of the response. The input has no say in it, so that every trial is the same."""
        self.executions += 1
        return self.response_index(attempt)
