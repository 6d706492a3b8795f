"""The pages about cases say what the files and the code do."""

import json
import re

import jsonschema_rs
import pytest

from agui_fixture.cases.case import Case
from agui_fixture.cases.catalogue import BUILT_IN, Catalogue, case_files
from agui_fixture.cases.yamlfile import Document
from agui_fixture.cli.main import main
from agui_fixture.cli.settings import Settings
from tests.catalogue import generate
from tests.catalogue.generate import DOCS
from tests.catalogue.test_reference import take
from tests.check.test_own_ui import OWN

GUIDE = re.findall(r"```yaml\n(.*?)```", (DOCS / "writing-cases.md").read_text("utf-8"), re.DOTALL)


@pytest.fixture(scope="module")
def schema():
    return json.loads((DOCS / "case.schema.json").read_text("utf-8"))


def test_the_catalogue_page_is_current():
    assert generate.PAGE.read_text("utf-8") == generate.page(), "run: python -m tests.catalogue.generate"


def test_every_case_has_a_description_of_its_own_a_symptom_and_a_suite():
    catalogue = Catalogue()
    cases = [catalogue.get(id).case for id in catalogue.ids]
    assert all(case.symptom and case.suites for case in cases)
    assert len({case.description for case in cases} - {""}) == len(cases) >= 45


def test_every_file_reads_alone_and_is_in_the_folder_of_its_first_suite():
    catalogue, paths = Catalogue(), case_files(BUILT_IN)
    assert sorted(path.stem for path in paths) == catalogue.ids
    assert [path.stem for path in paths if "extends" in Document.read(path).data] == []
    assert [path.stem for path in paths if path.parent.name != catalogue.suites(path.stem)[0]] == []


def test_the_published_schema_is_current(schema, capsys):
    assert main(["schema"]) == 0
    assert json.loads(capsys.readouterr().out) == schema, "run: agui-fixture schema > docs/case.schema.json"


def test_the_schema_takes_every_built_in_file_and_refuses_a_typo(schema):
    validator = jsonschema_rs.validator_for(schema)
    errors = {
        path.name: error.message
        for path in case_files(BUILT_IN)
        for error in validator.iter_errors(Document.read(path).data)
    }
    assert errors == {}
    assert not validator.is_valid({"turns": [{"steps": [{"sya": "Hi"}]}]})
    assert not validator.is_valid({"expect": {"ui": {"status": "idel"}}})


def test_the_reference_names_every_key():
    schema = Case.model_json_schema()
    keys = {key for model in [schema, *schema["$defs"].values()] for key in model.get("properties", ())}
    named = set(re.findall(r"`\{?([\w-]+)", (DOCS / "case-reference.md").read_text("utf-8")))
    assert keys - named == set()


def test_the_references_first_case_loads(tmp_path):
    source = re.findall(r"```yaml\n(.*?)```", (DOCS / "case-reference.md").read_text("utf-8"), re.DOTALL)[0]
    (tmp_path / "first.yaml").write_text(source)
    assert main(["validate", str(tmp_path)]) == 0


def test_the_guides_case_for_a_card_is_the_one_that_a_browser_proves():
    assert GUIDE[2] == (OWN / "edited-approval.yaml").read_text("utf-8")


def test_the_guides_cases_pass_a_correct_chat_and_catch_its_bug(node, tmp_path):
    first, folder, _, variant, overrides = GUIDE
    settings = Document("settings", (folder + overrides).encode()).validate(Settings)
    cases = tmp_path / settings.cases[0]
    cases.mkdir()
    (cases / "order-lookup-fails.yaml").write_text(first)
    (cases / "variant.yaml").write_text(variant)
    assert main(["validate", str(cases)]) == 0

    pairs = [
        ("order-lookup-fails", "failed-cards-spin"),
        ("order-lookup-fails", ""),
        ("variant", ""),
        ("tool-success", ""),
    ]
    rows = take(node, pairs, settings.model_copy(update={"cases": [cases]}))
    assert [rows[pair]["verdict"] for pair in pairs] == ["fail", "pass", "pass", "pass"]
