import { useState } from "react";
import { planted } from "./bugs.js";
import { useSession } from "./session.jsx";

/** Says how the last run ended, if it did not end well. */
export function RunNotice() {
  const { failure, stopped } = useSession().runs;
  const [shown, show] = useState(null);
  if (failure !== shown && (failure || !planted("error-stays"))) show(failure);

  if (shown && !planted("no-error")) {
    return (
      <div className="notice error" role="alert">
        <strong>Something went wrong.</strong> {shown}
      </div>
    );
  }
  return (
    stopped && (
      <div className="notice" role="status">
        You stopped the answer.
      </div>
    )
  );
}
