// The app under test: a profile form that talks AG-UI and reports through the observer.
import { agentUrl, SERVER } from "../shared/api.js";
import { byId, fill, h } from "../shared/dom.js";
import { IDLE, reduce } from "./operation.js";
import { events } from "./stream.js";

/**
 * @typedef {object} Session
 * @property {string} trial
 * @property {string} caseId
 * @property {number} turns How many requests the case expects of the user.
 * @property {import("./bugs.js").Planted} planted
 * @property {AbortSignal} signal Ends the session.
 * @property {(text: string) => void} hint
 */

const request = byId("request", HTMLInputElement);
const save = byId("save", HTMLButtonElement);

/** Returns the function that sends the form. @param {Session} session */
export function mountForm({ trial, caseId, turns, planted, signal, hint }) {
  const observer = planted("reports-nothing")
    ? undefined
    : aguiFixture.create({ server: SERVER, trial, case: caseId });
  /** @type {object[]} */
  const messages = [];
  let [operation, sent] = [IDLE, 0];

  const canRetry = () => operation.status === "error" && !planted("no-retry");
  const caseEnds = () => hint("This case ends here, so nothing was sent. Start over to play it again.");

  function draw() {
    const { status, attempt, error, interrupt } = operation;
    const editable = status !== "running" && status !== "awaiting_approval";
    /** @param {string} tone @param {string} [text] */
    const notice = (tone, text) => h("p", { className: `callout ${tone}` }, text);
    /** @param {string} text @param {() => void} onclick */
    const button = (text, onclick) => h("button", { type: "button", onclick }, text);
    request.disabled = save.disabled = !editable;
    fill(
      byId("screen"),
      status === "running" && notice("pending", "Saving…"),
      status === "error" && notice("fail", error),
      status === "completed" && notice("pass", "Saved."),
      canRetry() && button("Try again", () => (sent < turns ? run() : caseEnds())),
      ...(status === "awaiting_approval"
        ? [notice("known", interrupt?.message), button("Approve", caseEnds), button("Reject", caseEnds)]
        : []),
    );
    observer?.ui({ status, attempt, editable, retry: canRetry() });
  }

  /** @param {object} more Further fields of the RunAgentInput. */
  async function play(more) {
    const input = {
      threadId: trial,
      runId: `run-${++sent}`,
      messages,
      tools: [],
      context: [],
      state: {},
      ...more,
    };
    const stream = observer?.stream("wire");
    operation = { status: "running", attempt: 0 };
    draw();
    try {
      for await (const event of events(agentUrl(trial, caseId), input, signal)) {
        stream?.event(event);
        if (planted("drops-failure") && event.snapshot?.status === "failed") continue;
        observer?.trace(event);
        operation = reduce(operation, event, planted);
        draw();
      }
    } finally {
      stream?.end();
    }
  }

  async function run() {
    hint("");
    try {
      await play({});
      const { interrupt } = operation;
      if (interrupt && planted("runs-tool-early")) {
        messages.push({
          id: "result",
          role: "tool",
          toolCallId: interrupt.toolCallId,
          content: '{"saved":true}',
        });
        await play({});
      } else if (interrupt && planted("resumes-early")) {
        await play({
          resume: [{ interruptId: interrupt.id, status: "resolved", payload: { approved: true } }],
        });
      }
    } catch (error) {
      if (!signal.aborted) hint(`The request failed: ${error}`);
      return;
    }
    if (sent < turns && canRetry()) hint("Now press Try again.");
    else await observer?.done();
  }

  draw();
  return () => {
    messages.push({ id: "request", role: "user", content: request.value });
    return run();
  };
}
