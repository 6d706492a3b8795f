import { isText } from "../format.js";
import { useDecision } from "../useDecision.js";

/** The question that an interrupt asks. */
export function Prompt({ question, onAnswer }) {
  const { approve, reject, pending } = useDecision(onAnswer);
  return (
    <section className="card asking">
      <h3>{isText(question) ? question : "Go ahead?"}</h3>
      <fieldset disabled={pending}>
        <button type="button" onClick={approve}>
          Approve
        </button>
        <button type="button" onClick={reject}>
          Reject
        </button>
      </fieldset>
    </section>
  );
}
