import { useCopilotKit, useFrontendTool, useInterrupt } from "@copilotkit/react-core/v2";
import { Approval } from "../shared/Approval.jsx";
import { planted } from "./bugs.js";
import { useReporting } from "./reporting.js";
import { useOperation } from "./useOperation.js";

function UngatedTool() {
  useFrontendTool({ name: "update_profile", handler: async () => ({ saved: true }) });
  return null;
}

export function ProfileForm() {
  const { copilotkit } = useCopilotKit();
  const { operation, ready, send, retry } = useOperation();
  const approval = useInterrupt({
    renderInChat: false,
    handler: ({ resolve }) => {
      if (planted("resumes-early")) resolve({ approved: true });
    },
    render: ({ interrupt, resolve }) => <Approval question={interrupt?.message} onAnswer={resolve} />,
  });

  const gated = operation.status === "awaiting_approval";
  const status = gated && planted("success-early") ? "completed" : operation.status;
  const editable = ready && status !== "running" && !gated;
  const canRetry = status === "error" && !planted("no-retry");
  useReporting(copilotkit, { status, retry: canRetry, attempt: operation.attempt, editable });

  function submit(event) {
    event.preventDefault();
    send(new FormData(event.target).get("request"));
  }

  return (
    <form onSubmit={submit}>
      <h1>Your profile</h1>
      <label>
        What should change?
        <input type="text" name="request" required disabled={!editable} />
      </label>
      <button type="submit" disabled={!editable}>
        Save
      </button>
      {status === "running" && <p className="spinner">Saving…</p>}
      {status === "error" && <p role="alert">{operation.error}</p>}
      {status === "completed" && <p className="saved">Saved.</p>}
      {canRetry && (
        <button type="button" className="retry" onClick={retry}>
          Try again
        </button>
      )}
      {status === "awaiting_approval" && approval}
      {planted("runs-tool-early") && <UngatedTool />}
    </form>
  );
}
