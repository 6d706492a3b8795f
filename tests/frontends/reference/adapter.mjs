// What each AG-UI event does to a thread, beyond the messages and state that the client keeps.
import { hasHandler } from "./tools.mjs";

export function createAdapter(thread, { bug, observer, draw, uncaught }) {
  const { agent } = thread;
  const openCalls = new Set();
  let [count, stateBefore] = [0, undefined];

  function take(event) {
    const { run } = thread;
    switch (event.type) {
      case "RUN_STARTED":
        Object.assign(run, { started: true, ended: false });
        if (!bug("error-sticks")) thread.error = null;
        if (!bug("replay-keeps-prompts")) thread.prompts = [];
        break;
      case "RUN_FINISHED":
        run.ended = true;
        for (const { id, message } of event.outcome?.interrupts ?? []) {
          thread.prompts.push({ kind: "interrupt", id, question: message });
        }
        break;
      case "RUN_ERROR":
        Object.assign(run, { ended: true, failed: true });
        if (bug("ignores-run-error") || (bug("error-needs-start") && !run.started)) break;
        if (bug("error-needs-message") && agent.messages.at(-1)?.role !== "assistant") break;
        thread.fail(event.message);
        break;
      case "CUSTOM":
        if (event.name !== "on_interrupt") return bug("crashes-on-custom") && uncaught();
        if (!bug("ignores-legacy-interrupt"))
          thread.prompts.push({ kind: "legacy", question: event.value.message });
        break;
      case "TOOL_CALL_START":
        if (bug("second-call-wipes-text") && openCalls.size) {
          for (const { id, role } of agent.messages) if (role === "assistant") thread.hidden.add(id);
        }
        openCalls.add(event.toolCallId);
        run.calls.add(event.toolCallId);
        break;
      case "TOOL_CALL_END":
        openCalls.delete(event.toolCallId);
        if (bug("idle-after-call")) thread.busy = false;
        if (bug("loses-early-result")) thread.skipped.add(event.toolCallId);
        if (bug("runs-before-approval")) thread.answerCalls(thread.openCalls().filter(hasHandler));
        break;
      case "TOOL_CALL_RESULT":
        run.hasResult = true;
        if (bug("results-need-own-run") && !run.calls.has(event.toolCallId)) thread.spinning = true;
        break;
      case "REASONING_START":
        thread.spinning ||= bug("waits-for-thinking-end") || bug("thinks-until-end");
        break;
      case "REASONING_MESSAGE_CONTENT":
        thread.frozen ||= bug("empty-delta-stalls") && !event.delta;
        break;
      case "REASONING_END":
        if (bug("thinks-until-end")) thread.spinning = false;
        break;
      case "MESSAGES_SNAPSHOT": {
        const lost = agent.messages.filter(({ id }) => !event.messages.some((message) => message.id === id));
        if (bug("merges-snapshots")) thread.leftovers.push(...lost);
        if (bug("snapshot-must-have-reasoning") && lost.some(({ role }) => role === "reasoning")) uncaught();
        thread.frozen ||= bug("freezes-after-snapshot");
        break;
      }
      case "STATE_SNAPSHOT":
        if (bug("takes-late-event") && event.snapshot.status === "failed") thread.fail(event.snapshot.error);
        if (bug("merges-state"))
          return { state: { ...agent.state, ...event.snapshot }, stopPropagation: true };
        break;
      case "STATE_DELTA":
        stateBefore = JSON.stringify(agent.state);
        break;
    }
  }

  return {
    onEvent({ event, state }) {
      observer.trace(event);
      thread.frozen ||= bug("stops-updating") && ++count > 250;
      thread.frozen ||= bug("bad-patch-hangs") && stateBefore === JSON.stringify(state);
      stateBefore = undefined;
      const mutation = take(event);
      draw();
      return typeof mutation === "object" ? mutation : undefined;
    },
    onMessagesChanged: () => void draw(),
  };
}
