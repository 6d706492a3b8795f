// Subscribers that keep a backend's slips out of the thread.
import { callsOf, resultsOf } from "./messages.js";

const DROP = { stopPropagation: true };

/** Drops a run that was asked for earlier and reports again inside a later request's stream. */
export function dropLateRuns() {
  const asked = new Set();
  let late = false;
  return {
    onRunInitialized({ input }) {
      asked.add(input.runId);
      late = false;
    },
    onEvent({ event, input }) {
      if (event.type === "RUN_STARTED") late = event.runId !== input.runId && asked.has(event.runId);
      return late ? DROP : undefined;
    },
  };
}

/** Drops a call that one stream sends twice, which would otherwise get two cards or doubled arguments. */
export function dropRepeatedCalls() {
  const ended = new Set();
  return {
    onRunInitialized: () => ended.clear(),
    onEvent({ event: { type, toolCallId } }) {
      if (!/^TOOL_CALL_(START|ARGS|END)$/.test(type)) return;
      if (ended.has(toolCallId)) return DROP;
      if (type === "TOOL_CALL_END") ended.add(toolCallId);
    },
  };
}

/** Keeps the results that a snapshot leaves out, since models refuse a history with an unanswered call. */
export function keepResults() {
  return {
    onMessagesSnapshotEvent({ event, messages }) {
      const known = resultsOf(messages);
      const given = resultsOf(event.messages);
      event.messages = event.messages.flatMap((message) => {
        const omitted = callsOf([message]).filter(({ id }) => known.has(id) && !given.has(id));
        // A known id keeps its place in the thread, which would be ahead of a call that came under a new one.
        const suffix = messages.some(({ id }) => id === message.id) ? "" : `-${message.id}`;
        const kept = omitted
          .map(({ id }) => known.get(id))
          .map((each) => ({ ...each, id: each.id + suffix }));
        return [message, ...kept];
      });
    },
  };
}
