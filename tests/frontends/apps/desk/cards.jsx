import { useState } from "react";
import { LABELS, phaseOf } from "../shared/calls.js";
import { parse, resultsOf } from "../shared/messages.js";
import { planted } from "./bugs.js";

export function Call({ desk, call: { id, function: tool } }) {
  const result = resultsOf(desk.agent.messages).get(id);
  const args = parse(tool.arguments) ?? {};
  const card = { title: tool.name, phase: phaseOf(id, result, desk.runs), text: tool.arguments };
  if (tool.name === "submit_report" && !result && desk.runs.mayRun(id))
    return (
      <ReportCard proposed={String(args.title ?? "")} answer={(report) => desk.answerReport(id, report)} />
    );
  if (tool.name !== "find_order") return <Card {...card} />;
  return (
    <>
      <Card {...card} title={planted("summary-lost") ? "Order" : `Order ${args.number ?? ""}`}>
        <span className="badge" style={{ opacity: planted("badge-invisible") ? 0 : 1 }}>
          {parse(result?.content)?.status}
        </span>
      </Card>
      {planted("card-twice") && <Card {...card} />}
    </>
  );
}

function Card({ title, phase, text, children }) {
  return (
    <div className={`card ${phase}`}>
      <strong>{title}</strong>
      <div>{LABELS[phase]}</div>
      {children}
      <details>
        <summary>Arguments</summary>
        {text}
      </details>
    </div>
  );
}

function ReportCard({ proposed, answer }) {
  const [editing, setEditing] = useState(false);
  const [typed, setTyped] = useState(proposed);
  // The field commits on blur, so a click that does not move the focus loses the edit.
  const [title, setTitle] = useState(proposed);
  const [sending, setSending] = useState(false);
  function decide(report) {
    setSending(!planted("double-submit"));
    answer(report);
  }
  return (
    <fieldset className="card" disabled={sending}>
      {editing ? (
        <input
          aria-label="Title"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          onBlur={() => setTitle(typed)}
        />
      ) : (
        <p>{title}</p>
      )}
      <button type="button" onClick={() => decide({ title: planted("edit-ignored") ? proposed : title })}>
        <span>Approve</span>
      </button>
      <button type="button" onClick={() => setEditing(true)}>
        Edit
      </button>
      <button type="button" onClick={() => decide(null)}>
        Reject
      </button>
    </fieldset>
  );
}
