import { useAgent, useCopilotKit } from "@copilotkit/react-core/v2";
import { createContext, useContext, useLayoutEffect, useReducer, useState } from "react";
import { phaseOf } from "../shared/calls.js";
import { resultsOf } from "../shared/messages.js";
import { Runs } from "../shared/runs.js";
import { planted } from "./bugs.js";
import { historyRules } from "./history.js";

const Context = createContext(null);

export const useSession = () => useContext(Context);

/** One thread's agent, and what has become of its runs and calls. */
export function Session({ agentId, threadId, children }) {
  const { agent } = useAgent({ agentId });
  const { copilotkit, executingToolCallIds } = useCopilotKit();
  const [, redraw] = useReducer((count) => count + 1, 0);
  const [runs] = useState(() => new Runs(redraw));

  // A layout effect, because the chat connects in an ordinary one and a run keeps the subscribers it began with.
  useLayoutEffect(() => {
    const subscriptions = [...historyRules(), runs.subscriber].map((each) => agent.subscribe(each));
    return () => {
      for (const subscription of subscriptions) subscription.unsubscribe();
    };
  }, [agent, runs]);

  const results = resultsOf(agent.messages);
  const executing = [...executingToolCallIds].some((id) => !runs.abandoned.has(id));

  /** A call's phase and result. The page's own tools run one by one, after the run that called them. */
  function call(id, { inPage = false } = {}) {
    const result = results.get(id);
    const unguarded = planted("late-event") && result;
    const phase = phaseOf(id, result, {
      ...runs,
      running: runs.running || (inPage && executing),
      abandoned: unguarded ? new Set() : runs.abandoned,
    });
    return { phase, result };
  }

  function stop() {
    runs.stop(agent.messages);
    copilotkit.stopAgent({ agent });
  }

  return <Context value={{ agent, agentId, threadId, runs, call, stop }}>{children}</Context>;
}
