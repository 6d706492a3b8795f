import { LABELS } from "../../shared/calls.js";
import { planted } from "../bugs.js";
import { useSession } from "../session.jsx";

const Spinner = () => <span className="spinner" aria-hidden="true" />;

export function Card({ title, phase, labels, children }) {
  return (
    <section className={`card ${phase}`}>
      <h3>{title}</h3>
      <div className="status">
        {phase === "working" && <Spinner />}
        {labels?.[phase] ?? LABELS[phase]}
      </div>
      {children}
    </section>
  );
}

export function Details({ name, phase, status }) {
  const waiting = planted("collapsed-spinner") ? status !== "complete" : phase === "working";
  return (
    <details>
      <summary>Details</summary>
      <div>Tool: {name}</div>
      {waiting && (
        <div>
          <Spinner />
          Waiting for the server
        </div>
      )}
    </details>
  );
}

/** The phase and result of a call that the backend runs. */
export function useBackendCall({ toolCallId, status }) {
  const { phase, result } = useSession().call(toolCallId);
  if (planted("spinner-stays") && phase === "interrupted" && status !== "complete")
    return { phase: "working" };
  return { phase: planted("error-as-success") && phase === "failed" ? "done" : phase, result };
}
