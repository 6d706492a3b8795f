"""Rewrites the tables of docs/catalogue.md from the case files: python -m tests.catalogue.generate"""

from pathlib import Path

from agui_fixture.cases.catalogue import DEFAULT_SUITE, Catalogue
from agui_fixture.engine.replay import is_valid

DOCS = Path(__file__).parents[2] / "docs"
PAGE = DOCS / "catalogue.md"
MARK = "<!-- The rest is generated: python -m tests.catalogue.generate -->\n"


def link(url):
    _, _, _, _, repository, _, number = url.split("/")
    return f"[{repository}#{number}]({url})"


def row(loaded):
    case = loaded.case
    needs = [f"`{case.tool.name}`" if need == "frontend-tool" else need for need in case.needs]
    cells = [
        f"[{loaded.id}](../fixtures/{case.suites[0]}/{loaded.id}.yaml)" + " (slow)" * ("slow" in case.suites),
        case.description,
        case.symptom,
        "yes" if is_valid(loaded) else "no",
        ", ".join(needs),
        ", ".join(map(link, case.reports)),
    ]
    return f"| {' | '.join(cells)} |\n"


def page():
    catalogue = Catalogue()
    cases = [catalogue.get(id) for id in catalogue.ids]
    text = f"{PAGE.read_text('utf-8').partition(MARK)[0]}{MARK}\n## The {len(cases)} cases\n"
    for suite in sorted({loaded.case.suites[0] for loaded in cases}, key=lambda name: (name != DEFAULT_SUITE, name)):
        text += f"\n### {suite}\n\n| Case | What happens | Symptom | Valid | Needs | Reports |\n{'|---' * 6}|\n"
        text += "".join(row(loaded) for loaded in cases if loaded.case.suites[0] == suite)
    return text


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
