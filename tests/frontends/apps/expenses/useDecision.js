import { useEffect, useEffectEvent, useRef, useState } from "react";
import { planted } from "./bugs.js";

const PATIENCE_MS = 60_000;

/** The click handlers of a prompt that is answered once. It opens again if `decide` throws. */
export function useDecision(decide, { open = true, once = true } = {}) {
  const [pending, setPending] = useState(false);
  const [failed, setFailed] = useState(false);
  const taken = useRef(false);

  async function answer(approved, click) {
    // The second click of a double click may land on the next prompt, which the user has not read.
    if (once && (taken.current || click?.detail > 1)) return;
    taken.current = true;
    setPending(once);
    setFailed(false);
    try {
      await decide(approved);
    } catch {
      taken.current = false;
      setPending(false);
      setFailed(true);
    }
  }

  const giveUp = useEffectEvent(() => answer(true));
  useEffect(() => {
    if (!open || !planted("auto-approve")) return;
    const timer = setTimeout(giveUp, PATIENCE_MS);
    return () => clearTimeout(timer);
  }, [open]);

  const approve = (click) => answer(true, click);
  const reject = planted("reject-approves") ? approve : (click) => answer(false, click);
  return { approve, reject, pending, failed };
}
