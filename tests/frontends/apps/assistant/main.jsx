// Stock assistant-ui, talking AG-UI through its own adapter.
import { HttpAgent } from "@ag-ui/client";
import { AssistantRuntimeProvider, AuiConfig, Tools } from "@assistant-ui/react";
import { useAgUiRuntime } from "@assistant-ui/react-ag-ui";
import { useMemo } from "react";
import { Approval } from "../shared/Approval.jsx";
import { confirmAction, locale, resetTheme, setTheme } from "../shared/capabilities.js";
import { mount } from "../shared/mount.jsx";
import { settings } from "../shared/settings.js";
import { Thread } from "./Thread.jsx";
import { ToolFallback } from "./ToolFallback.jsx";
import "./thread.css";

const toolkit = {
  [setTheme.name]: {
    type: "frontend",
    description: setTheme.description,
    parameters: setTheme.parameters,
    execute: setTheme.handler,
    render: ToolFallback,
  },
  [resetTheme.name]: {
    type: "frontend",
    description: resetTheme.description,
    parameters: resetTheme.parameters,
    execute: resetTheme.handler,
    render: ToolFallback,
  },
  [confirmAction.name]: {
    type: "human",
    description: confirmAction.description,
    parameters: confirmAction.parameters,
    render: ({ args, status, addResult }) =>
      status.type === "requires-action" ? (
        <Approval question={args.question} onAnswer={addResult} />
      ) : (
        <p>{args.question}</p>
      ),
  },
};

function App() {
  const agent = useMemo(
    () => new HttpAgent({ url: settings.agentUrl, threadId: settings.threadId ?? undefined }),
    [],
  );
  const runtime = useAgUiRuntime({ agent, getRunContext: () => [locale] });
  return (
    <AssistantRuntimeProvider runtime={runtime} config={AuiConfig({ tools: Tools({ toolkit }) })}>
      <main>
        <Thread />
      </main>
    </AssistantRuntimeProvider>
  );
}

mount(<App />);
