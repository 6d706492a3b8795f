import { useAgent, useCopilotKit } from "@copilotkit/react-core/v2";
import { useEffect, useReducer, useState } from "react";
import { settings } from "../shared/settings.js";
import { planted } from "./bugs.js";
import { IDLE, reduce } from "./operation.js";
import { reportEvent } from "./reporting.js";

/** The app's adapter: subscribes to the agent, and restores the thread that ?threadId= names. */
export function useOperation() {
  const { copilotkit } = useCopilotKit();
  const { agent, isReady } = useAgent();
  const [operation, dispatch] = useReducer(reduce, IDLE);
  const [restored, setRestored] = useState(!settings.threadId);

  useEffect(() => {
    const subscription = agent.subscribe({
      onEvent({ event }) {
        if (planted("drops-failure") && event.snapshot?.status === "failed") return;
        reportEvent(event);
        dispatch(event);
      },
      onRunFailed: ({ error }) => dispatch({ type: "RUN_ERROR", message: error.message }),
    });
    return () => subscription.unsubscribe();
  }, [agent]);

  useEffect(() => {
    if (!isReady || !settings.threadId) return;
    agent.threadId = settings.threadId;
    copilotkit.connectAgent({ agent }).finally(() => setRestored(true));
  }, [copilotkit, agent, isReady]);

  const run = () => copilotkit.runAgent({ agent });
  function send(content) {
    agent.addMessage({ id: crypto.randomUUID(), role: "user", content });
    run();
  }
  return { operation, ready: isReady && restored, send, retry: run };
}
