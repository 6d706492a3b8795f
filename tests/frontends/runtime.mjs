// The real CopilotKit runtime in front of a fixture server: node runtime.mjs FIXTURE_URL
//
// Prints its own URL, then serves until stdin closes. For a fixture endpoint at path B, the runtime URL is
// <own URL>/rest<B> or <own URL>/single<B>, by transport. Each B gets a runtime whose agent is an HttpAgent.
// <own URL>/mcp<B> is the REST transport with MCP Apps switched on, for a server that does not exist.
import { createServer } from "node:http";
import { HttpAgent } from "@ag-ui/client";

process.env.COPILOTKIT_TELEMETRY_DISABLED = "true";
process.env.DO_NOT_TRACK = "1";
const { CopilotRuntime } = await import("@copilotkit/runtime/v2");
const { createCopilotNodeListener } = await import("@copilotkit/runtime/v2/node");

const BASE = /^\/(rest|single|mcp)((?:\/trials\/[^/]+)?\/agent-ui-debug-fixture\/[^/?]+)/;
const fixtureUrl = process.argv[2];
const listeners = new Map();

function listenerFor([basePath, transport, endpoint]) {
  if (!listeners.has(basePath)) {
    const runtime = new CopilotRuntime({
      agents: { default: new HttpAgent({ url: fixtureUrl + endpoint }) },
      // Without this, the runtime lists no threads to a caller whom it cannot identify.
      threads: { access: "open" },
      mcpApps: { servers: transport === "mcp" ? [{ type: "http", url: `${fixtureUrl}/mcp` }] : [] },
    });
    const mode = transport === "single" ? "single-route" : "multi-route";
    listeners.set(basePath, createCopilotNodeListener({ runtime, basePath, mode, cors: true }));
  }
  return listeners.get(basePath);
}

const server = createServer((request, response) => {
  const match = BASE.exec(request.url);
  if (match) listenerFor(match)(request, response);
  else response.writeHead(404).end(`The path must match ${BASE}\n`);
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
process.stdin.on("end", () => process.exit()).resume();
