"""With CopilotKit's own client on a real socket, the catalogue gives the verdicts that tests/catalogue holds on SSE."""

from agui_fixture.cases.transports import misfit
from tests.catalogue.test_reference import CATALOGUE, DRIVEN, OF_THE_CHANNEL, PLANTED, summary, take

ON_BOTH = [
    id for id in CATALOGUE.ids if id not in {*OF_THE_CHANNEL, *DRIVEN} and not misfit(CATALOGUE.get(id).case, True)
]
# These bugs are in the reference chat's SSE reader, which the channel does not use.
OF_THE_READER = {
    *("one-frame-per-read", "short-timeout", "refuses-unknown-types", "refuses-null"),
    *("drops-chunks", "drops-known-ids", "drops-state-deltas", "stops-at-run-error"),
}
# On the channel a break, a refused event and RUN_ERROR all arrive as RUN_ERROR, and the client throws as well. So
# these cases' own bugs cannot show there, and each is held to the bug that can.
DEAF, BUSY = "ignores-run-error+swallows-exceptions", "busy-after-run-error"
IN_PLACE = {
    **dict.fromkeys(
        ["closed-mid-text", "cut-mid-text", "silent-gap-then-cut", "run-error", "run-error-mid-text"], DEAF
    ),
    "run-error-after-state": "error-needs-message+swallows-exceptions",
    "run-error-first": "error-needs-start+swallows-exceptions",
    **dict.fromkeys(["cut-mid-arguments", "missing-required-field", "tool-call-left-open"], BUSY),
    **dict.fromkeys(["arguments-after-end", "reasoning-never-closed"], BUSY),
    # The client that CopilotKit pins never shows the result that this case's own bug adds in mid-run.
    "tool-before-approval": "answers-itself",
    # The client has left by the time of the first one's fault, and it does not verify the second one's replay.
    "events-after-finish": "stays-busy",
    "reconnect-skips": None,
}


def test_only_faults_of_sse_itself_are_left_out():
    assert sorted({*CATALOGUE.ids} - {*ON_BOTH, *OF_THE_CHANNEL, *DRIVEN}) == [
        "cut-mid-frame",
        "late-event-after-finish",
        "silent-gap-with-keepalive",
        "sse-comments",
        "sse-crlf",
        "sse-split-frames",
        "utf8-split",
    ]


def test_the_correct_frontend_passes_and_each_planted_bug_fails_in_the_same_layer(node):
    wanted = {(case, ""): "pass" for case in ON_BOTH}
    for case in ON_BOTH:
        for bugs, layer in PLANTED[case].items():
            if (planted := IN_PLACE.get(case, bugs)) and OF_THE_READER.isdisjoint(planted.split("+")):
                wanted[case, planted] = layer

    rows = take(node, list(wanted), transport="intelligence")

    found = {pair: row["diagnosis"]["layer"] if row["diagnosis"] else row["verdict"] for pair, row in rows.items()}
    assert {pair: summary(rows[pair]) for pair in wanted if found[pair] != wanted[pair]} == {}
