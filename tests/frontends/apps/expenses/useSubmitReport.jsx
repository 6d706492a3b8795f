import { useFrontendTool } from "@copilotkit/react-core/v2";
import { useState } from "react";
import { z } from "zod";
import { remember } from "./answers.js";
import { ReportCard } from "./cards/ReportCard.jsx";
import { useSession } from "./session.jsx";

/**
 * Offers `submit_report`, which a person answers. `useHumanInTheLoop` would also wait on the call of a failed
 * run, and the chat sends nothing while it waits.
 */
export function useSubmitReport() {
  const { runs, threadId } = useSession();
  const [waiting] = useState(() => new Map());

  useFrontendTool({
    name: "submit_report",
    type: "human-in-the-loop",
    description: "Ask the user to approve an expense report, and send it to finance if they do.",
    parameters: z.object({ title: z.string(), total: z.number() }),
    async handler(_args, { toolCall: { id }, signal }) {
      if (!runs.mayRun(id)) throw new Error("The run did not finish.");
      const answer = await new Promise((resolve, reject) => {
        waiting.set(id, resolve);
        signal?.addEventListener("abort", () => reject(new Error("The user did not answer.")));
      }).finally(() => waiting.delete(id));
      return remember(threadId, id, answer);
    },
    render: (props) => (
      <ReportCard
        {...props}
        respond={
          props.status === "executing" ? (answer) => waiting.get(props.toolCallId)?.(answer) : undefined
        }
      />
    ),
  });
}
