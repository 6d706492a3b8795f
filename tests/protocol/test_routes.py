"""The same requests go to the fixture and to the real CopilotKit runtime in front of it, and get the same answers."""

import re

import httpx
import pytest

from agui_fixture.cli.settings import Settings
from agui_fixture.protocol import sse
from agui_fixture.server.run import running

CASE = """
plays_only: true
tool: {name: save, args: {id: 7}, responses: [{result: {saved: true}}]}
turns:
  - steps:
      - event: {type: STATE_SNAPSHOT, snapshot: {items: [1]}}
      - say: {text: Let me see., open: true, id: opening}
      - gate: go
      - event: {type: TEXT_MESSAGE_END, messageId: opening}
      - call
      - result
      - event: {type: STATE_DELTA, delta: [{op: add, path: /items/-, value: 2}]}
      - event: {type: TEXT_MESSAGE_CHUNK, messageId: closing, delta: It is saved.}
"""
DATE = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z")


class Side:
    """One runtime URL, with a trial and a thread of its own. The real runtime shares threads between its URLs."""

    def __init__(self, server, trial, url_of, transport):
        self.http, self.trial, self.single = server.http, trial, transport == "single"
        self.url = url_of(f"/trials/{trial}/agent-ui-debug-fixture/mine")
        self.http.put(f"/trials/{trial}/cases/mine", content=CASE).raise_for_status()

    def stream(self, route, **more):
        messages = [{"id": "asked", "role": "user", "content": "Save it"}]
        body = {"threadId": self.trial, "runId": "r", "messages": messages, "tools": [], "context": [], **more}
        if self.single:
            envelope = {"method": f"agent/{route}", "params": {"agentId": "default"}, "body": body}
            return self.http.stream("POST", self.url, json=envelope)
        return self.http.stream("POST", f"{self.url}/agent/default/{route}", json=body)

    def events(self, route, **more):
        with self.stream(route, **more) as reply:
            return list(sse.decode(reply.read()))

    def release(self):
        self.http.post(f"/trials/{self.trial}/gates/go").raise_for_status()

    def ask(self, method, path, body=None):
        path = path.replace("THREAD", self.trial)
        if self.single:
            envelope = {"method": "resource/request", "params": {"path": path, "httpMethod": method}, "body": body}
            reply = self.http.post(self.url, json=envelope)
        else:
            reply = self.http.request(method, self.url + path, json=body)
        if reply.status_code != 200:
            return reply.status_code
        found = httpx.Response(200, text=DATE.sub("DATE", reply.text).replace(self.trial, "THREAD")).json()
        if "threads" in found:
            found["threads"] = [thread for thread in found["threads"] if thread["id"] == "THREAD"]
        return found


@pytest.fixture
def sides(server, runtime_url, trial):
    return lambda transport="rest": [
        Side(server, f"ours-{trial}", lambda path: path, transport),
        Side(server, f"real-{trial}", lambda path: runtime_url(path, transport), transport),
    ]


def text_of(events):
    return "".join(event["delta"] for event in events if event["type"].startswith("TEXT") and "delta" in event)


@pytest.mark.parametrize("transport", ["rest", "single"])
def test_threads(sides, transport):
    edit = {"agentId": "default", "name": "Receipts"}
    requests = [
        ("GET", "/threads?agentId=default"),
        ("GET", "/threads?agentId=other"),
        ("GET", "/threads/THREAD/messages"),
        ("GET", "/threads/THREAD/state"),
        ("GET", "/threads/THREAD"),
        ("POST", "/threads"),
        ("PATCH", "/threads/THREAD", edit),
        ("POST", "/threads/THREAD/archive", edit),
        ("POST", "/threads/subscribe", {}),
        ("DELETE", "/threads/THREAD", edit),
    ]

    def answers(side):
        before = [side.ask(*request) for request in requests]
        side.release()
        side.events("run")
        after = [side.ask(*request) for request in requests]
        text = text_of(side.ask("GET", "/threads/THREAD/events")["events"])
        cleared = [side.ask("POST", "/threads/clear", {}), side.events("connect")]
        return before, after, text, cleared, [side.ask(*request) for request in requests]

    ours, real = map(answers, sides(transport))

    assert ours == real
    assert [len(ours[1][0]["threads"]), len(ours[1][2]["messages"]), ours[1][3]] == [1, 5, {"state": {"items": [1, 2]}}]


def test_connect_follows_a_running_thread(sides):
    def read_to_gate(reply):
        chunks, received = reply.iter_bytes(), b""
        while text_of(sse.decode(received)) != "Let me see.":
            received += next(chunks)
        return chunks, received

    def followed(side):
        with side.stream("run") as run:
            run_chunks, _ = read_to_gate(run)
            with side.stream("connect") as connect:
                chunks, received = read_to_gate(connect)
                side.release()
                events = list(sse.decode(received + b"".join(chunks)))
            list(run_chunks)
        return events[0]["input"]["messages"], text_of(events), events[-1]["type"]

    ours, real = map(followed, sides())

    assert ours == real
    assert ours[1:] == ("Let me see.It is saved.", "RUN_FINISHED")


def test_a_run_for_an_mcp_app_is_not_an_attempt(sides, server):
    def answer(side):
        proxied = {"serverId": "maps", "method": "resources/read", "params": {"uri": "ui://map"}}
        events = side.events("run", forwardedProps={"__proxiedMCPRequest": proxied})
        rows = server.http.get("/results", params={"trial": side.trial, "case": "mine"}).json()["results"]
        return [(event["type"], event.get("result")) for event in events], [row["findings"][0]["code"] for row in rows]

    ours, real = map(answer, sides("mcp"))

    assert (
        ours == real == ([("RUN_STARTED", None), ("RUN_FINISHED", {"error": "Unknown server: maps"})], ["not-played"])
    )


def test_info_is_the_real_one_but_for_what_must_differ(sides, server):
    ours, real = sides()
    info = real.ask("GET", "/info")
    default = ours.ask("GET", "/info")
    server.http.put(f"/trials/{ours.trial}", json={"info": info}).raise_for_status()

    assert default["threadEndpoints"] == info["threadEndpoints"]
    assert ours.ask("GET", "/info") == info


def test_a_page_may_send_patch_and_read_retry_after(sides, server, page, trial):
    # The other name of this machine is another origin, so the browser makes its own preflights.
    page.goto(f"{server.url.replace('127.0.0.1', 'localhost')}/health")
    fetch = """async ([url, method]) => {
      const reply = await fetch(url, { method, body: "{}", headers: { "content-type": "application/json" } });
      return [reply.status, reply.headers.get("retry-after")];
    }"""
    ours, real = sides()

    answers = [page.evaluate(fetch, [f"{url}/threads/a", "PATCH"]) for url in (server.url + ours.url, real.url)]
    limited = page.evaluate(fetch, [f"{server.url}/trials/{trial}/agent-ui-debug-fixture/http-429", "POST"])

    assert answers == [[422, None]] * 2
    assert limited == [429, "120"]


def test_threads_are_renamed_archived_and_deleted_where_info_says_so():
    settings = Settings.model_validate({"agents": ["travel"], "info": {"threadEndpoints": {"mutations": True}}})
    path = "/agent-ui-debug-fixture/text-reply"
    with running(settings, pace=0) as url, httpx.Client(base_url=url + path, trust_env=False) as http:
        for thread in "abc":
            http.post("/agent/travel/run", json={"threadId": thread})

        def listed(**query):
            found = http.get("/threads", params={"agentId": "travel", **query}).json()
            return sorted((thread["id"], thread["name"]) for thread in found["threads"]), found["nextCursor"]

        assert [len(listed(limit=2)[0]), len(listed(limit=2, cursor=listed(limit=2)[1])[0])] == [2, 1]
        assert http.patch("/threads/a", json={"name": "Rome"}).json()["name"] == "Rome"
        assert http.post("/threads/b/archive").json() == {"threadId": "b", "archived": True}
        assert http.delete("/threads/c").json() == {"threadId": "c", "deleted": True}

        assert listed() == ([("a", "Rome")], None)
        assert listed(includeArchived="true") == ([("a", "Rome"), ("b", None)], None)
        assert http.post("/agent/travel/connect", json={"threadId": "c"}).content == b""
        assert [http.delete("/threads/c").status_code, http.patch("/threads/a", json={"name": 1}).status_code] == [
            404,
            400,
        ]
        rows = http.get(f"{url}/results", params={"trial": "c", "case": "text-reply"}).json()["results"]
        assert [row["runId"] for row in rows] == ["c"]


def test_an_approval_is_bound_to_its_run_as_tanstack_ai_needs(server, trial):
    reply = server.http.post(f"/trials/{trial}/agent-ui-debug-fixture/parallel-interrupts", json={"runId": "r7"})

    interrupts = list(sse.decode(reply.content))[-1]["outcome"]["interrupts"]

    assert len(interrupts) == 2
    for interrupt in interrupts:
        bound = {"v": 1, "kind": "generic", "interruptId": interrupt["id"], "interruptedRunId": "r7", "generation": 0}
        assert interrupt["metadata"] == {"tanstack:interruptBinding": bound}


@pytest.mark.parametrize("transport", ["rest", "single"])
def test_the_real_chat_lists_renames_and_deletes_a_thread(server, trial, page, app_url, transport):
    url, endpoints = f"{server.url}/trials/{trial}/agent-ui-debug-fixture/buffered-burst", {"mutations": True}
    single = {"singleRoute": {"resourceOperations": True, "threadEndpoints": endpoints}}
    server.http.put(
        f"/trials/{trial}", json={"info": single if transport == "single" else {"threadEndpoints": endpoints}}
    )
    server.http.post(url, json={"threadId": "earlier"})
    page.goto(app_url("chat", runtimeUrl=url, transport=transport, threads=1))

    def click(name):
        with page.expect_response(lambda reply: "/threads/earlier" in f"{reply.url} {reply.request.post_data}"):
            page.get_by_role("navigation").get_by_role("button", name=name).click()
        return [thread["name"] for thread in server.http.get(f"{url}/threads").json()["threads"]]

    assert [click("Rename"), click("Delete")] == [["Kept"], []]
