"""Transport faults, byte for byte."""

import pytest

FRAME = 'data: "é🙂"\n\n'.encode()


@pytest.fixture
def bare(load):
    return lambda steps, wire="{}": load(f"turns: [{{bare: true, wire: {wire}, steps: [{steps}]}}]")


@pytest.mark.parametrize(
    ("split", "writes"),
    [
        ("6", [b"data: ", b'"\xc3\xa9\xf0\x9f\x99', b'\x82"\n\n']),
        ("[15, 2]", [b"da", FRAME[2:15], b"\n"]),
        ("characters", [b'data: "\xc3', b"\xa9\xf0", b'\x9f\x99\x82"\n\n']),
    ],
)
def test_bytes_are_split_anywhere(bare, split, writes):
    assert bare("unchecked: é🙂", f"{{split: {split}}}").writes() == (writes, True)


def test_crlf_and_comments(bare):
    assert bare("comment: ping, unchecked: 1", "{newline: crlf}").post().content == b": ping\r\n\r\ndata: 1\r\n\r\n"


def test_close_ends_the_response_with_no_terminal_event(steps):
    assert steps("state: 1, close").types() == ["RUN_STARTED", "STATE_SNAPSHOT"]


def test_drop_breaks_the_connection(bare):
    assert bare("unchecked: 1, drop").writes() == ([b"data: 1\n\n"], False)


@pytest.mark.parametrize("key", ["drop", "cut"])
def test_drop_with_an_event_breaks_it_inside_a_frame_and_so_does_the_released_cut(bare, key):
    assert bare(key + ": {type: RUN_FINISHED}").writes() == ([b'data: {"type":"RU'], False)


def test_the_preview_has_no_transport_faults(bare):
    case = bare("unchecked: 1, drop: {type: RAW}", "{newline: crlf, split: 2}")
    assert case.http.get(case.path).content == b"data: 1\n\n"


@pytest.mark.parametrize(
    ("http", "status", "type", "body"),
    [
        ("status: 429, body: {a: 1}", 429, "application/json", b'{"a":1}'),
        ("status: 502, body: <h1>Bad</h1>", 502, "text/html", b"<h1>Bad</h1>"),
        ("body: odd, headers: {Content-Type: x/y}", 200, "x/y", b"odd"),
    ],
)
def test_any_status_and_body(load, http, status, type, body):
    reply = load(f"turns: [{{http: {{{http}}}}}]").post()
    assert (reply.status_code, reply.headers["content-type"], reply.content) == (status, type, body)
