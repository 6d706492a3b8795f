import { CopilotChat, useAgentContext, useInterrupt, useRenderTool } from "@copilotkit/react-core/v2";
import { z } from "zod";
import { planted } from "./bugs.js";
import { Prompt } from "./cards/Prompt.jsx";
import { SearchCard } from "./cards/SearchCard.jsx";
import { ToolCard } from "./cards/ToolCard.jsx";
import { RunNotice } from "./RunNotice.jsx";
import { useSession } from "./session.jsx";
import { useSubmitReport } from "./useSubmitReport.jsx";

const LABELS = { chatInputPlaceholder: "Ask about your expenses" };
const LOCKED = { textArea: { disabled: true } };

export function Assistant({ onApproved }) {
  const { agent, agentId, threadId, runs, stop } = useSession();

  useAgentContext({ description: "user locale", value: "en-US" });
  useRenderTool({ name: "*", render: (props) => <ToolCard {...props} /> });
  useRenderTool({
    name: "search_receipts",
    parameters: z.object({ query: z.string() }),
    render: (props) => <SearchCard {...props} />,
  });
  useSubmitReport();
  useInterrupt({
    agentId,
    render: ({ event, interrupts, resolve }) =>
      // The older `on_interrupt` event has no list, and no id.
      (interrupts.length > 0 ? interrupts : [{ message: event.value?.message }]).map(
        ({ id, message, toolCallId }) => (
          <Prompt
            key={id ?? "legacy"}
            question={message}
            onAnswer={async (approved) => {
              if (approved) await onApproved(toolCallId);
              else runs.decline(toolCallId);
              await resolve({ approved }, id);
            }}
          />
        ),
      ),
  });

  const locked = planted("locked-input") && agent.messages.length > 0 && !runs.finished;
  return (
    <aside aria-label="Assistant">
      <RunNotice />
      <div className="chat">
        <CopilotChat
          agentId={agentId}
          threadId={threadId}
          labels={LABELS}
          onStop={stop}
          input={locked ? LOCKED : undefined}
        />
      </div>
    </aside>
  );
}
