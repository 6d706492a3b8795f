import { Component, useEffect, useLayoutEffect, useState } from "react";
import { planted } from "./bugs.js";

export function Orders({ desk }) {
  const [removed, setRemoved] = useState([]);
  const { orders } = desk.agent.state;
  const remove = (number) =>
    planted("delete-local") ? setRemoved([...removed, number]) : desk.removeOrder(number);
  return (
    <ul id="orders">
      {(Array.isArray(orders) ? orders : [])
        .filter((number) => !removed.includes(number))
        .map((number) => (
          <li key={number} className={number === desk.highlighted ? "marked" : ""}>
            #{number}
            <button type="button" aria-label={`Delete ${number}`} onClick={() => remove(number)}>
              ×
            </button>
          </li>
        ))}
    </ul>
  );
}

export function Note({ desk }) {
  const [note, setNote] = useState("");
  useEffect(() => {
    const suggest = (text) => setNote((typed) => (planted("suggestion-overwrites") ? text : typed || text));
    return desk.agent.subscribe({
      onCustomEvent: ({ event }) => void (event.name === "suggestion" && suggest(event.value)),
      onRunErrorEvent: () => void (planted("note-lost") && setNote("")),
    }).unsubscribe;
  }, [desk]);
  return <input id="note" aria-label="Note" value={note} onChange={({ target }) => setNote(target.value)} />;
}

/** An ornament that fails is left out, and React tells only the console. */
export class Optional extends Component {
  state = { failed: false };
  static getDerivedStateFromError = () => ({ failed: true });
  render() {
    return this.state.failed ? null : this.props.children;
  }
}

export function Usage({ tokens }) {
  const [bar, setBar] = useState({ width: 0 });
  useLayoutEffect(() => {
    if (planted("update-depth") || bar.width !== tokens / 10) setBar({ width: tokens / 10 });
  });
  return <hr style={bar} />;
}
