"""`record --browser` and `explore --say`. The real agent is a fixture server behind CopilotKit's runtime."""

import json
import shlex
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

from agui_fixture.cases.yamlfile import Document
from agui_fixture.cli.main import main
from agui_fixture.client import Client
from tests.check import support
from tests.frontends.support import LOOPBACK_ONLY, QuietHandler

PROMPTS = ["Find my taxi receipts", "Put the airport lunch on my list", "Send the report off"]
SEARCH = [
    {"call": {"name": "search_receipts", "args": {"query": "taxi"}, "id": "search"}},
    {"result": {"content": json.dumps({"receipts": [{"merchant": "Yellow Cab", "amount": 31}]})}},
    {"patch": [{"op": "add", "path": "/expenses/-", "value": {"merchant": "Yellow Cab", "amount": 31}}]},
]
CALL = {"id": "search", "type": "function", "function": {"name": "search_receipts", "arguments": '{"query":"taxi"}'}}
SNAPSHOT = {"messages": {"add": [{"id": "searching", "role": "assistant", "toolCalls": [CALL]}]}}
ADD = {"call": {"name": "add_expense", "args": {"merchant": "Sky Diner", "amount": 14}}}
CONVERSATION = [
    [*SEARCH, SNAPSHOT, {"say": "I found **one** receipt."}],
    [ADD],
    [{"say": "You said: Put the airport lunch on my list"}],
    [{"call": {"name": "submit_report", "args": {"title": "March", "total": 76.5}}}],
    [{"say": "It has gone to finance."}],
]


@pytest.fixture
def agent(server, trial):
    """Makes the real agent play these turns, and gives its path."""
    played = Client(server.url).trial(trial)

    def play(*turns):
        turns = [turn if isinstance(turn, dict) else {"steps": turn} for turn in turns]
        played.put_case("real", {"turns": turns, "plays_only": True})
        return played.url("real").removeprefix(server.url)

    play.runs = lambda: [each["kind"] for each in played.results("real")["results"][0]["emitted"]].count(
        "request_received"
    )
    return play


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def record(tmp_path, browser):
    """Starts the command, and hands over its page as the user has it."""

    @contextmanager
    def recording(url, *options, **settings):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        arguments = [LOOPBACK_ONLY, "--headless=new", f"--remote-debugging-port={port}"]
        (tmp_path / "agui-fixture.yaml").write_text(json.dumps({"check": {"browser_args": arguments}, **settings}))
        path = tmp_path / "cases/march.yaml"
        command = [sys.executable, "-m", "agui_fixture", "record", "--browser", url, "-o", path, *options]
        with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
            try:
                assert "is recording" in process.stdout.readline()
                remote = browser.browser_type.connect_over_cdp(f"http://127.0.0.1:{port}")
                [page] = [page for context in remote.contexts for page in context.pages if page.url.startswith("http")]
                page.set_default_timeout(60_000)
                yield SimpleNamespace(
                    page=page,
                    process=process,
                    path=path,
                    has=lambda text: until(lambda: path.exists() and text in path.read_text()),
                )
                assert process.wait(60) == 0
            finally:
                process.terminate()

    return recording


def send(page, text):
    """CopilotKit takes no message until it has heard from its runtime."""
    box = page.get_by_placeholder("Ask about your expenses")
    page.wait_for_function("performance.getEntriesByType('resource').some(({name}) => name.endsWith('/connect'))")
    box.fill(text)
    box.press("Enter")


def test_an_untouched_recording_passes_on_the_sound_app_and_fails_on_its_bugs(
    record, agent, runtime_url, backend, tmp_path
):
    with record(
        backend.url("expenses", runtimeUrl=runtime_url(agent(*CONVERSATION)), transport="rest", decoy=1)
    ) as user:
        page = user.page
        send(page, PROMPTS[0])
        user.has('text="Search complete"')
        send(page, PROMPTS[1])
        user.has('text="Added to your expenses"')
        page.get_by_text("You said").wait_for()
        send(page, PROMPTS[2])
        page.get_by_role("button", name="Edit").click()
        page.get_by_label("Title").fill("")
        page.get_by_label("Title").press_sequentially("April")
        page.get_by_role("button", name="Approve").click()
        page.get_by_placeholder("Ask about your expenses").fill("A thought that was never sent")
        user.has('text="It has gone to finance."')
        page.close()

    text, case = user.path.read_text(), Document.read(user.path).data
    assert case["user"] == [
        *["send"] * 3,
        {"click": 'role=button[name="Edit"]'},
        {"fill": {"target": 'role=textbox[name="Title"]', "text": "April"}},
        "approve",
    ]
    counts = {each["target"]: each["count"] for each in case["expect"]["elements"]}
    assert counts['text="Receipts for taxi"'] == counts['text="Yellow Cab"'] == counts['text="April, $76.50"'] == 1
    assert not [
        word for word in [*PROMPTS, "never sent", "Corner Cafe", "Conversation saved", "localhost"] if word in text
    ]
    writes = [post.path for post in backend.posts if post.path != "/api/analytics"]
    assert writes == ["/api/expenses", "/api/reports"]

    def check(bug):
        url = backend.url("expenses", decoy=1, **({"bug": bug} if bug else {}))
        return support.check(tmp_path / (bug or "sound"), url, "--cases", user.path.parent, "--case", "march", jobs=1)

    sound, doubled, stale = map(check, [None, "doubled-card", "ignores-delta"])
    assert sound.verdicts == {"march": "pass"}, sound.problems
    assert doubled.findings == {"march": ("wrong-element", "MESSAGES_SNAPSHOT")}
    assert stale.verdicts == {"march": "fail"}
    assert any('`text="Yellow Cab"`' in finding["message"] for _, finding in stale.problems)


def test_stop_is_replayed_and_ctrl_c_ends_the_recording(record, agent, runtime_url, backend, tmp_path):
    slow = [{"say": {"text": "Let me think", "open": True}}, "hang"]
    with record(backend.url("expenses", runtimeUrl=runtime_url(agent(slow)), transport="rest")) as user:
        user.page.get_by_label("Note").fill("Call Ada")
        send(user.page, PROMPTS[0])
        user.page.get_by_text("Let me think").wait_for()
        user.page.get_by_test_id("copilot-send-button").click()
        user.has("You stopped the answer.")
        user.process.send_signal(signal.SIGINT)

    case = Document.read(user.path).data
    assert case["user"] == [{"fill": {"target": 'role=textbox[name="Note"]', "text": "Call Ada"}}, "send", "stop"]
    outcome = support.check(tmp_path, backend.url("expenses"), "--cases", user.path.parent, "--case", "march", jobs=1)
    assert outcome.verdicts == {"march": "pass"}, outcome.problems


def test_a_masked_recording_that_ends_during_a_run_keeps_every_step(record, agent, runtime_url, backend):
    real = agent(CONVERSATION[3], [{"say": "Very well."}], [{"say": {"text": "Let me think", "open": True}}, "hang"])
    with record(backend.url("expenses", runtimeUrl=runtime_url(real), transport="rest"), "--mask") as user:
        page = user.page
        send(page, PROMPTS[2])
        page.get_by_role("button", name="Reject").click()
        page.get_by_text("Very well.").wait_for()
        user.has("rejected")
        page.reload()
        page.get_by_label("Note").press_sequentially("Call\nAda")
        page.keyboard.press("Escape")
        page.evaluate("performance.clearResourceTimings()")
        page.get_by_role("button", name="New chat").click()
        send(page, PROMPTS[0])
        page.get_by_text("Let me think").wait_for()
        page.close()

    case, note = Document.read(user.path).data, 'role=textbox[name="Note"]'
    typing = [{"fill": {"target": note, "text": "xxxx\nxxx"}}, {"press": {"key": "Escape", "target": note}}]
    assert case["user"] == ["send", "reject", "reload", *typing, "new-thread", "send"]
    assert case["turns"][2]["abortable"]
    assert "elements" not in case["expect"]
    assert "before the page had settled" in user.path.read_text()


PAGE = """<!doctype html>
<main hidden>
  <label>Vault <input type="password"></label>
  <button onclick="document.querySelector('input').type = 'text'">Show</button>
  <button style="text-transform: uppercase">Pin</button><button>Pin</button>
  <label><input type="checkbox"> Urgent</label>
  <select aria-label="Team"><option>A</option><option>B</option></select>
  <textarea id="box"></textarea><div id="log"></div>
</main>
<form onsubmit="this.remove(); document.querySelector('main').hidden = false; return false">
  <input aria-label="Who"><input type="password" aria-label="Login"><button>Sign in</button>
</form>
<script>
  const show = (text) => log.append(Object.assign(document.createElement("p"), { textContent: text }));
  box.onkeydown = ({ key }) => {
    if (key !== "Enter") return;
    const request = new XMLHttpRequest();
    request.open("POST", new URLSearchParams(location.search).get("agent"));
    request.onload = () => {
      const events = request.responseText.trim().split("\\n\\n").map((frame) => JSON.parse(frame.slice(5)));
      Object.values(events.find((event) => event.snapshot).snapshot).forEach(show);
      [new Date().toLocaleTimeString(), crypto.randomUUID(), "Took 3 s", `${box.value.slice(0, 12)}...`].forEach(show);
      show(`Vault: ${document.querySelector("input").value}`);
    };
    const messages = [{ id: "m", role: "user", content: box.value }];
    request.send(JSON.stringify({ threadId: "t", runId: "r", messages }));
  };
</script>"""


def test_passwords_clocks_ids_and_scrubbed_values_stay_out(record, agent, server, tmp_path):
    (tmp_path / "index.html").write_text(PAGE)
    state = {"password": "tulip", "gate": 'Gate "B" at 10:30'}
    with (
        support.serving(partial(QuietHandler, directory=tmp_path)) as url,
        record(f"{url}/?agent={server.url}{agent([{'state': state}])}", ui={"input": "#box"}) as user,
    ):
        page = user.page
        page.get_by_label("Who").fill("ada")
        page.get_by_label("Login").fill("hunter2")
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("button", name="Show").click()
        page.get_by_label("Vault").fill("sesame")
        page.get_by_role("button", name="Pin").first.dblclick()
        page.get_by_text("Urgent").click()
        page.get_by_label("Team").select_option("B")
        page.locator("#box").fill(PROMPTS[0])
        page.keyboard.press("Enter")
        user.has("elements:")
        [expected] = Document.read(user.path).data["expect"]["elements"]
        assert page.locator(expected["target"]).all_inner_texts() == [state["gate"]]
        page.close()

    text = user.path.read_text()
    assert Document.read(user.path).data["user"] == [
        {"click": 'role=button[name="Show"]'},
        {"double-click": 'role=button[name="Pin"] >> visible=true >> nth=0'},
        {"click": 'role=checkbox[name="Urgent"]'},
        "send",
    ]
    assert not [word for word in ("ada", "hunter2", "sesame", "tulip", "Find my") if word in text]
    assert "a password was typed" in text
    assert 'no step can choose in `role=combobox[name="Team"]`' in text
    assert main(["validate", str(user.path)]) == 0


def say(folder, url, *arguments, **check):
    return support.check(folder, url, "--say", PROMPTS[1], *arguments, command="explore", jobs=1, **check)


def test_say_forks_one_real_turn_and_neither_writes_nor_presses(agent, runtime_url, backend, tmp_path):
    real = runtime_url(agent([ADD], CONVERSATION[3], CONVERSATION[4]), "single")
    url = backend.url("expenses", runtimeUrl=real, bug="no-error")
    outcome = say(tmp_path, url, "--fork", "said.t1-error-at-start")
    assert outcome.findings == {"said.t1-error-at-start": ("silent", "RUN_ERROR")}
    assert (agent.runs(), backend.posts) == (2, [])
    rerun = shlex.split(outcome.rows["said.t1-error-at-start"]["rerun"])
    saved = Path(rerun[3])
    assert "--say" not in rerun
    assert Document.read(saved).data["user"] == ["send"]
    assert PROMPTS[1] not in saved.read_text()


def test_say_lets_a_listed_write_through_and_names_a_later_runs_error(agent, runtime_url, backend, tmp_path):
    url = backend.url("expenses", runtimeUrl=runtime_url(agent([ADD], [{"error": "No quota"}])))
    outcome = say(tmp_path, url, allow_writes="/api/expenses")
    assert (outcome.code, [post.path for post in backend.posts]) == (2, ["/api/expenses"])
    assert 'ended on RUN_ERROR, "No quota"' in outcome.stderr


@pytest.mark.parametrize(
    ("turn", "cause"),
    [
        ({"http": {"status": 500, "body": "Oops"}}, "answered 500"),
        (["hang"], "sent nothing for 8 s"),
    ],
)
def test_say_names_how_the_real_agent_failed(agent, server, app_url, tmp_path, turn, cause):
    outcome = say(
        tmp_path, app_url("vue", agentUrl=server.url + agent(turn)), timeout="8s" if turn == ["hang"] else "60s"
    )
    assert (outcome.code, outcome.stdout) == (2, "")
    assert cause in outcome.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["explore", "URL", "--say", " "], "needs the text"),
        (["explore", "URL", "a.yaml", "--say", "Hi"], "not both"),
        (["explore", "URL", "--say", "Hi", "--shard", "1/2"], "Each shard"),
        (["record", "--browser", "chromium", "-o", "a.yaml"], "is not an app's URL"),
    ],
)
def test_misuse_is_refused_before_a_browser_starts(arguments, cause, server, capsys):
    assert main([server.url if word == "URL" else word for word in arguments]) == 2
    assert cause in capsys.readouterr().err
