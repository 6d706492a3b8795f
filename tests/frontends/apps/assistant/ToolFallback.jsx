function label(status) {
  if (status.type === "incomplete" && status.reason === "cancelled") return "Cancelled tool";
  return "Used tool";
}

const text = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));

/** The card for any tool call. `data-status` is the part's own status, which the template shows as an icon. */
export function ToolFallback({ toolName, argsText, result, status, isError }) {
  return (
    <div className="aui-tool-fallback-root" data-status={status.type} data-error={Boolean(isError)}>
      <div className="aui-tool-fallback-trigger">
        {label(status)}: <b>{toolName}</b>
      </div>
      <pre className="aui-tool-fallback-args">{argsText}</pre>
      {status.error ? <div className="aui-tool-fallback-error">{text(status.error)}</div> : null}
      {result === undefined ? null : <pre className="aui-tool-fallback-result">{text(result)}</pre>}
    </div>
  );
}
