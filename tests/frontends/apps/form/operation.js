import { planted } from "./bugs.js";

export const IDLE = { status: "idle", attempt: 0, error: null };

function fail(operation, error) {
  return planted("stays-running") ? operation : { ...operation, status: "error", error };
}

function applyState(operation, { attempt, status, error }) {
  // CopilotKit sends empty snapshots of its own when it connects.
  if (attempt === undefined) return operation;
  if (attempt < operation.attempt && !planted("takes-late-event")) return operation;
  if (status === "failed") return fail({ ...operation, attempt }, error);
  return { status, attempt, error: null };
}

/** Folds AG-UI events into the state of the one operation that the form shows. */
export function reduce(operation, event) {
  switch (event.type) {
    case "RUN_STARTED":
      return { status: "running", attempt: 0, error: null };
    case "STATE_SNAPSHOT":
      return applyState(operation, event.snapshot);
    case "RUN_ERROR":
      return fail(operation, event.message);
    case "RUN_FINISHED":
      if (event.outcome?.type === "interrupt") return { ...operation, status: "awaiting_approval" };
      return operation.status === "running" ? IDLE : operation;
    default:
      return operation;
  }
}
