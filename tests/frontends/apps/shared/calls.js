import { parse, textOf } from "./messages.js";

/** What a card says for each phase, unless its tool has better words. */
export const LABELS = {
  working: "Working…",
  awaiting: "Needs your approval",
  declined: "Declined",
  done: "Done",
  failed: "Failed",
  interrupted: "Did not finish",
};

// A result has no error flag. These are the forms that backends, CopilotKit and its runtime use.
function phaseOfResult(result) {
  const text = textOf(result);
  const value = parse(text);
  if (value?.status === "stopped") return "interrupted";
  return result.error || value?.error || value?.status === "error" || /^Error:/.test(text)
    ? "failed"
    : "done";
}

/** A key of LABELS, for the call with this id. `result` is its tool message, if it has one. */
export function phaseOf(id, result, runs) {
  if (runs.declined.has(id)) return "declined";
  if (runs.abandoned.has(id)) return "interrupted";
  if (runs.interrupts.some(({ toolCallId }) => toolCallId === id)) return "awaiting";
  if (result) return phaseOfResult(result);
  return runs.running ? "working" : "interrupted";
}
