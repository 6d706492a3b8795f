// The same app, with an agent that has a name and a runtime under a sub-path.
import { createRoot } from "react-dom/client";
import { query } from "../shared/settings.js";
import { App } from "./App.jsx";

createRoot(document.getElementById("root")).render(
  <App agentId="accountant" runtimeUrl={query.get("runtimeUrl") ?? "/api/copilotkit/expenses"} />,
);
