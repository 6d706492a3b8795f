"""What `agui-fixture validate` says, and the limits."""

import pytest

from agui_fixture import limits
from agui_fixture.cases.catalogue import BUILT_IN
from agui_fixture.cli.main import main

PLAYS = "plays_only: true\n"


def one_turn(steps):
    return f"{PLAYS}turns: [{{steps: [{steps}]}}]\n"


def test_every_built_in_case_is_valid():
    assert main(["validate", str(BUILT_IN)]) == 0


def test_every_problem_has_its_file_line_and_nearest_key(validate):
    assert validate("""
        input: Hi
        input: Hello
        turns:
          - steps:
              - sya: Hi
              - wait: 200
              - say: {text: Hi, chunk: 2}
        expect:
          ui: {staus: idle}
    """) == (
        1,
        [
            "mine.yaml:2: duplicate key 'input'. Keep one.",
            "mine.yaml:5: steps.sya: unknown key 'sya'. Nearest: say.",
            "mine.yaml:6: steps.wait: expected a time with its unit, such as 200ms or 2s, found 200",
            "mine.yaml:7: say.chunk: unknown key 'chunk'. Nearest: chunks.",
            "mine.yaml:9: ui.staus: unknown key 'staus'. Nearest: status.",
        ],
    )


def test_every_step_that_cannot_be_played_is_reported(validate):
    status, lines = validate("""
        turns:
          - steps:
              - call
              - say: ${inptu}
              - event: {type: RUN_EROR}
              - event: {type: RUN_ERROR, message: x, cod: y}
              - result: {for: nobody}
        expect: {checkpoints: {mid: {status: running}}}
    """)
    wanted = [
        "Add `tool:`",
        "Nearest: input.",
        "Nearest: RUN_ERROR.",
        "Nearest: code.",
        "`as: nobody`",
        "`checkpoint: mid`",
    ]
    assert status == 1
    for number, (line, words) in enumerate(zip(lines, wanted, strict=True), 3):
        assert line.startswith(f"mine.yaml:{number}: ")
        assert words in line


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("turns: [{steps: [say: Hi]}]", "expects nothing"),
        ("turns: [{}]\nexpect: {ui: {}, text: {}}", "expects nothing"),
        ("turns: [{}]\nexpect: {requests: {run: {}}}", "give `min` or `max`"),
        ("turns: [{}]\nexpect: {requests: {run: {min: 2, max: 1}}}", "`min` is above `max`"),
        ("turns: [{steps: [checkpoint: a]}]\nexpect: {page_errors: 0, checkpoints: {a: {}}}", "`a` expects nothing"),
        (PLAYS, "plays nothing"),
        ("version: 2\n" + one_turn(""), "version: should be 1"),
        ("extends: tool-falure", "Nearest: tool-failure"),
        ("needs: context\n" + one_turn(""), "Add `when.context`"),
        ("user: [release: og]\n" + one_turn("gate: go"), "Choose from: go."),
        ("expect: {colour: red}", "unknown key 'colour'. Choose from: ui, text, elements,"),
        ("expect: {shows: Hi}", "expect.shows: unknown key 'shows'. It belongs under `text`."),
        ("elements: {target: p}", "It belongs under `expect`."),
        ("expect: {ui: {calls: []}}", "It belongs one level further out."),
        ("extends: zzz", "None has a name like that."),
        ("user: [press: '']", ": user.press: String should have at least 1 character"),
        ("user: [fill: {text: Hi}]", ": user.fill: the key `target` is required"),
        ("user: [double-click: 'div[']", ": user.double-click: 'div[' is not a target."),
        ("user: [click: rol=button]", "Nearest: role."),
        ("user: [click: 'role=button[name=\"Edit]']", "is not a target."),
        ("expect: {elements: {target: .card, count: 0, text: Hi}}", "Narrow the target"),
        ("expect: {calls: {path: '/api?a=1'}}", "with no host or query"),
        (one_turn("{say: a, wait: 1s}"), "a step has one action"),
        (one_turn("close, say: never"), "can never be played"),
        ("turns: [", "not valid YAML"),
        ("expect:\n\tui: {}", "not tabs"),
        ("- a list", "expected lines of `key: value`"),
    ],
)
def test_a_mistake_is_named(validate, source, words):
    status, [line] = validate(source)
    assert status == 1
    assert line.startswith("mine.yaml:")
    assert words in line


def test_cases_that_extend_each_other_are_refused(validate, tmp_path):
    (tmp_path / "other.yaml").write_text("extends: mine")
    status, [line] = validate("extends: other")
    assert status == 1
    assert "mine extends other extends mine: a loop" in line


def test_yaml_is_read_as_version_1_2(steps):
    assert steps("state: {on: no, at: 12:30}").events()[1]["snapshot"] == {"on": "no", "at": "12:30"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_from_windows_are_read(validate, encoding):
    assert validate(one_turn("say: é").replace("\n", "\r\n").encode(encoding)) == (0, ["mine.yaml: ok"])


ALIAS_BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("a: " + "[" * 65 + "]" * 65, f"nested over {limits.FILE_DEPTH} levels"),
        (ALIAS_BOMB, f"aliases expand to over {limits.ALIAS_NODES}"),
        ("a: &a [*a]", "aliases expand"),
        (one_turn("repeat: {times: 1000000000000, steps: []}"), f"over {limits.CASE_STEPS} steps"),
        (one_turn("repeat: {times: 9999, steps: [repeat: {times: 9999, steps: []}]}"), "expands to over"),
        (one_turn(f"repeat: {{times: 99999, steps: [raw: {'x' * 100_000}]}}"), "or 64 MB"),
        (one_turn("wait: 3601s"), f"{limits.DELAY_SECONDS}s at most"),
    ],
    ids=["depth", "aliases", "cycle", "repeat", "nested repeats", "bytes", "delay"],
)
def test_a_limit_refuses(validate, source, words):
    status, [line] = validate(source)
    assert status == 1
    assert words in line


def test_a_file_past_the_size_limit_is_refused(validate, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", limits.MB)
    assert validate(b"#" * (limits.MB + 1)) == (1, ["mine.yaml: larger than 1 MB. Split it."])
