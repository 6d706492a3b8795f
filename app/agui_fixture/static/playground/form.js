// The app under test: a profile form that talks AG-UI and reports through the observer.
import { agentUrl } from "../shared/api.js";
import { button, byId, callout, fill } from "../shared/dom.js";
import { IDLE, reduce } from "./operation.js";
import { events } from "./stream.js";

/**
 * @typedef {object} Session
 * @property {string} trial
 * @property {string} caseId
 * @property {number} turns How many requests the case expects of the user.
 * @property {import("./bugs.js").Planted} planted
 * @property {AbortSignal} signal Ends the session.
 * @property {AguiFixture.Observer} [observer]
 * @property {(hint: string) => void} onWait
 * @property {() => Promise<void>} onEnd
 * @property {(error: unknown) => void} onError
 */

const request = byId("request", HTMLInputElement);
const save = byId("save", HTMLButtonElement);

/** Returns the function that sends the form. @param {Session} session */
export function mountForm({ trial, caseId, turns, planted, signal, observer, onWait, onEnd, onError }) {
  /** @type {object[]} */
  const messages = [];
  let [operation, sent] = [IDLE, 0];

  const canRetry = () => operation.status === "error" && !planted("no-retry");
  const caseEnds = () => fill(byId("ended"), "The case ends here, so nothing was sent.");

  function draw() {
    const { status, attempt, error, interrupt } = operation;
    const editable = status !== "running" && status !== "awaiting_approval";
    // A `disabled` control would lose the focus.
    request.readOnly = !editable;
    save.ariaDisabled = String(!editable);
    fill(byId("ended"));
    fill(
      byId("screen"),
      status === "running" && callout("pending", "Saving…"),
      status === "error" && callout("fail", error ?? ""),
      status === "completed" && callout("pass", "Saved."),
      canRetry() && button("Try again", () => (sent < turns ? run() : caseEnds())),
      ...(status === "awaiting_approval"
        ? [
            callout("known", interrupt?.message ?? ""),
            button("Approve", caseEnds),
            button("Reject", caseEnds),
          ]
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
    onWait("Playing the case…");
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
      if (sent < turns && canRetry()) return onWait("Now press Try again.");
      await observer?.done();
      if (!signal.aborted) await onEnd();
    } catch (error) {
      if (signal.aborted) return;
      operation = IDLE;
      draw();
      onError(error);
    }
  }

  draw();
  return () => {
    messages.push({ id: "request", role: "user", content: request.value });
    return run();
  };
}
