/**
 * @typedef {object} Operation
 * @property {AguiFixture.Status} status
 * @property {number} attempt
 * @property {string} [error]
 * @property {{id: string, message: string, toolCallId: string}} [interrupt]
 */

/** @type {Operation} */
export const IDLE = { status: "idle", attempt: 0 };

/**
 * Folds an AG-UI event into the state of the form's one operation.
 * @param {Operation} operation @param {any} event @param {import("./bugs.js").Planted} planted
 * @returns {Operation}
 */
export function reduce(operation, event, planted) {
  /** @param {string} error @param {number} attempt @returns {Operation} */
  const fail = (error, attempt) =>
    planted("stays-running") ? operation : { status: "error", attempt, error };
  switch (event.type) {
    case "RUN_STARTED":
      return { status: "running", attempt: 0 };
    case "STATE_SNAPSHOT": {
      const { status, attempt, error } = event.snapshot;
      if (attempt < operation.attempt && !planted("takes-late-event")) return operation;
      return status === "failed" ? fail(error, attempt) : { status, attempt };
    }
    case "RUN_ERROR":
      return fail(event.message, operation.attempt);
    case "RUN_FINISHED": {
      if (event.outcome?.type !== "interrupt") return operation;
      const status = planted("success-early") ? "completed" : "awaiting_approval";
      return { ...operation, status, interrupt: event.outcome.interrupts[0] };
    }
    default:
      return operation;
  }
}
