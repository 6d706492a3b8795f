// Next.js also loads this on the server, which has no location.
export const query = new URLSearchParams(globalThis.location?.search);

/** What the page's query string configures. README.md has the table. */
export const settings = {
  runtimeUrl: query.get("runtimeUrl") ?? "/api/copilotkit",
  agentUrl: query.get("agentUrl") ?? "/api/agent",
  threadId: query.get("threadId"),
  useSingleEndpoint: { single: true, rest: false }[query.get("transport")],
  threads: query.has("threads"),
  strict: query.has("strict"),
  bug: query.get("bug"),
  decoy: query.has("decoy"),
  devtools: query.get("devtools") !== "0",
  observer: query.get("observer"),
  sensor: query.get("sensor") ?? "app",
};
