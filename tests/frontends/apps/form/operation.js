import { planted } from "./bugs.js";

export const IDLE = { status: "idle", attempt: 0, error: null };

function fail(operation, error) {
  return planted("stays-running") ? operation : { ...operation, status: "error", error };
}

function applyState(operation, { attempt, status, error }) {
  // CopilotKit sends empty snapshots of its own when it connects.
  if (attempt === undefined) return operation;
  // The real runtime replays only a run's last state, so there the call's own result has to outrank it.
  const stale = attempt < operation.attempt || operation.status === "completed";
  if (stale && !planted("takes-late-event")) return operation;
  if (status === "failed") return fail({ ...operation, attempt }, error);
  return { ...operation, status, attempt, error: null };
}

/** Folds AG-UI events into the state of the one operation that the form shows. */
export function reduce(operation, event) {
  switch (event.type) {
    case "RUN_STARTED":
      return { status: "running", attempt: 0, error: null };
    case "TOOL_CALL_START":
      return { ...operation, call: event.toolCallId };
    case "TOOL_CALL_RESULT":
      return event.toolCallId === operation.call ? { ...operation, status: "completed" } : operation;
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
