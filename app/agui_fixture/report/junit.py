"""JUnit XML. It has a failure exactly when the status is not `pass`."""

from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from agui_fixture.report import wording
from agui_fixture.report.table import detail

if TYPE_CHECKING:
    from agui_fixture.model.results import Results

NAME = "agui-fixture"


def render(results: "Results") -> str:
    root = Element("testsuites", name=NAME)
    suite = SubElement(root, "testsuite", name=NAME)
    for row in results["results"]:
        test = SubElement(suite, "testcase", classname=NAME, name=wording.title(row))
        message = ": ".join(filter(None, (wording.label(row), wording.explanation(row))))
        if wording.is_red(row):
            SubElement(test, "failure", type=wording.label(row), message=message).text = detail(row)
        elif row["known"] or not row["counts"]:
            SubElement(test, "skipped", message=message)
    for number, note in enumerate(wording.status_notes(results), 1):
        test = SubElement(suite, "testcase", classname=NAME, name=f"missing results {number}")
        SubElement(test, "failure", type="missing", message=note)
    counts = {"tests": len(suite), "failures": len(suite.findall("*/failure")), "errors": 0}
    root.attrib.update({name: str(count) for name, count in counts.items()})
    suite.attrib.update(root.attrib, skipped=str(len(suite.findall("*/skipped"))))
    indent(root)
    # Character references keep the file right whatever encoding a shell redirects it in.
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="us-ascii").decode()}\n'
