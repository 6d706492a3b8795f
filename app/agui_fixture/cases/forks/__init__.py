"""A fork is a case with exactly one condition changed. Everything here is a pure function of its arguments."""

from agui_fixture.cases.forks.change import Change, fork, summaries
from agui_fixture.cases.forks.declared import DeclaredTool, from_tools
from agui_fixture.cases.forks.families import Fork, forks_of
from agui_fixture.cases.forks.reading import conversation
from agui_fixture.cases.forks.shrinking import exchanges_alone, size, smaller, split_at
from agui_fixture.cases.forks.variant import App, Family
from agui_fixture.cases.yamltext import to_yaml

__all__ = [
    "App",
    "Change",
    "DeclaredTool",
    "Family",
    "Fork",
    "conversation",
    "exchanges_alone",
    "fork",
    "forks_of",
    "from_tools",
    "size",
    "smaller",
    "split_at",
    "summaries",
    "to_yaml",
]
