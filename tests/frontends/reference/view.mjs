// What a thread looks like: its text, and its status as the observer takes it.

function cardState(thread, call, bug) {
  const result = thread.resultOf(call);
  if (bug("cards-ignore-results")) return "running";
  if (!result) return thread.busy || bug("open-cards-spin") ? "running" : "unanswered";
  if (String(result.content).startsWith('{"error"')) return bug("failed-cards-spin") ? "running" : "failed";
  return result.error && !bug("ignores-tool-error") ? "failed" : "done";
}

export function textOf(thread, bug) {
  const messages = [...thread.leftovers, ...thread.agent.messages].filter(({ id }) => !thread.hidden.has(id));
  const lines = messages.flatMap(({ role, content, toolCalls = [] }, at) => {
    if (role === "tool") return bug("repeats-text-after-tool") ? [messages[at + 1]?.content] : [];
    if (role === "activity") return [];
    const cards = toolCalls.map((call) => `${call.function.name}: ${cardState(thread, call, bug)}`);
    if (cards.length && bug("calls-hide-text")) return cards;
    return [content, role === "assistant" && bug("doubles-text") && content, ...cards];
  });
  return [...lines, ...thread.prompts.map(({ question }) => question), thread.error]
    .filter(Boolean)
    .join("\n");
}

export function uiOf(thread, bug) {
  const calls = thread.calls().filter((call) => !thread.earlierCalls.has(call.id));
  const cards = calls.map((call) => cardState(thread, call, bug));
  const busy = thread.busy && !(thread.stopped && bug("stop-lingers"));
  const running = busy || thread.spinning || cards.includes("running");
  const shown = {
    awaiting_approval: thread.prompts.length > 0,
    running,
    error: thread.error !== null || (!running && cards.includes("failed")),
    stopped: thread.stopped,
    completed: !running && !thread.error && cards.length > 0 && cards.every((card) => card === "done"),
  };
  const [status = "idle", ...also] = Object.keys(shown).filter((name) => shown[name]);
  return { status, also, retry: status === "error", editable: !busy, attempt: thread.attempt };
}
