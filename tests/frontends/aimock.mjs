// aimock's server with its AG-UI mock mounted at /agui, for the benchmark: node aimock.mjs PORT EVENTS.json
import { readFileSync } from "node:fs";
import { AGUIMock, LLMock } from "@copilotkit/aimock";

const [port, file] = process.argv.slice(2);
const agent = new AGUIMock().onRun("go", JSON.parse(readFileSync(file, "utf8")));
await new LLMock({ port: Number(port), host: "127.0.0.1" }).mount("/agui", agent).start();
