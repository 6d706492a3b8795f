import { useLayoutEffect, useState } from "react";
import { parse } from "../shared/messages.js";
import { planted } from "./bugs.js";
import { listOf } from "./format.js";
import { useSession } from "./session.jsx";

const INITIAL = {
  expenses: [
    { merchant: "Corner Cafe", amount: 8.5 },
    { merchant: "Paper Depot", amount: 23 },
  ],
};

const isBlank = (state) => Object.keys(state ?? {}).length === 0;

/** The expenses in the state that the page shares with the agent, and a way to add one. */
export function useLedger() {
  const { agent, threadId } = useSession();
  const [shown, show] = useState(INITIAL);

  useLayoutEffect(() => {
    const key = `state:${threadId}`;
    let restoring = true;
    const follow = (state) => {
      if (restoring) return;
      show(state);
      sessionStorage.setItem(key, JSON.stringify(state));
    };
    return agent.subscribe({
      // CopilotKit empties the state when it opens a thread, and the thread's patches need something to apply to.
      onRunInitialized({ input, state }) {
        restoring = input.messages.length === 0;
        return isBlank(state) ? { state: INITIAL } : undefined;
      },
      // A replay lacks the rows that the page added, so this tab's own copy is the better one.
      onRunFinalized({ input, state }) {
        if (!restoring || input.messages.length > 0 || agent.threadId !== threadId) return;
        restoring = false;
        const restored = parse(sessionStorage.getItem(key)) ?? (isBlank(state) ? INITIAL : state);
        agent.setState(restored);
        show(restored);
      },
      ...(planted("ignores-delta")
        ? { onStateSnapshotEvent: ({ event }) => follow(event.snapshot) }
        : { onStateChanged: ({ state }) => follow(state) }),
    }).unsubscribe;
  }, [agent, threadId]);

  function add(expense) {
    const plus = (state) => ({ ...state, expenses: [...listOf(state?.expenses), expense] });
    const state = plus(agent.state);
    agent.setState(state);
    show(planted("ignores-delta") ? plus : state);
  }

  return { expenses: listOf(shown?.expenses), add };
}
