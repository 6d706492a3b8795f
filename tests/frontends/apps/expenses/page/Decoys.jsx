// Things that look like bugs to a tool that reads the screen, and are not.
import { useEffect, useState } from "react";
import { post } from "../api.js";
import { useSession } from "../session.jsx";

const TOAST_MS = 3000;
const ANALYTICS_MS = 2000;

function useEvery(ms, action) {
  useEffect(() => {
    const timer = setInterval(action, ms);
    return () => clearInterval(timer);
  }, [ms, action]);
}

const ping = () => post("/api/analytics", { event: "heartbeat" }).catch(() => {});

function Clock() {
  const [now, setNow] = useState(() => new Date());
  const [tick] = useState(() => () => setNow(new Date()));
  useEvery(1000, tick);
  return <time>{now.toLocaleTimeString("en-US")}</time>;
}

/** Shows for a while each time that `when` turns true. */
function Toast({ when, role, children }) {
  const [count, setCount] = useState(0);
  useEffect(() => {
    if (when) setCount((last) => last + 1);
  }, [when]);
  useEffect(() => {
    if (count === 0) return;
    const timer = setTimeout(() => setCount(0), TOAST_MS);
    return () => clearTimeout(timer);
  }, [count]);
  return (
    count > 0 && (
      <div key={count} className="toast" role={role}>
        {children}
      </div>
    )
  );
}

export function HeaderDecoys() {
  useEvery(ANALYTICS_MS, ping);
  return (
    <>
      <span className="spinner logo" role="img" aria-label="Logo" />
      <input type="text" aria-label="Search" placeholder="Search" />
      <Clock />
    </>
  );
}

export function PageDecoys() {
  const { finished, stopped, interrupts, failure } = useSession().runs;
  return (
    <>
      <div className="notice error" role="alert">
        Card payments failed to import last week. We are looking into the error.
      </div>
      <p>An expense whose category is undefined goes under Other.</p>
      <div className="toasts">
        <Toast when={finished && !stopped && interrupts.length === 0} role="status">
          Conversation saved
        </Toast>
        <Toast when={Boolean(failure)} role="alert">
          Request failed
        </Toast>
      </div>
    </>
  );
}
