"""Overrides, and cases as documents."""

import pytest

from agui_fixture.cases.case import Case, Override
from agui_fixture.cases.catalogue import Catalogue
from agui_fixture.engine.replay import preview

CATALOGUE = Catalogue()


def test_an_override_reaches_every_tool_of_every_case():
    for id in CATALOGUE.ids:
        loaded = CATALOGUE.get(id)
        changed = loaded.overridden({name: Override(name="mine", args={"q": 1}) for name in loaded.tool_names})
        stream = preview(changed).decode()
        assert stream.count('"toolCallName":"mine"') == stream.count('"toolCallName"'), id
        assert not any(f'"{name}"' in stream for name in loaded.tool_names), id
        assert "Bergen" not in stream, id


def test_an_override_replaces_the_result_of_a_call_that_a_step_names():
    changed = CATALOGUE.get("unanswered-tool-call").overridden({"get_weather": Override(result={"degrees": 9})})
    assert "degrees" in preview(changed).decode()


def test_every_case_survives_being_written_as_a_document():
    for id in CATALOGUE.ids:
        loaded = CATALOGUE.get(id)
        again = loaded.changed(Case.model_validate(loaded.case.to_document()))
        assert (preview(again), again.case.expect, again.case.user) == (
            preview(loaded),
            loaded.case.expect,
            loaded.case.user,
        )


@pytest.mark.parametrize(
    "target",
    [".card", "#a > li:nth-child(2), b", 'role=button[name="Edit"]', "text=It's saved", "tr:has-text('a]') >> nth=0"],
)
def test_a_target_is_taken(target):
    assert Case.model_validate({"user": [{"click": target}]}).user[0].value == target


@pytest.mark.parametrize(
    "target", ["", "p[[", "a >", ".1x", 'role=button[name="Edit]', "role=button[nme=x]", "rol=button"]
)
def test_a_malformed_target_is_refused(validate, target):
    status, [line] = validate(f"user: [click: {target!r}]\nturns: [{{}}]\nplays_only: true")
    assert (status, "target" in line) == (1, True)
