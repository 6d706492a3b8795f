const query = new URLSearchParams(location.search);

/** What the page's query string configures. README.md has the table. */
export const settings = {
  runtimeUrl: query.get("runtimeUrl") ?? "/api/copilotkit",
  agentUrl: query.get("agentUrl") ?? "/api/agent",
  threadId: query.get("threadId"),
  useSingleEndpoint: { single: true, rest: false }[query.get("transport")],
  strict: query.has("strict"),
  bug: query.get("bug"),
  observer: query.get("observer"),
  sensor: query.get("sensor") ?? "app",
};
