// Stock CopilotKit v2 chat.
import {
  CopilotChat,
  CopilotKitProvider,
  useAgentContext,
  useDefaultRenderTool,
  useFrontendTool,
  useHumanInTheLoop,
  useThreads,
} from "@copilotkit/react-core/v2";
import "@copilotkit/react-core/v2/styles.css";
import { Approval } from "../shared/Approval.jsx";
import { confirmAction, locale, resetTheme, setTheme } from "../shared/capabilities.js";
import { useApprovalPrompts } from "../shared/interrupts.jsx";
import { mount } from "../shared/mount.jsx";
import { settings } from "../shared/settings.js";
import { NewChat, useStoredThread } from "../shared/thread.jsx";

function ThreadList() {
  const { threads, renameThread, deleteThread } = useThreads({ agentId: "default" });
  return (
    <nav aria-label="Threads">
      {threads.map(({ id, name }) => (
        <p key={id}>
          {name ?? "Untitled"}
          <button type="button" onClick={() => renameThread(id, "Kept")}>
            Rename
          </button>
          <button type="button" onClick={() => deleteThread(id)}>
            Delete
          </button>
        </p>
      ))}
    </nav>
  );
}

function Chat() {
  const [threadId, startThread] = useStoredThread();
  useAgentContext(locale);
  useDefaultRenderTool();
  useFrontendTool(setTheme);
  useFrontendTool(resetTheme);
  useHumanInTheLoop({
    ...confirmAction,
    render: ({ args, respond }) =>
      respond ? <Approval question={args.question} onAnswer={respond} /> : <p>{args.question}</p>,
  });
  useApprovalPrompts();
  return (
    <>
      <NewChat onClick={startThread} />
      {settings.threads && <ThreadList />}
      <main>
        <CopilotChat threadId={threadId} />
      </main>
    </>
  );
}

mount(
  <CopilotKitProvider
    runtimeUrl={settings.runtimeUrl}
    useSingleEndpoint={settings.useSingleEndpoint}
    enableInspector={false}
  >
    <Chat />
  </CopilotKitProvider>,
);
