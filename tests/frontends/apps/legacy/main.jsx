// Stock legacy CopilotKit: the <CopilotKit> provider and the chat from @copilotkit/react-ui.
import { CopilotKit, useCopilotAction, useCopilotReadable } from "@copilotkit/react-core";
import { useDefaultRenderTool } from "@copilotkit/react-core/v2";
import { CopilotChat } from "@copilotkit/react-ui";
import "@copilotkit/react-ui/styles.css";
import { Approval } from "../shared/Approval.jsx";
import { confirmAction, locale, resetTheme, setTheme } from "../shared/capabilities.js";
import { useApprovalPrompts } from "../shared/interrupts.jsx";
import { mount } from "../shared/mount.jsx";
import { settings } from "../shared/settings.js";
import { NewChat, useStoredThread } from "../shared/thread.jsx";

function Chat() {
  useCopilotReadable(locale);
  useCopilotAction({ ...setTheme, parameters: [{ name: "theme", type: "string" }] });
  useCopilotAction({ ...resetTheme, parameters: [] });
  useCopilotAction({
    ...confirmAction,
    parameters: [{ name: "question", type: "string" }],
    renderAndWaitForResponse: ({ args, respond }) =>
      respond ? <Approval question={args.question} onAnswer={respond} /> : <p>{args.question}</p>,
  });
  // The legacy API has no built-in tool card and no hook for standard interrupts.
  useDefaultRenderTool();
  useApprovalPrompts();
  return <CopilotChat />;
}

function App() {
  const [threadId, startThread] = useStoredThread();
  return (
    <CopilotKit
      runtimeUrl={settings.runtimeUrl}
      useSingleEndpoint={settings.useSingleEndpoint}
      threadId={threadId}
      enableInspector={false}
    >
      <NewChat onClick={startThread} />
      <main>
        <Chat />
      </main>
    </CopilotKit>
  );
}

mount(<App />);
