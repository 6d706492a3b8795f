import { callsOf, resultsOf } from "./messages.js";

/** Follows one thread's runs. An AG-UI agent knows whether it is running, but not how its last run ended. */
export class Runs {
  running = false;
  finished = false;
  stopped = false;
  failure = null;
  interrupts = [];
  /** Calls whose run was cut short or superseded. A result that comes for one of them is late. */
  abandoned = new Set();
  /** Calls that the user refused at an interrupt. */
  declined = new Set();

  #request = null;
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** Call this before aborting, so that the broken stream that follows is not taken for a failure. */
  stop(messages) {
    if (!this.running) return;
    this.#abandon(messages);
    this.#set({ stopped: true });
  }

  /** Whether the page may act on this call: its run must have finished, and not by being stopped. */
  mayRun(toolCallId) {
    return this.finished && !this.stopped && !this.abandoned.has(toolCallId);
  }

  decline(toolCallId) {
    this.declined.add(toolCallId);
    this.#onChange();
  }

  /** Pass this to `agent.subscribe`. */
  subscriber = {
    onRunInitialized: ({ input, messages }) => {
      this.#request = input;
      if (messages.at(-1)?.role === "user") this.#abandon(messages);
      this.#begin();
    },
    // One stream may hold several runs, as the replay of a thread does.
    onRunStartedEvent: this.#current(() => {
      if (!this.running) this.#begin();
    }),
    onRunFinishedEvent: this.#current(({ event: { outcome }, messages }) => {
      if (outcome?.type === "cancelled") this.stop(messages);
      this.#set({ running: false, finished: true, interrupts: outcome?.interrupts ?? [] });
    }),
    onRunErrorEvent: this.#current(({ event, messages }) => this.#fail(event.message, messages)),
    onRunFailed: this.#current(({ messages }) => this.#fail("The service could not be reached.", messages)),
    onRunFinalized: this.#current(({ input, messages, agent }) => {
      // The agent would refuse a new message while it holds an open interrupt, and the user may want to move on.
      agent.pendingInterrupts = [];
      const isEmptyThread = input.messages.length === 0 && messages.length === 0;
      if (isEmptyThread) this.#set({ running: false });
      else this.#fail("The connection closed too early.", messages);
    }),
  };

  /** A superseded request still reports its end, after the next has begun. */
  #current(listener) {
    return (details) => {
      if (details.input.runId === this.#request?.runId) listener(details);
    };
  }

  #begin() {
    this.#set({ running: true, finished: false, stopped: false, failure: null, interrupts: [] });
  }

  #fail(reason, messages) {
    if (!this.running) return;
    this.#abandon(messages);
    this.#set({ running: false, failure: this.stopped ? null : reason || "No reason was given." });
  }

  #abandon(messages) {
    const results = resultsOf(messages);
    for (const { id } of callsOf(messages)) if (!results.has(id)) this.abandoned.add(id);
  }

  #set(fields) {
    Object.assign(this, fields);
    this.#onChange();
  }
}
