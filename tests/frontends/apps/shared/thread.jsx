import { useState } from "react";
import { settings } from "./settings.js";

function remember(threadId) {
  sessionStorage.setItem("threadId", threadId);
  return threadId;
}

function storedThread() {
  // Next.js renders on the server first, where there is no storage and nothing connects.
  if (typeof window === "undefined") return "server";
  return sessionStorage.getItem("threadId") ?? remember(settings.threadId ?? crypto.randomUUID());
}

/** An explicit thread id that outlives a reload, which makes CopilotKit call /connect. */
export function useStoredThread() {
  const [threadId, setThreadId] = useState(storedThread);
  return [threadId, () => setThreadId(remember(crypto.randomUUID()))];
}

export function NewChat({ onClick }) {
  return (
    <header>
      <button type="button" className="new-chat" onClick={onClick}>
        New chat
      </button>
    </header>
  );
}
