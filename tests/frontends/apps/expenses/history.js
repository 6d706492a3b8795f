import { dropLateRuns, dropRepeatedCalls, keepResults } from "../shared/filters.js";
import { restoreAnswers } from "./answers.js";
import { planted } from "./bugs.js";

const trimResults = () => ({
  onRunInitialized({ input }) {
    if (input.messages.at(-1)?.role !== "user") return;
    input.messages = input.messages.filter(({ role }) => role !== "tool");
  },
});

const appendSnapshots = () => ({
  onMessagesSnapshotEvent({ event, messages }) {
    const stored = event.messages
      .filter(({ toolCalls }) => toolCalls?.length)
      .map((message) => ({ ...message, id: `stored-${message.id}`, content: "" }));
    return { messages: [...messages, ...stored], stopPropagation: true };
  },
});

/** The subscribers that decide what the thread holds and what the next request carries. */
export function historyRules() {
  return [
    dropRepeatedCalls(),
    restoreAnswers(),
    planted("doubled-card") ? appendSnapshots() : keepResults(),
    !planted("late-event") && dropLateRuns(),
    planted("drops-results") && trimResults(),
  ].filter(Boolean);
}
