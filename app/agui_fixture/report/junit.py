"""JUnit XML. It has a failure exactly when the status is not `pass`."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from agui_fixture.model.codes import Bug, bug_of
from agui_fixture.report import findings, wording
from agui_fixture.report.table import detail
from agui_fixture.text import printable

if TYPE_CHECKING:
    from agui_fixture.model.results import Results, Row

NAME = "agui-fixture"
CASES_NAMED = 10


def render(results: "Results") -> str:
    root = Element("testsuites", name=NAME)
    suite = SubElement(root, "testsuite", name=NAME)
    shared = _shared(results["results"])
    for name, row in _named(results["results"]):
        test = SubElement(suite, "testcase", classname=NAME, name=name)
        message = ": ".join(filter(None, (wording.label(row), wording.explanation(row))))
        told = [findings.placed(each) + shared.get(bug_of(each), "") for each in findings.told(row)]
        text = "\n".join([wording.title(row), *(f"  {line}" for line in told), detail(row)]).rstrip()
        if wording.is_red(row):
            SubElement(test, "failure", type=wording.label(row), message=message).text = text
            continue
        if row["known"] or row.get("skipped") or not row["counts"]:
            SubElement(test, "skipped", message=message)
        if told or row["notes"]:
            SubElement(test, "system-out").text = text
    for number, note in enumerate(wording.status_notes(results), 1):
        test = SubElement(suite, "testcase", classname=NAME, name=f"missing results {number}")
        SubElement(test, "failure", type="missing", message=note)
    counts = {"tests": len(suite), "failures": len(suite.findall("*/failure")), "errors": 0}
    root.attrib.update({name: str(count) for name, count in counts.items()})
    suite.attrib.update(root.attrib, skipped=str(len(suite.findall("*/skipped"))))
    indent(root)
    # Character references keep the file right whatever encoding a shell redirects it in.
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="us-ascii").decode()}\n'


def _named(rows: "list[Row]") -> "Iterator[tuple[str, Row]]":
    """A name holds no trial id, since those change with each build. GitLab keeps only the first of a repeated name."""
    seen = Counter[str]()
    for row in sorted(rows, key=lambda row: (row["caseId"], not row["counts"], row["runId"] or "")):
        case = printable(row["caseId"])
        seen[case] += 1
        yield case if seen[case] == 1 else f"{case} ({seen[case]})", row


def _shared(rows: "list[Row]") -> dict[Bug, str]:
    """CI shows each test by itself, so a finding names the cases that share it wherever it stands."""
    shared = {}
    for bug, group in findings.grouped(findings.sightings(rows)).items():
        cases = sorted({row["caseId"] for row, _ in group})
        if len(cases) > 1:
            more = ", ..." * (len(cases) > CASES_NAMED)
            shared[bug] = printable(f" {len(cases)} cases show it: {', '.join(cases[:CASES_NAMED])}{more}.")
    return shared
