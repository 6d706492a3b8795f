import { useInterrupt } from "@copilotkit/react-core/v2";
import { Approval } from "./Approval.jsx";

/** Shows a prompt in a CopilotKit chat for each open interrupt, or one for a legacy `on_interrupt` event. */
export function useApprovalPrompts() {
  useInterrupt({
    render: ({ interrupt, interrupts, resolve }) =>
      interrupt ? (
        interrupts.map(({ id, message }) => (
          <Approval key={id} question={message} onAnswer={(answer) => resolve(answer, id)} />
        ))
      ) : (
        <Approval onAnswer={resolve} />
      ),
  });
}
