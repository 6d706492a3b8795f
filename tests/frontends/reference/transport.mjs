// The `fetch` that the HttpAgent reads through. It hands on whole frames with LF line ends, since the client
// cannot read CRLF.
import { on, once } from "node:events";
import { request } from "node:http";
import { EventType } from "@ag-ui/client";

const TIMEOUT_MS = 1000;

export function createFetch(bug) {
  const endedIds = new Set();

  async function* frames(reads) {
    const decoder = new TextDecoder();
    let rest = "";
    for await (const [bytes] of reads) {
      rest += decoder.decode(bytes, { stream: !bug("decodes-each-read") });
      const whole = rest.split(bug("lf-only") ? "\n\n" : /\r?\n\r?\n/);
      rest = whole.pop();
      if (bug("forgets-partial-frame")) rest = "";
      yield* bug("one-frame-per-read") ? whole.slice(0, 1) : whole;
    }
  }

  function isKept(event) {
    if (bug("refuses-unknown-types") && !(event.type in EventType)) throw new Error("Unknown event type");
    if (bug("refuses-null") && Object.values(event).includes(null)) throw new Error("Unexpected null");
    if (bug("drops-known-ids") && endedIds.has(event.messageId)) return false;
    if (event.type === "TEXT_MESSAGE_END") endedIds.add(event.messageId);
    if (bug("drops-state-deltas") && event.type === "STATE_DELTA") return false;
    return !(bug("drops-chunks") && event.type.endsWith("_CHUNK"));
  }

  async function* events(reads, sentAt) {
    for await (const frame of frames(reads)) {
      const data =
        bug("comments-are-events") && frame.startsWith(":") ? frame : /^data: (.*)/m.exec(frame)?.[1];
      if (!data) continue;
      const event = JSON.parse(data);
      const overdue = event.type !== "RUN_STARTED" && performance.now() - sentAt > TIMEOUT_MS;
      if (bug("short-timeout") && overdue) throw new Error("Timed out");
      if (isKept(event)) yield Buffer.from(`data: ${data}\n\n`);
      if (bug("stops-at-run-error") && event.type === "RUN_ERROR") return;
    }
  }

  // Node's own fetch joins the writes that arrive while it is busy. This gives each as one read, always.
  return async (url, { method, headers, body }) => {
    const sentAt = performance.now();
    const [reply] = await once(request(url, { method, headers }).end(body), "response");
    const reads = on(reply, "data", { close: ["end"] });
    return new Response(ReadableStream.from(events(reads, sentAt)), {
      status: reply.statusCode,
      headers: reply.headers,
    });
  };
}
