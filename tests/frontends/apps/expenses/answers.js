// What this tab answered to the agent's calls. A replay may lack those results, and CopilotKit would then run
// the calls again.
import { callsOf, resultsOf } from "../shared/messages.js";

const key = (threadId, toolCallId) => `answer:${threadId}:${toolCallId}`;
const messageId = (toolCallId) => `restored-${toolCallId}`;

export function remember(threadId, toolCallId, answer) {
  sessionStorage.setItem(key(threadId, toolCallId), JSON.stringify(answer));
  return answer;
}

export function restoreAnswers() {
  return {
    onRunFinishedEvent({ input, messages }) {
      const results = resultsOf(messages);
      const restore = ({ id }) => {
        const content = !results.has(id) && sessionStorage.getItem(key(input.threadId, id));
        return content ? { id: messageId(id), role: "tool", toolCallId: id, content } : [];
      };
      const restored = messages.flatMap((message) => [message, ...callsOf([message]).flatMap(restore)]);
      return restored.length > messages.length ? { messages: restored } : undefined;
    },
    // A replayed run may bring the original in its input, and then the copy must go.
    onRunStartedEvent({ event, messages }) {
      const originals = [...resultsOf(event.input?.messages ?? []).values()];
      const copies = new Set(originals.filter(isOriginal).map(({ toolCallId }) => messageId(toolCallId)));
      const kept = messages.filter(({ id }) => !copies.has(id));
      return kept.length < messages.length ? { messages: kept } : undefined;
    },
  };
}

const isOriginal = ({ id, toolCallId }) => id !== messageId(toolCallId);
