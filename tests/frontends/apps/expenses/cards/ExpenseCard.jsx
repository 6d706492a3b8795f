import { planted } from "../bugs.js";
import { money, text } from "../format.js";
import { useSession } from "../session.jsx";
import { Card } from "./Card.jsx";

const LABELS = {
  working: "Adding…",
  done: "Added to your expenses",
  failed: "This could not be saved",
  interrupted: "Interrupted before saving",
};

export function ExpenseCard({ toolCallId, args }) {
  const { phase } = useSession().call(toolCallId, { inPage: true });
  const { merchant, amount } = args ?? {};
  const price = planted("crash-partial-args") ? `$${amount.toFixed(2)}` : money(amount);
  return <Card title={`${text(merchant, "New expense")}, ${price}`} phase={phase} labels={LABELS} />;
}
