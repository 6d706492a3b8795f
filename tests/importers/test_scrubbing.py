"""Each form of private data is removed, and nothing else changes."""

import json
from base64 import b64encode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agui_fixture.importers.casefile import case_of
from agui_fixture.importers.sources import read_text
from tests.importers.captures import ASK, CALL, ERROR, FINISH, RESULT, START, entry, har, run_input, say, sse

SECRET = "Zq7hunter"


def state(snapshot):
    return {"type": "STATE_SNAPSHOT", "snapshot": snapshot}


def patch(path, value, op="replace"):
    return {"type": "STATE_DELTA", "delta": [{"op": op, "path": path, "value": value}]}


def call(text):
    return [CALL[0], CALL[1] | {"delta": text[:9]}, CALL[1] | {"delta": text[9:]}, CALL[2]]


def scrubbed(events, body=None, mask=False, **more):
    [capture] = read_text(har(entry([START, *events], body, **more)))
    steps = case_of(capture, mask=mask).document("case").data["turns"][0]["steps"]
    return [step.get("event") or step["unchecked"] for step in steps[1:]]


def shape(value):
    if isinstance(value, str) and value[:1] in ("{", "[") and value != "[removed]":
        return "json", shape(json.loads(value))
    if isinstance(value, dict):
        return {key: shape(item) for key, item in value.items()}
    return [shape(item) for item in value] if isinstance(value, list) else type(value)


def test_ordinary_data_is_not_changed():
    data = {
        "grid": {"headers": ["Quarter_2025_total", "Cost"], "rows": [["Rye", 4]]},
        "token": {"symbol": "SOL", "name": "Solana", "price": 140.5},
        "from": {"token": "USDC"},
        "usage": {"maxToken": 200000, "tokens": ["Hello", " world"], "secrets": 3},
        "cookies": 6,
        "compass": "north-east",
        "feed": [{"type": "system", "content": "Ada left"}],
        "staff": [{"role": "developer", "content": "Keeps the build green"}],
        "roles": ["user", "admin"],
        "form": {"password": {"type": "string", "title": "Password", "minLength": 8}, "password_required": True},
        "stage": "in_review",
        "calendarId": 1767225600000,
        "widget": {"component": "Checkbox", "of": "TextField"},
    }
    text = "Your calendar is in_review. Basic understanding of a password: choose a long one. max_token=100000"
    events = [
        state(data),
        patch("/token/price", 141),
        patch("/feed/0/content", "Ada is back"),
        *call(json.dumps(data)),
        RESULT | {"content": json.dumps({"body": json.dumps(data)})},
        *say(text),
    ]
    context = [{"description": "d", "value": value} for value in ('"calendar"', '["Checkbox", "TextField"]')]
    body = run_input(context=context, forwardedProps={"filter": "in_review"})
    assert scrubbed(events, body, url="http://localhost/agent?at=1767225600000&view=calendar") == events


@pytest.mark.parametrize(
    "private",
    [
        {"role": "user", "parts": [{"type": "text", "text": SECRET}]},
        {"role": "user", "content": [{"type": "image", "source": {"type": "url", "value": SECRET}}]},
        {"lc": 1, "id": ["langchain", "schema", "messages", "HumanMessage"], "kwargs": {"content": SECRET}},
        {"type": "human", "data": {"content": SECRET}},
        {"author": "USER", "content": {"parts": [{"text": SECRET}]}},
        {"part_kind": "user-prompt", "content": SECRET},
        {"messages": [["user", SECRET], {"type": "system", "content": SECRET}]},
        {"password_hash": SECRET},
        {"dbPassword2": SECRET, "pin": {"passcode": 123456}},
        {"x-api-key": [SECRET]},
        {"token": {"access": SECRET}},
        {"headers": {"x-tenant": SECRET}},
        {"headers": [{"name": "Authorization", "value": SECRET}]},
        {"copilotkit": {"context": [{"description": "d", "value": json.dumps({"mail": SECRET})}]}},
    ],
    ids=json.dumps,
)
def test_private_values_go_and_their_shape_stays(private):
    for events in ([state({"a": private})], [patch("/a", private)], [RESULT | {"content": json.dumps([private])}]):
        clean = scrubbed(events)
        assert SECRET not in json.dumps(clean)
        assert "123456" not in json.dumps(clean)
        assert shape(clean) == shape(events)


@pytest.mark.parametrize(
    ("form", "secret"),
    [
        ("{'api_key': '%s', 'n': 1}", SECRET),
        ('export PASSWORD="%s" && run', "two words"),
        ("PGPASSWORD=%s psql", "hunter"),
        ("db:\n  password: %s\n  port: 1", "hunter"),
        ("**Password:** %s (keep it)", SECRET),
        ("const options = { clientSecret: `%s` }", SECRET),
        ("curl -H 'Authorization: Basic %s'", b64encode(b"ada:hunter").decode()),
        ("sent Basic %s to it", b64encode(b"ada:hunter").decode()),
        ("Cookie: %s", "theme=dark; id=Zq7"),
        ("[HumanMessage(content='%s', id='1')]", "it\\'s me"),
        ('{"a": 1}{"password": "%s"}', SECRET),
        ('{"city": "Bern", "password": "%s', SECRET),
        ('{"password": "%s", "password": ""}', SECRET),
        ("Use %s here", "AKIA" + "Q7" * 8),
        ("Use %s here", "ghp_" + "q7" * 18),
        ("Use %s here", "sk-ant-api03-" + "Q7" * 20),
        ("Use %s here", "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl"),
        ("-----BEGIN PRIVATE KEY-----%s-----END", "\nMIIEvQIBADANBgkqhkiG9w0B\nAQEFAASC\n"),
    ],
)
def test_a_secret_in_a_text_goes_and_the_rest_stays(form, secret):
    text = form % secret
    clean = scrubbed(say(text[:12], text[12:]))
    assert clean[1]["delta"] + clean[2]["delta"] == form % ("*" * len(secret))


def test_a_patch_into_a_users_message_is_private_and_one_into_the_agents_is_not():
    events = [
        state({"turns": [{"role": "assistant", "content": ""}]}),
        patch("/turns/0", {"role": "user", "content": ""}, "add"),
        patch("/turns/0/content", "mine"),
        patch("/turns/1/content", "the agent's"),
        patch("/messages/3/parts/0/text", "unknown"),
    ]
    assert [event["delta"][0]["value"] for event in scrubbed(events)[2:]] == ["[removed]", "the agent's", "[removed]"]


def test_echoes_go_wherever_the_original_stood():
    context = [{"description": "d", "value": json.dumps({"user": {"name": "Zoë Okafor", "login": "zokafor_x"}})}]
    events = [*say(f"Hi Zoë Okafor (zokafor_x), it is {SECRET}."), *call(json.dumps({"password": SECRET}))]
    clean = scrubbed(events, run_input(context=context))
    assert clean[1]["delta"] == "Hi ********** (*********), it is *********."


def test_mask_covers_reasons_and_codes_but_for_those_that_clients_act_on():
    interrupts = [{"id": "i", "reason": "Ada is overdrawn"}, {"id": "j", "reason": "tool_call"}]
    ask = ASK | {"outcome": {"type": "interrupt", "interrupts": interrupts}}
    ask, *errors = scrubbed([ask, ERROR | {"code": "ADA_1"}, ERROR | {"code": "STOPPED"}], mask=True)
    assert [interrupt["reason"] for interrupt in ask["outcome"]["interrupts"]] == ["xxx xx xxxxxxxxx", "tool_call"]
    assert [error["code"] for error in errors] == ["xxxxx", "STOPPED"]


def test_the_command_says_what_was_masked_and_where(imported):
    snapshot = {"user": {"apiKey": SECRET}, "log": [{"role": "user", "content": "mine"}]}
    case = imported(sse([START, state(snapshot), *say(f"It is {SECRET}"), FINISH]))
    assert "Masked secrets: turn 1 event 1 snapshot.user.apiKey." in case.out
    assert "Masked prompts: turn 1 event 1 snapshot.log.0.content." in case.out
    assert "Masked echoes: turn 1 event 3 delta." in case.out
    assert SECRET not in case.out


words = st.sampled_from(["password", "token", "user", "content", "headers", "value", "name", "12345678", "é😀"])
texts = st.lists(words | st.sampled_from(['"', "\\", "\n", "=", ": ", SECRET]), max_size=4).map("".join)
values = st.recursive(
    st.none() | st.booleans() | st.sampled_from([12345678, -7]) | texts,
    lambda inner: st.lists(inner) | st.dictionaries(words, inner) | st.lists(inner).map(json.dumps),
    max_leaves=8,
)


@settings(max_examples=150)
@given(value=st.dictionaries(words, values), mask=st.booleans())
def test_keys_types_and_lengths_always_survive(value, mask):
    body = run_input("password", forwardedProps={"user": ["12345678", SECRET, '": "pass']})
    text = json.dumps({"arguments": value})
    first, second = (event["delta"] for event in scrubbed(call(text), body, mask)[1:3])
    assert (len(first), len(first + second)) == (9, len(text))
    assert shape(first + second) == shape(text)
