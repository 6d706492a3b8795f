"use client";

import { CopilotKit } from "@copilotkit/react-core/v2";
import "@copilotkit/react-core/v2/styles.css";
import { useEffect, useState } from "react";
import { settings } from "../shared/settings.js";
import { useStoredThread } from "../shared/thread.jsx";
import { HeaderDecoys } from "./page/Decoys.jsx";
import { Unavailable } from "./page/Unavailable.jsx";
import { Session } from "./session.jsx";
import { Workspace } from "./Workspace.jsx";
import "./expenses.css";

// Left to itself, CopilotKit draws its error banner and its Inspector on localhost only.
const DEVTOOLS = settings.devtools ? {} : { showDevConsole: false, enableInspector: false };

export function App({ agentId = "default", runtimeUrl = settings.runtimeUrl }) {
  const [threadId, startThread] = useStoredThread();
  const [note, setNote] = useState("");
  const [decoys, setDecoys] = useState(false);
  // The server's HTML knows no query string, and the first render must match it.
  useEffect(() => setDecoys(settings.decoy), []);

  return (
    <div className="expenses">
      <header>
        <h1>Expenses</h1>
        <button type="button" onClick={startThread}>
          New chat
        </button>
        {decoys && <HeaderDecoys />}
      </header>
      <Unavailable>
        <CopilotKit
          runtimeUrl={runtimeUrl}
          agent={agentId}
          useSingleEndpoint={settings.useSingleEndpoint}
          {...DEVTOOLS}
        >
          <Session key={threadId} agentId={agentId} threadId={threadId}>
            <Workspace note={note} onNote={setNote} decoys={decoys} />
          </Session>
        </CopilotKit>
      </Unavailable>
    </div>
  );
}
