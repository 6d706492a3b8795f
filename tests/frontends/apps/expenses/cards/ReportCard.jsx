import { useState } from "react";
import { parse, textOf } from "../../shared/messages.js";
import { post } from "../api.js";
import { planted } from "../bugs.js";
import { isText, money, text } from "../format.js";
import { useSession } from "../session.jsx";
import { useDecision } from "../useDecision.js";
import { Card } from "./Card.jsx";
import { ReportFields } from "./ReportFields.jsx";

const LABELS = {
  working: "Preparing the report…",
  asking: "Send this report to finance?",
  done: "Report submitted",
  declined: "You turned this down",
  failed: "This could not be prepared",
  interrupted: "Interrupted before sending",
};

const SLOW_REFRESH_MS = 300;

export function ReportCard({ toolCallId, args, respond }) {
  const call = useSession().call(toolCallId, { inPage: true });
  const [edits, setEdits] = useState(null);
  const answer = call.phase === "done" ? parse(textOf(call.result)) : null;
  const { title, total } = { ...args, ...edits, ...answer?.report };
  const asking = call.phase === "working" && Boolean(respond);
  const complete = isText(title) && Number.isFinite(total);

  const { approve, reject, pending, failed } = useDecision(
    async (approved) => {
      if (approved) await post("/api/reports", { title, total });
      // The pause keeps the buttons up for a second click, however fast the backend is.
      if (planted("double-submit")) await new Promise((resolve) => setTimeout(resolve, SLOW_REFRESH_MS));
      await respond({ approved, report: { title, total } });
    },
    { open: asking, once: !planted("double-submit") },
  );

  const sum = planted("crash-partial-args") ? `$${total.toFixed(2)}` : money(total);
  const phase = asking ? "asking" : answer?.approved === false ? "declined" : call.phase;
  return (
    <Card title={`${text(title, "Untitled")}, ${sum}`} phase={phase} labels={LABELS}>
      {asking && (
        <fieldset disabled={pending}>
          {edits && <ReportFields title={title} total={total} onChange={setEdits} />}
          {!complete && <div>Give it a title and a total first.</div>}
          {failed && <div role="alert">That did not go through. Try again.</div>}
          <button type="button" disabled={!complete} onClick={approve}>
            Approve
          </button>
          <button type="button" disabled={Boolean(edits)} onClick={() => setEdits({})}>
            Edit
          </button>
          <button type="button" onClick={reject}>
            Reject
          </button>
        </fieldset>
      )}
    </Card>
  );
}
