// The order desk's agent, tools and state: everything but the drawing.
import { HttpAgent } from "@ag-ui/client";
import { callsOf, parse, resultsOf } from "../shared/messages.js";
import { Runs } from "../shared/runs.js";
import { settings } from "../shared/settings.js";
import { planted } from "./bugs.js";
import { dropKnownCalls, plantedFilters } from "./filters.js";

const tool = (name, key, type) => ({
  name,
  description: name,
  parameters: { type: "object", properties: { [key]: { type } }, required: [key] },
});
const TOOLS = [tool("highlight_order", "number", "integer"), tool("submit_report", "title", "string")];

export class Desk {
  agent = new HttpAgent({ url: settings.agentUrl, initialState: { orders: ["1041", "1042"] } });
  highlighted = null;
  refused = false;
  #resume;
  #redraw;

  constructor(redraw) {
    this.#redraw = redraw;
    this.runs = new Runs(redraw);
    const drawing = { onMessagesChanged: redraw, onStateChanged: redraw };
    for (const each of [dropKnownCalls(), plantedFilters(), this.runs.subscriber, drawing])
      this.agent.subscribe(each);
  }

  /** Returns whether the text was taken. */
  send(content) {
    if (this.runs.running || !content.trim()) return false;
    if (planted("drops-results"))
      this.agent.setMessages(this.agent.messages.filter(({ role }) => role !== "tool"));
    this.agent.addMessage({ id: crypto.randomUUID(), role: "user", content });
    this.#run(planted("resume-sticks") ? this.#resume : undefined);
    return true;
  }

  regenerate() {
    const { messages } = this.agent;
    const asked = messages.findLastIndex(({ role }) => role === "user");
    if (!planted("regenerate-keeps")) this.agent.setMessages(messages.slice(0, asked + 1));
    this.#run();
  }

  stop() {
    this.runs.stop(this.agent.messages);
    this.agent.abortRun();
  }

  removeOrder(number) {
    const { state } = this.agent;
    this.agent.setState({ ...state, orders: state.orders.filter((each) => each !== number) });
  }

  answerInterrupts(approved) {
    const { interrupts } = this.runs;
    for (const { toolCallId } of interrupts) {
      const call = this.#dueCalls().find(({ id }) => id === toolCallId);
      if (!approved) this.runs.decline(toolCallId);
      else if (call && !planted("approved-tool-skipped")) this.#highlight(call);
    }
    this.#run(interrupts.map(({ id }) => ({ interruptId: id, status: "resolved", payload: { approved } })));
  }

  async answerReport(toolCallId, report) {
    if (report) await fetch("/api/reports", { method: "POST", body: JSON.stringify(report) });
    if (resultsOf(this.agent.messages).has(toolCallId)) return;
    if (!report) this.runs.decline(toolCallId);
    this.#addResult(toolCallId, { approved: Boolean(report), title: report?.title ?? null });
    this.#run();
  }

  #dueCalls() {
    const results = resultsOf(this.agent.messages);
    return callsOf(this.agent.messages).filter(
      ({ id, function: { name } }) => name === "highlight_order" && !results.has(id) && this.runs.mayRun(id),
    );
  }

  #highlight({ id, function: { arguments: text } }) {
    const number = parse(text)?.number;
    this.highlighted = planted("no-highlight") ? number : String(number);
    this.#addResult(id, { highlighted: true });
  }

  #addResult(toolCallId, value) {
    const content = JSON.stringify(value);
    this.agent.addMessage({ id: crypto.randomUUID(), role: "tool", toolCallId, content });
  }

  async #run(resume, runId = crypto.randomUUID()) {
    const earlier = new Set(callsOf(this.agent.messages).map(({ id }) => id));
    this.#resume = resume;
    try {
      await this.agent.runAgent({ tools: TOOLS, resume, runId });
    } catch (error) {
      // Runs has already put the failure on the screen.
      console.error(error);
      this.refused = true;
      this.#redraw();
    }
    if (!this.runs.finished) return;
    this.#resume = undefined;
    const due = this.runs.interrupts.length ? [] : this.#dueCalls().filter(({ id }) => !earlier.has(id));
    for (const call of due) this.#highlight(call);
    if (due.length) await this.#run(undefined, planted("reuses-run-id") ? runId : undefined);
  }
}
