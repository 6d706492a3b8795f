"""observer.js in Chromium, reporting to a server that only records what it is sent."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files

import pytest

SCRIPT = files("agui_fixture") / "static/observer.js"
PAGE = b"""<!doctype html><link rel="icon" href="data:,"><script src="/observer.js"></script><script>
const mark = (kind, attempt = 1, more = {}) =>
  ({ runId: "t", caseId: "c", attempt, correlationId: "op", kind, ...more });
const carrying = (...args) => ({ type: "CUSTOM", metadata: { fixture: mark(...args) } });
const failAttempt = (attempt) =>
  ["request_received", "tool_started", "tool_failed"].forEach((kind) => aguiFixture.trace(carrying(kind, attempt)));
const agent = {
  subscribers: [],
  subscribe(subscriber) { this.subscribers.push(subscriber); return { unsubscribe() {} }; },
  emit(event) { for (const each of this.subscribers) [each.onEvent({ event }), each.onRunFinalized({})]; },
};
</script>"""
FAILURE = ["request_received", "tool_started", "tool_failed"]


class Recorder(BaseHTTPRequestHandler):
    def do_GET(self):
        is_script = self.path == "/observer.js"
        self.reply(200, SCRIPT.read_bytes() if is_script else PAGE, "text/javascript" if is_script else "text/html")

    def do_POST(self):
        batch = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.server.down:
            return
        with self.server.changed:
            self.server.batches.append(batch)
            self.server.changed.notify_all()
        self.reply(200, b"{}", "application/json")

    def reply(self, status, body, content_type):
        self.send_response(status)
        self.send_header("content-type", content_type)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format, *args):
        pass


class Sink(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Recorder)
        self.batches, self.changed, self.down = [], threading.Condition(), False

    @property
    def reports(self):
        """What was sent, with exact repeats dropped as the real server drops them."""
        return list({json.dumps(report): report for batch in self.batches for report in batch}.values())

    @property
    def events(self):
        return [report for report in self.reports if "kind" in report]

    @property
    def kinds(self):
        return [event["kind"] for event in self.events]

    def wait_for(self, count):
        with self.changed:
            assert self.changed.wait_for(lambda: len(self.events) >= count, 10), self.batches


@pytest.fixture
def sink(page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    with Sink() as sink:
        threading.Thread(target=sink.serve_forever, args=(0.01,), daemon=True).start()
        page.goto(f"http://127.0.0.1:{sink.server_port}/")
        yield sink
        sink.shutdown()
    assert errors == []


def run(page, script):
    page.evaluate(f"async () => {{ {script}; await aguiFixture.done(); }}")


def test_reports_are_numbered_for_each_trial_and_case(page, sink):
    run(page, "failAttempt(1); aguiFixture.trace(carrying('request_received', 1, {runId: 'other'}))")

    assert len({report["page"] for report in sink.reports}) == 1
    for trial in ("t", "other"):
        numbers = [report["seq"] for report in sink.reports if report["runId"] == trial]
        assert sorted(numbers) == list(range(len(numbers))) != []


def test_reports_of_one_tick_leave_together_without_done(page, sink):
    page.evaluate("failAttempt(1)")

    sink.wait_for(3)
    assert [[report["kind"] for report in batch] for batch in sink.batches] == [FAILURE]


def test_done_is_the_last_report(page, sink):
    run(page, "failAttempt(1); aguiFixture.ui({status: 'error', retry: true})")

    assert sink.reports[-1]["done"] is True
    assert [report["ui"] for report in sink.reports if "ui" in report] == [{"status": "error", "retry": True}]


def test_only_an_old_attempts_event_is_stale(page, sink):
    run(
        page,
        """failAttempt(1);
        for (const [kind, attempt] of [['request_received', 2], ['tool_completed', 2], ['tool_failed', 1]])
          aguiFixture.trace(carrying(kind, attempt))""",
    )

    assert [event.get("stale", False) for event in sink.events] == [False] * 5 + [True]


@pytest.mark.parametrize(
    ("statuses", "count"),
    [
        (["idle", "running", "awaiting_approval"], 0),
        (["running", "error"], 1),
        (["running", "completed", "completed"], 1),
        (["running", "stopped"], 1),
        (["completed", "error"], 2),
    ],
)
def test_ui_rendered_is_derived_once_for_each_outcome_shown(page, sink, statuses, count):
    run(page, f"failAttempt(1); for (const status of {statuses}) aguiFixture.ui({{status}})")

    assert sink.kinds == FAILURE + ["ui_rendered"] * count


def test_the_same_outcome_is_rendered_again_for_a_new_attempt(page, sink):
    run(
        page,
        """for (const attempt of [1, 2]) {
          aguiFixture.ui({status: 'running'}); failAttempt(attempt); aguiFixture.ui({status: 'error'});
        }""",
    )

    assert [event["attempt"] for event in sink.events if event["kind"] == "ui_rendered"] == [1, 2]


def test_reload_numbers_afresh_and_does_not_render_a_restored_outcome_again(page, sink):
    page.evaluate("failAttempt(1); aguiFixture.ui({status: 'error'})")
    sink.wait_for(4)
    page.reload()
    run(page, "for (const status of ['idle', 'running', 'error']) aguiFixture.ui({status})")

    assert sink.kinds == [*FAILURE, "ui_rendered"]
    assert len({report["page"] for report in sink.reports if report["seq"] == 0}) == 2
    assert [report["ui"] for report in sink.reports if "ui" in report][-1] == {"status": "error"}


def test_attaching_and_loading_twice_reports_each_event_once(page, sink):
    page.evaluate("void aguiFixture.attach(agent)")
    page.add_script_tag(url="/observer.js")
    run(page, "aguiFixture.attach(agent); agent.emit(carrying('request_received'))")

    assert [(event["kind"], event["sensor"]) for event in sink.events] == [("request_received", "client")]


def test_reports_are_flushed_when_the_page_hides(page, sink):
    # With no timer able to fire, only the page's departure can send the batch.
    page.evaluate("window.setTimeout = () => 1; failAttempt(1)")
    page.goto("about:blank")

    sink.wait_for(3)
    assert sink.kinds == FAILURE


def test_a_server_that_is_down_throws_nothing_and_loses_nothing(page, sink):
    sink.down = True
    run(page, "failAttempt(1)")
    assert sink.batches == []

    sink.down = False
    run(page, "")
    assert sink.kinds == FAILURE


def test_junk_throws_nothing_and_is_not_reported(page, sink):
    run(
        page,
        """const hostile = new Proxy({}, {get() { throw new Error('no'); }});
        const junk = [undefined, null, 7, 'text', [], {}, hostile, {status: 7},
          {metadata: {fixture: 7}}, {metadata: {fixture: {kind: 'tool_failed'}}}, {type: 'RUN_STARTED'}];
        failAttempt(1);
        for (const value of junk) for (const call of ['attach', 'trace', 'ui']) aguiFixture[call](value)""",
    )

    reports = [report for report in sink.reports if "screen" not in report]
    assert [report.get("kind", "done" if "done" in report else report) for report in reports] == [*FAILURE, "done"]


def test_success_shown_before_the_first_event_is_reported_and_an_older_one_is_not(page, sink):
    run(
        page,
        """aguiFixture.ui({status: 'error'});
        const stream = aguiFixture.stream('wire');
        aguiFixture.ui({status: 'completed'});
        stream.event(carrying('request_received'));
        stream.end()""",
    )

    assert [report["ui"] for report in sink.reports if "ui" in report] == [{"status": "completed"}]


def test_payloads_are_not_reported(page, sink):
    run(
        page,
        """aguiFixture.trace({...carrying('tool_failed'), content: 'secret'});
        aguiFixture.trace(mark('tool_started', 1, {prompt: 'secret'}));
        aguiFixture.ui({status: 'error', text: 'secret'})""",
    )

    assert sink.kinds == ["tool_failed", "tool_started", "ui_rendered"]
    assert "secret" not in json.dumps(sink.batches)
