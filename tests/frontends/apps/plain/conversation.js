// The chat behind the Vue and Angular pages: everything but the drawing.
import { HttpAgent } from "@ag-ui/client";
import { LABELS, phaseOf } from "../shared/calls.js";
import { dropLateRuns, dropRepeatedCalls, keepResults } from "../shared/filters.js";
import { resultsOf, textOf } from "../shared/messages.js";
import { Runs } from "../shared/runs.js";
import { settings } from "../shared/settings.js";

export class Conversation {
  #agent = new HttpAgent({ url: settings.agentUrl, threadId: settings.threadId ?? undefined });
  #answers = new Map();
  #runs;
  #redraw;

  /** `onChange` gets a new `view` each time that there is something else to draw. */
  constructor(onChange) {
    this.#redraw = () => onChange(this.view);
    this.#runs = new Runs(this.#redraw);
    const subscribers = [dropLateRuns(), dropRepeatedCalls(), keepResults(), this.#runs.subscriber];
    for (const each of [...subscribers, { onMessagesChanged: this.#redraw }]) this.#agent.subscribe(each);
  }

  get view() {
    const { running, stopped, failure, interrupts } = this.#runs;
    const results = resultsOf(this.#agent.messages);
    const card = ({ id, function: { name } }) => {
      const phase = phaseOf(id, results.get(id), this.#runs);
      return { id, name, phase, label: LABELS[phase] };
    };
    const messages = this.#agent.messages
      .filter(({ role }) => role === "user" || role === "assistant")
      .map((each) => ({
        id: each.id,
        role: each.role,
        text: textOf(each),
        cards: each.toolCalls?.map(card) ?? [],
      }));
    const prompts = interrupts.map(({ id, message }) => ({
      id,
      question: message || "Go ahead?",
      answered: this.#answers.has(id),
    }));
    return { messages, prompts, running, stopped, failure };
  }

  /** Returns whether the text was taken. */
  send(content) {
    if (this.#runs.running || !content.trim()) return false;
    this.#agent.addMessage({ id: crypto.randomUUID(), role: "user", content });
    this.#run();
    return true;
  }

  stop() {
    this.#runs.stop(this.#agent.messages);
    this.#agent.abortRun();
  }

  /** One request must answer every open interrupt, so it leaves with the last answer. */
  answer(interruptId, approved) {
    const { interrupts } = this.#runs;
    const interrupt = interrupts.find(({ id }) => id === interruptId);
    if (!interrupt || this.#answers.has(interruptId)) return;
    this.#answers.set(interruptId, { interruptId, status: "resolved", payload: { approved } });
    if (!approved) this.#runs.decline(interrupt.toolCallId);
    this.#redraw();
    if (this.#answers.size === interrupts.length) this.#run([...this.#answers.values()]);
  }

  async #run(resume) {
    await this.#agent.detachActiveRun();
    // Runs has already put a failure on the screen.
    const run = this.#agent.runAgent({ resume }, { onRunInitialized: () => this.#answers.clear() });
    await run.catch(console.error);
  }
}
