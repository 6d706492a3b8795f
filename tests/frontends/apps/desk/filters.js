// Subscribers that decide which events reach the thread.
import { callsOf } from "../shared/messages.js";
import { planted } from "./bugs.js";

const DROP = { stopPropagation: true };

/** Some backends send a call again when they resume it. */
export function dropKnownCalls() {
  let known = new Set();
  return {
    onRunInitialized({ messages }) {
      known = new Set(callsOf(messages).map(({ id }) => id));
    },
    onEvent({ event }) {
      if (!event.type.startsWith("TOOL_CALL_") || !known.has(event.toolCallId)) return;
      if (event.type === "TOOL_CALL_RESULT") return;
      if (!planted("resume-adds-card")) return DROP;
      event.toolCallId += "-again";
    },
  };
}

/** The sound page leaves snapshots and activities to the client. */
export function plantedFilters() {
  const [activities, stored] = [new Set(), new Set()];
  return {
    onRunInitialized: () => activities.clear(),
    onActivitySnapshotEvent: ({ event }) => void activities.add(event.messageId),
    onActivityDeltaEvent: ({ event }) =>
      planted("activity-own-run") && !activities.has(event.messageId) ? DROP : undefined,
    onMessagesSnapshotEvent({ event, messages }) {
      for (const { id } of event.messages) stored.add(id);
      if (!planted("merges-snapshots")) return;
      event.messages.push(...messages.filter(({ id }) => !stored.has(id)));
    },
    onTextMessageContentEvent: ({ event }) =>
      planted("snapshot-closes-text") && stored.has(event.messageId) ? DROP : undefined,
  };
}
