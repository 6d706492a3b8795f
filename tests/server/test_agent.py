"""The agent endpoint and CopilotKit's routes, over a real socket."""

import pytest

from tests.reporting import Frontend, frames

BASE = "/agent-ui-debug-fixture"
USER = {"id": "u1", "role": "user", "content": "hello"}
HANGING = "turns: [{steps: [{say: {text: Hm, open: true}}, hang]}]\nexpect: {requests: {stop: 1}}"


def kinds(events):
    return [event["metadata"]["fixture"]["kind"] for event in events if "metadata" in event]


def verdicts(http, trial):
    rows = http.get("/results", params={"trial": trial}).json()["results"]
    return {row["caseId"]: row["verdict"] for row in rows if row["verdict"] != "not-run"}


def test_the_same_requests_give_the_same_bytes_at_any_pace(server, start, trial):
    path, body = f"/trials/{trial}{BASE}/retry-after-failure", {"threadId": 'a"%s', "runId": "r"}
    paced, instant = ([http.post(path, json=body) for _ in range(2)] for http in (server.http, start()))

    assert [reply.content for reply in paced] == [reply.content for reply in instant]
    assert b"\r" not in paced[1].content
    assert "content-length" in instant[0].headers
    assert frames(paced[1].text)[-1] == {"type": "RUN_FINISHED", **body}
    ids = [event["toolCallId"] for reply in paced for event in frames(reply.text) if event["type"] == "TOOL_CALL_START"]
    assert len(set(ids)) == 2


def test_the_trial_comes_from_the_path_then_the_header_then_the_thread(start):
    http, path = start(), f"{BASE}/tool-failure"
    header, body = {"X-Fixture-Trial": "header"}, {"threadId": "thread"}
    replies = [
        http.post(f"/trials/a%2F%0Ab{path}/", headers=header, json=body),
        http.post(path, headers=header, json=body),
        http.post(path, json=body),
        http.post(path),
    ]
    trials = [frames(reply.text)[0]["metadata"]["fixture"]["runId"] for reply in replies]
    assert trials == ["a/\nb", "header", "thread", "default"]


def test_only_a_run_is_an_attempt(server, trial):
    app, http = Frontend(server.http, trial), server.http
    suggestion = {"forwardedProps": {"toolChoice": {"function": {"name": "copilotkitSuggest"}}}}
    statuses = [
        reply.status_code
        for reply in (
            http.get(app.path),
            http.get(f"{app.path}/info"),
            http.get(f"{app.path}/threads"),
            http.post(app.path, json={"method": "info"}),
            http.post(f"{app.path}/agent/default/connect", json={"threadId": "x"}),
            http.post(f"{app.path}/agent/default/suggest", json={}),
            http.post(f"{app.path}/agent/default/run", json=suggestion),
            http.post(f"{app.path}/agent/nobody/run", json={}),
            http.get(f"{app.path}/agent/default/run"),
            http.post(app.path, json={"messages": 7}),
        )
    ]
    assert statuses == [200] * 7 + [404, 405, 400]
    assert verdicts(http, trial) == {}
    assert app.run()[0]["metadata"]["fixture"]["attempt"] == 1


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (b"{", "body"),
        (b"[]", "body"),
        (b'{"threadId": 7}', "threadId"),
        (b'{"messages": [7]}', "messages.0"),
        (b'{"method": "nope"}', "method"),
        (b'{"state": ' + b"[" * 500 + b"]" * 500 + b"}", "recursion"),
    ],
)
def test_a_bad_body_names_its_field(server, trial, body, named):
    reply = server.http.post(Frontend(server.http, trial).path, content=body)
    assert reply.status_code == 400
    assert named in reply.json()["message"]


def test_a_number_that_json_cannot_echo_is_refused_and_is_no_attempt(server, trial):
    app = Frontend(server.http, trial, "own")
    echo = {"plays_only": True, "turns": [{"steps": [{"state": "${request.state}"}]}]}
    server.http.put(f"{app.trial_path}/cases/own", json=echo)
    assert server.http.post(app.path, content='{"state": 1e999}').status_code == 400
    assert app.run()[0]["metadata"]["fixture"]["attempt"] == 1


def test_a_case_in_json_may_escape_an_emoji(server, trial):
    app = Frontend(server.http, trial, "own")
    case = rb'{"plays_only": true, "turns": [{"steps": [{"state": "\ud83d\ude80 \\ud83d"}]}]}'
    server.http.put(f"{app.trial_path}/cases/own", content=case).raise_for_status()
    assert app.run()[1]["snapshot"] == "🚀 \\ud83d"


def test_an_unknown_case_names_the_nearest(server):
    reply = server.http.post(f"{BASE}/tool-failur")
    assert reply.status_code == 404
    assert "Nearest: tool-failure" in reply.json()["message"]


def test_agent_names_are_settable(start):
    http = start(agents=["helper"])
    assert list(http.get(f"{BASE}/tool-failure/info").json()["agents"]) == ["helper"]
    assert http.post(f"{BASE}/tool-failure/agent/helper/run").status_code == 200


def test_a_retry_after_the_servers_own_result_is_a_new_attempt_and_a_follow_up_is_not(server, trial):
    app = Frontend(server.http, trial, "own")
    case = "turns: [{steps: [{call: a}, {result: x}, {call: b}]}]\nexpect: {requests: {run: 3}}"
    server.http.put(f"{app.trial_path}/cases/own", content=case)
    answered, open_call = (event["toolCallId"] for event in app.run() if event["type"] == "TOOL_CALL_START")

    def attempt_after(call):
        result = {"id": "m", "role": "tool", "toolCallId": call, "content": "x"}
        return app.run(messages=[USER, result])[0]["metadata"]["fixture"]["attempt"]

    assert (attempt_after(open_call), attempt_after(answered)) == (1, 2)


def test_connect_replays_the_thread_without_trace_events(server, trial):
    app = Frontend(server.http, trial)
    live = app.run(threadId="a", messages=[USER])

    def connect(thread):
        return frames(server.http.post(app.path, json={"method": "agent/connect", "body": {"threadId": thread}}).text)

    assert [event["type"] for event in connect("a")] == [event["type"] for event in live]
    assert connect("a")[0]["input"]["messages"] == [USER]
    assert kinds(connect("a")) == connect("b") == []


def test_stop_ends_the_stream_from_the_server(server, trial):
    app, http = Frontend(server.http, trial, "own"), server.http
    http.put(f"{app.trial_path}/cases/own", content=HANGING)
    stop = f"{app.path}/agent/default/stop/thread"
    with http.stream("POST", app.path, json={"threadId": "thread", "runId": "r"}) as stream:
        assert http.post(stop, json={"runId": "other"}).json()["stopped"] is False
        assert http.post(stop, json={"runId": "r"}).json()["stopped"] is True
        events = frames(stream.read().decode())
    assert [event["type"] for event in events[-2:]] == ["TEXT_MESSAGE_END", "RUN_FINISHED"]


def test_auto_takes_the_case_from_the_header_or_the_message_or_lists_them(server, trial):
    app, http = Frontend(server.http, trial, "auto"), server.http
    listing = app.run(messages=[USER])
    assert "tool-failure" in listing[2]["delta"]
    assert verdicts(http, trial) == {}

    named = [{**USER, "content": "Play Retry-After-Failure, please."}]
    assert kinds(app.run(messages=named))[-1] == "tool_failed"
    assert "tool_completed" in kinds(app.run(messages=[*named, {**USER, "id": "u2"}]))
    by_header = http.post(app.path, headers={"X-Fixture-Case": "approval-required"})
    assert kinds(frames(by_header.text))[-1] == "approval_required"


@pytest.mark.parametrize(
    ("headers", "refusal"),
    [
        ({"Origin": "http://localhost:3000"}, None),
        ({"Origin": "http://[::1]:3000"}, None),
        ({"Origin": "http://frontend:3000", "Host": "fixture:8420"}, None),
        ({"Origin": "http://192.0.2.1:8420", "Host": "192.0.2.1:8420"}, None),
        ({"Host": "host.docker.internal:8420"}, None),
        ({"Origin": "https://allowed.example", "Host": "allowed.example"}, None),
        ({"Origin": "https://other.example"}, "--allow-origin"),
        ({"Origin": "http://localhost.other.example"}, "--allow-origin"),
        ({"Origin": "http://192.0.2.1"}, "--allow-origin"),
        ({"Origin": "null"}, "--allow-origin"),
        ({"Host": "other.example"}, "--allow-host"),
    ],
)
def test_origins_and_hosts(start, headers, refusal):
    http = start(allow_origins=["https://allowed.example"], allow_hosts=["allowed.example"])
    for method, path in (("POST", f"{BASE}/tool-failure"), ("GET", "/results"), ("OPTIONS", "/observations")):
        reply = http.request(method, path, headers=headers)
        assert reply.status_code == (403 if refusal else 200)
        assert reply.headers.get("access-control-allow-origin") == (None if refusal else headers.get("Origin"))
        assert not refusal or refusal in reply.json()["message"]
    assert bool(verdicts(http, "default")) == (not refusal)


def test_ids_in_snake_case_are_read_as_the_python_sdk_reads_them(server):
    reply = server.http.post("/agent-ui-debug-fixture/text-reply", json={"thread_id": "snake", "run_id": "case"})

    assert '"threadId":"snake","runId":"case"' in reply.text


def test_a_resume_in_snake_case_is_an_answer(server):
    url, ids = "/agent-ui-debug-fixture/approval-granted", {"thread_id": "snake-resume", "run_id": "case"}
    server.http.post(url, json=ids)

    reply = server.http.post(url, json={**ids, "forwarded_props": {"command": {"resume": {"approved": True}}}})

    assert "TOOL_CALL_RESULT" in reply.text
