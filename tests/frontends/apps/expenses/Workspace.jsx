import { useEffect } from "react";
import { Assistant } from "./Assistant.jsx";
import { planted } from "./bugs.js";
import { PageDecoys } from "./page/Decoys.jsx";
import { ExpenseTable } from "./page/ExpenseTable.jsx";
import { useSession } from "./session.jsx";
import { useAddExpense } from "./useAddExpense.js";
import { useLedger } from "./useLedger.js";

export function Workspace({ note, onNote, decoys }) {
  const { failure } = useSession().runs;
  const { expenses, add } = useLedger();
  const { drafts, release } = useAddExpense(add);

  useEffect(() => {
    if (failure && planted("note-lost")) onNote("");
  }, [failure, onNote]);

  return (
    <div className="columns">
      <main>
        {decoys && <PageDecoys />}
        <h2>This month</h2>
        <ExpenseTable expenses={[...expenses, ...drafts]} />
        <label htmlFor="note">Note</label>
        <textarea id="note" rows={3} value={note} onChange={({ target }) => onNote(target.value)} />
      </main>
      <Assistant onApproved={release} />
    </div>
  );
}
