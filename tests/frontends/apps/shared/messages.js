export function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const callsOf = (messages) => messages.flatMap((message) => message.toolCalls ?? []);

export function textOf({ content }) {
  return Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? "");
}

// CopilotKit files the answer to an interrupt as the call's result, ahead of the real one.
const isAnswer = (message) => /^\{"approved":(true|false)\}$/.test(textOf(message));

/** The first real result of each call, by the call's id. */
export function resultsOf(messages) {
  const results = new Map();
  for (const message of messages) {
    if (message.role !== "tool" || results.has(message.toolCallId) || isAnswer(message)) continue;
    results.set(message.toolCallId, message);
  }
  return results;
}
