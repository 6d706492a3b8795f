export function Approval({ question, onAnswer }) {
  return (
    <div className="approval">
      <div>{question ?? "Go ahead?"}</div>
      <button type="button" className="yes" onClick={() => onAnswer({ approved: true })}>
        Approve
      </button>
      <button type="button" className="no" onClick={() => onAnswer({ approved: false })}>
        Reject
      </button>
    </div>
  );
}
