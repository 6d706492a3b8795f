// Asks the real HttpAgent whether streams are legal: node http-agent.mjs < jobs.json
//
// A job is {url, method: "GET"} for a preview, or {url, turns: [...]} for POST runs on one thread. A turn is
// {say?: "a user message to add first", answer?: payload for every open interrupt, respond?: "the result of every
// call that has none", ...runAgent parameters}.
// Prints, for each job, a list with one {accepted, error, warnings, events, messages, state} for each stream.
import { json } from "node:stream/consumers";
import { HttpAgent } from "@ag-ui/client";

class PreviewAgent extends HttpAgent {
  requestInit() {
    return { method: "GET", headers: { accept: "text/event-stream" } };
  }
}

// The client tolerates some faults with only a warning. Jobs run in turn so that each gets its own.
let warnings = [];
console.warn = (...parts) => warnings.push(parts.join(" "));
console.error = () => {};

async function play(agent, { say, answer, respond, ...parameters }) {
  if (say) agent.addMessage({ id: `user-${agent.messages.length}`, role: "user", content: say });
  for (const { id } of respond ? agent.messages.flatMap((message) => message.toolCalls ?? []) : []) {
    if (agent.messages.some((message) => message.toolCallId === id)) continue;
    const place = agent.messages.findIndex((message) => message.toolCalls?.some((call) => call.id === id));
    const result = { id: `tool-${agent.messages.length}`, role: "tool", toolCallId: id, content: respond };
    agent.setMessages(agent.messages.toSpliced(place + 1, 0, result));
  }
  if (answer !== undefined) {
    parameters.resume = agent.pendingInterrupts.map(({ id }) => ({
      interruptId: id,
      status: "resolved",
      payload: answer,
    }));
  }
  const events = [];
  warnings = [];
  // The client goes on changing the messages that an event carried.
  const onEvent = ({ event }) => void events.push(structuredClone(event));
  const error = await agent.runAgent(parameters, { onEvent }).then(
    () => null,
    (reason) => String(reason),
  );
  const { messages, state } = agent;
  return { accepted: error === null, error, warnings, events, ...structuredClone({ messages, state }) };
}

const results = [];
for (const { url, method, threadId, turns = [{}] } of await json(process.stdin)) {
  const agent = new (method === "GET" ? PreviewAgent : HttpAgent)({ url, threadId });
  const streams = [];
  for (const turn of turns) streams.push(await play(agent, turn));
  results.push(streams);
}
console.log(JSON.stringify(results));
