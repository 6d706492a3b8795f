import { parse, textOf } from "../../shared/messages.js";
import { planted } from "../bugs.js";
import { listOf, money, text } from "../format.js";
import { Card, Details, useBackendCall } from "./Card.jsx";

const LABELS = {
  working: "Searching…",
  done: "Search complete",
  empty: "No receipts found",
  failed: "The search failed",
  interrupted: "The search was interrupted",
};

function read(result) {
  const content = textOf(result);
  const data = parse(content || "{}");
  const receipts = listOf(data?.receipts);
  if (planted("crash-empty-result") && data !== undefined) {
    return { phase: "done", receipts, best: receipts[0].merchant };
  }
  if (planted("error-as-success") && !Array.isArray(data?.receipts)) return { phase: "done", receipts };
  if (!Array.isArray(data?.receipts)) return { phase: "failed" };
  if (receipts.length === 0) return { phase: "empty" };
  return { phase: "done", receipts, best: receipts[0].merchant };
}

export function SearchCard(props) {
  const call = useBackendCall(props);
  const { phase, receipts = [], best } = call.phase === "done" ? read(call.result) : call;
  const { query } = props.parameters ?? {};
  const subject = planted("crash-partial-args") ? query.trim() : text(query, "anything");
  return (
    <Card title={`Receipts for ${subject}`} phase={phase} labels={LABELS}>
      {receipts.length > 0 && (
        <ul>
          {receipts.map(({ merchant, amount }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: receipts have no id, and the list never changes.
            <li key={index} className={merchant === best ? "best" : undefined}>
              {text(merchant, "Unknown merchant")}: {money(amount)}
            </li>
          ))}
        </ul>
      )}
      <Details name={props.name} phase={phase} status={props.status} />
    </Card>
  );
}
