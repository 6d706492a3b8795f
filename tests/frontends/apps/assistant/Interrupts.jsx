import { useAgUiInterrupts, useAgUiSubmitInterruptResponses } from "@assistant-ui/react-ag-ui";
import { useState } from "react";
import { Approval } from "../shared/Approval.jsx";

/** One prompt for each open interrupt. The run resumes when all of them have an answer. */
export function Interrupts() {
  const interrupts = useAgUiInterrupts();
  const submit = useAgUiSubmitInterruptResponses();
  const [responses, setResponses] = useState([]);
  const open = interrupts.filter(({ id }) => !responses.some(({ interruptId }) => interruptId === id));

  function answer(interruptId, payload) {
    const all = [...responses, { interruptId, status: "resolved", payload }];
    setResponses(open.length > 1 ? all : []);
    if (open.length === 1) submit(all);
  }

  return open.map(({ id, message }) => (
    <Approval key={id} question={message} onAnswer={(payload) => answer(id, payload)} />
  ));
}
