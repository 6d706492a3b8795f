// One conversation: its runs, the frontend tools that they call, and the prompts that they raise.
import { HttpAgent, randomUUID } from "@ag-ui/client";
import { createAdapter } from "./adapter.mjs";
import { context, HUMAN_TOOL, hasHandler, runTool, tools } from "./tools.mjs";
import { createFetch } from "./transport.mjs";

const MAX_RESENDS = 5;

export class Thread {
  busy = false;
  stopped = false;
  error = null;
  prompts = [];
  /** The calls of earlier attempts. Their cards stay, and no longer decide the status. */
  earlierCalls = new Set();
  attempt = 0;
  requests = 0;
  // Only planted bugs set these.
  frozen = false;
  spinning = false;
  hidden = new Set();
  skipped = new Set();
  leftovers = [];

  constructor(app, threadId, initialMessages) {
    this.app = app;
    this.bug = app.bug;
    this.url = `${app.url}/agent/default`;
    this.agent = app.ChannelAgent
      ? new app.ChannelAgent({ url: app.url, threadId, initialMessages, bug: app.bug })
      : new HttpAgent({ url: this.url, threadId, initialMessages, fetch: createFetch(app.bug) });
    app.observer.attach(this.agent);
    this.agent.subscribe(createAdapter(this, app));
  }

  calls() {
    return this.agent.messages.flatMap((message) => message.toolCalls ?? []);
  }

  resultOf(call) {
    return this.agent.messages.find((message) => message.toolCallId === call.id);
  }

  openCalls() {
    return this.calls().filter((call) => !this.earlierCalls.has(call.id) && !this.resultOf(call));
  }

  fail(message) {
    if (!this.stopped || this.bug("stop-is-error")) this.error = message;
  }

  async restore() {
    await this.request("connect");
    this.askHumanTools();
    if (this.bug("replay-drops-prompts")) this.prompts = [];
    this.settle();
  }

  /** Starts an attempt: with a new message, or without one as a retry. */
  async send(text) {
    if (this.bug("blocks-on-unanswered") && this.openCalls().length) return;
    if (text) this.agent.addMessage({ id: randomUUID(), role: "user", content: text });
    this.earlierCalls = new Set(this.calls().map((call) => call.id));
    this.attempt++;
    this.stopped &&= this.bug("stop-lingers");
    if (!this.bug("error-sticks")) this.error = null;
    // The client holds on to an interrupt whose resume failed, and then refuses any other request.
    if (!this.bug("keeps-spent-interrupt")) this.agent.pendingInterrupts = [];
    await this.converse();
  }

  async stop() {
    this.stopped = true;
    if (this.bug("stop-discards-text")) this.hidden.add(this.agent.messages.at(-1).id);
    if (this.app.ChannelAgent) this.agent.abortRun();
    else await fetch(`${this.url}/stop/${this.agent.threadId}`, { method: "POST", body: "{}" });
  }

  /** Answers the first open prompt. The agent hears once all have an answer. */
  async answer(approved) {
    const prompt = this.prompts.find(({ answer }) => !answer);
    if (!prompt) return;
    prompt.answer = { approved: approved || this.bug("always-approves") };
    const answered = this.prompts.filter(({ answer }) => answer);
    if (answered.length < this.prompts.length && !this.bug("resumes-after-first-answer")) return;
    if (!this.bug("replay-keeps-prompts") || this.run.live) this.prompts = [];
    if (this.bug("answer-stays-local")) return;
    if (prompt.kind === "legacy")
      return this.converse({ forwardedProps: { command: { resume: prompt.answer } } });
    if (prompt.kind === "interrupt") {
      const resume = answered.map(({ id, answer }) => ({
        interruptId: id,
        status: "resolved",
        payload: answer,
      }));
      if (this.bug("approved-tool-skipped")) for (const { id } of this.openCalls()) this.skipped.add(id);
      return this.converse({ resume });
    }
    for (const { id, answer } of answered) this.addResult(id, answer);
    return this.converse();
  }

  /** Runs the agent until it needs nothing more of the page. */
  async converse(parameters) {
    const { bug } = this;
    await this.request("run", parameters);
    while (!this.run.failed && !this.stopped && !this.prompts.length) {
      const due = this.openCalls().filter((call) => hasHandler(call) && !this.isSkipped(call));
      if (!due.length || (bug("any-result-will-do") && this.run.hasResult)) break;
      this.answerCalls(due);
      if (bug("no-follow-up")) break;
      await this.request("run", bug("reuses-run-id") ? { runId: this.run.id } : {});
      if (bug("double-follow-up")) await this.request("run");
      while (bug("resends-after-error") && this.run.failed && this.requests < MAX_RESENDS)
        await this.request("run");
    }
    this.askHumanTools();
    this.settle();
    if (bug("answers-itself") && this.requests === 1) await this.answer(true);
  }

  isSkipped({ id, function: { name } }) {
    const hasRun = this.calls().some((call) => call.function.name === name && this.resultOf(call));
    return this.skipped.has(id) || (this.bug("tool-runs-once") && hasRun);
  }

  answerCalls(calls) {
    for (const call of calls) this.addResult(call.id, runTool(call, this.bug));
  }

  addResult(toolCallId, result) {
    this.agent.addMessage({ id: randomUUID(), role: "tool", toolCallId, content: JSON.stringify(result) });
  }

  askHumanTools() {
    if (this.run.failed || this.prompts.length) return;
    const asked = this.openCalls().filter((call) => call.function.name === HUMAN_TOOL);
    this.prompts = asked.map((call) => ({ kind: "tool", id: call.id, question: call.function.arguments }));
  }

  async request(route, parameters) {
    const live = route === "run";
    const run = { id: parameters?.runId ?? randomUUID(), live, calls: new Set() };
    Object.assign(this, { run, busy: true, requests: this.requests + live });
    this.app.draw();
    this.agent.url = `${this.url}/${route}`;
    try {
      const forgets = this.bug("context-once") && this.requests > 1;
      const ask = live || !this.app.ChannelAgent ? "runAgent" : "connectAgent";
      await this.agent[ask]({ runId: run.id, tools, context: forgets ? [] : context, ...parameters });
      if (live && !run.ended && !this.bug("trusts-clean-close")) throw new Error("The answer was cut short.");
    } catch (error) {
      Object.assign(run, { failed: true, threw: true });
      if (!this.bug("swallows-exceptions")) this.fail(error.message);
    }
  }

  settle() {
    const { bug, run } = this;
    this.busy =
      (bug("stays-busy") && run.live) ||
      (bug("busy-after-run-error") && run.failed) ||
      (bug("busy-after-exception") && run.threw);
    this.app.draw();
  }
}
