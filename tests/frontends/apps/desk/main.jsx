import { useLayoutEffect, useReducer, useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import { textOf } from "../shared/messages.js";
import { planted } from "./bugs.js";
import { Call } from "./cards.jsx";
import { Desk } from "./desk.js";
import { Note, Optional, Orders, Usage } from "./side.jsx";
import "../plain/plain.css";
import "./desk.css";

function Message({ desk, message }) {
  if (message.role === "activity") return <p className="card">{Object.values(message.content).join(" ")}</p>;
  if (message.role === "user") return <p className="user">{textOf(message)}</p>;
  if (message.role !== "assistant") return null;
  const calls = message.toolCalls?.slice(0, planted("first-call-only") ? 1 : undefined);
  return (
    <div>
      <h2>Assistant</h2>
      <p>{textOf(message)}</p>
      {calls?.map((call) => (
        <Call key={call.id} desk={desk} call={call} />
      ))}
    </div>
  );
}

/** The latest question stays at the top while its answer grows below. */
function Thread({ desk }) {
  const { messages } = desk.agent;
  const [list, { running }] = [useRef(), desk.runs];
  useLayoutEffect(() => {
    if (running) [...list.current.querySelectorAll(".user")].at(-1)?.scrollIntoView();
    else if (planted("view-jumps")) list.current.scrollTop = list.current.scrollHeight;
  }, [running, list]);
  return (
    <div id="thread" ref={list}>
      {messages.map((message) => (
        <Message key={message.id} desk={desk} message={message} />
      ))}
    </div>
  );
}

function Composer({ desk }) {
  const [draft, setDraft] = useState("");
  const { running, finished } = desk.runs;
  useLayoutEffect(() => {
    if (!running && planted("draft-cleared")) setDraft("");
  }, [running]);
  function submit(event) {
    event.preventDefault();
    if (desk.send(draft) || planted("send-lost")) setDraft("");
  }
  return (
    <form onSubmit={submit} onKeyDown={({ key }) => key === "Escape" && !planted("no-escape") && desk.stop()}>
      <input aria-label="Message" value={draft} onChange={({ target }) => setDraft(target.value)} />
      <button type="submit">Send</button>
      {running && (
        <button type="button" onClick={() => desk.stop()}>
          Stop
        </button>
      )}
      {finished && (
        <button type="button" onClick={() => desk.regenerate()}>
          Regenerate
        </button>
      )}
    </form>
  );
}

function App() {
  const [, redraw] = useReducer((count) => count + 1, 0);
  const [desk] = useState(() => new Desk(redraw));
  const { running, failure, stopped, interrupts } = desk.runs;
  const { tokens } = desk.agent.state;
  return (
    <>
      <aside>
        <Orders desk={desk} />
        <Note desk={desk} />
        <Optional>{tokens && <Usage tokens={tokens} />}</Optional>
      </aside>
      <main>
        <Thread desk={desk} />
        {interrupts.length > 0 && (
          <div className="prompt">
            <p>{interrupts.map(({ message }) => message).join(" ")}</p>
            <button type="button" onClick={() => desk.answerInterrupts(true)}>
              Approve
            </button>
            <button type="button" onClick={() => desk.answerInterrupts(false)}>
              Reject
            </button>
          </div>
        )}
        {(running || (desk.refused && planted("busy-after-refusal"))) && <progress aria-label="Answering" />}
        {failure && <p role="alert">Something went wrong. {failure}</p>}
        {stopped && <p role="status">You stopped the answer.</p>}
        <Composer desk={desk} />
      </main>
    </>
  );
}

createRoot(document.getElementById("root")).render(<App />);
