// CopilotKit's own client for the Intelligence channel, in place of the HttpAgent.
import { WebSocket } from "ws";

// Phoenix looks for these when it is loaded, and Node 20 has no WebSocket.
globalThis.WebSocket ??= WebSocket;
const { IntelligenceAgent } = await import("@copilotkit/core");
const { concatMap, filter, map, of, throwError } = await import("rxjs");

export class ChannelAgent extends IntelligenceAgent {
  constructor({ url, threadId, initialMessages = [], bug }) {
    super({ runtimeUrl: url, agentId: "default" });
    Object.assign(this, { threadId, messages: initialMessages, bug });
  }

  /** The stock client passes on whatever a rejoin sends. */
  run(input) {
    const seen = new Set();
    const idOf = (event) => event.metadata?.cpki_event_id;
    const keeps = (event) =>
      !seen.has(idOf(event)) || (this.bug("takes-repeated-deltas") && "delta" in event);
    return super.run(input).pipe(
      filter((event) => this.bug("takes-repeats") || keeps(event)),
      map((event) => seen.add(idOf(event)) && event),
      concatMap((event) =>
        this.bug("fails-on-rejoin") && this.socket?.establishedConnections > 1
          ? throwError(() => new Error("The connection was lost."))
          : of(event),
      ),
    );
  }
}
