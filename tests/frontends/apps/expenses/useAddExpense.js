import { useCopilotKit, useFrontendTool } from "@copilotkit/react-core/v2";
import { useEffect, useEffectEvent, useState } from "react";
import { z } from "zod";
import { callsOf, parse } from "../shared/messages.js";
import { remember } from "./answers.js";
import { post } from "./api.js";
import { planted } from "./bugs.js";
import { ExpenseCard } from "./cards/ExpenseCard.jsx";
import { useSession } from "./session.jsx";

const NAME = "add_expense";
const ADDED = { added: true };
const Expense = z.object({ merchant: z.string().min(1), amount: z.number() });

/** Offers `add_expense`. Returns the rows to show ahead of their saving, and what settles a held call. */
export function useAddExpense(addRow) {
  const { agent, threadId, runs, call } = useSession();
  const { copilotkit } = useCopilotKit();
  const [saved] = useState(() => new Set());
  const calls = () => callsOf(agent.messages).filter((each) => each.function.name === NAME);

  const save = useEffectEvent(async (id, args) => {
    const expense = Expense.safeParse(args).data;
    if (!expense) throw new Error("An expense needs a merchant and an amount.");
    await post("/api/expenses", expense);
    saved.add(id);
    addRow(expense);
    remember(threadId, id, ADDED);
  });

  useFrontendTool({
    name: NAME,
    description: "Add one expense to the user's list.",
    parameters: Expense,
    render: ExpenseCard,
    // CopilotKit runs a handler however the run ended, even if it ended by asking for approval.
    async handler(args, { toolCall: { id } }) {
      if (!runs.mayRun(id)) throw new Error("The run did not finish.");
      if (runs.interrupts.length > 0) throw new Error("The user has not approved this yet.");
      if (!saved.has(id)) await save(id, args);
      return ADDED;
    },
  });

  useEffect(() => {
    if (!planted("handler-twice")) return;
    return copilotkit.subscribe({
      onToolExecutionStart({ toolName, toolCallId, args }) {
        if (toolName === NAME && runs.finished) save(toolCallId, args).catch(console.error);
      },
    }).unsubscribe;
  }, [copilotkit, runs]);

  /** Runs a call that waited for approval, and puts its outcome in place of the handler's refusal. */
  async function release(id) {
    const held = calls().find((each) => each.id === id);
    if (!held || saved.has(id)) return;
    const outcome = await save(id, parse(held.function.arguments)).then(
      () => ADDED,
      (error) => ({ error: error.message }),
    );
    const settled = { content: JSON.stringify(outcome), error: undefined };
    agent.setMessages(
      agent.messages.map((each) => (each.toolCallId === id ? { ...each, ...settled } : each)),
    );
  }

  const isLive = ({ id }) => planted("optimistic-row") || call(id, { inPage: true }).phase === "working";
  const drafts = calls()
    .filter((each) => !saved.has(each.id) && call(each.id).phase !== "done" && isLive(each))
    .flatMap((each) => Expense.safeParse(parse(each.function.arguments)).data ?? []);

  return { drafts, release };
}
