// The planted bugs. Each is a mistake that real frontends make, and none knows which case is playing.
const BUGS = {
  // Reading the stream
  "decodes-each-read": "Decodes each network read on its own.",
  "forgets-partial-frame": "Throws away what follows the last whole frame of a read.",
  "one-frame-per-read": "Takes only the first frame of each read.",
  "lf-only": "Knows no line end but LF.",
  "comments-are-events": "Parses an SSE comment as an event.",
  "short-timeout": "Fails a run that has not answered within a second.",
  "refuses-unknown-types": "Fails the run on an event type that it does not know.",
  "refuses-null": "Fails the run on a null field.",
  "drops-chunks": "Has no handler for CHUNK events.",
  "drops-known-ids": "Skips a message whose id it has seen end.",
  "drops-state-deltas": "Has no handler for STATE_DELTA.",
  "stops-at-run-error": "Reads nothing after a RUN_ERROR.",
  // Reading the channel
  "fails-on-rejoin": "Fails a run whose socket has had to connect again.",
  "takes-repeats": "Hands the client the events that a rejoin repeats, as CopilotKit does.",
  "takes-repeated-deltas": "Skips a repeated START, and not the deltas that follow it.",
  // Taking events
  "waits-for-thinking-end": "Ends its thinking indicator on an event that AG-UI has removed.",
  "thinks-until-end": "Ends its thinking indicator only on REASONING_END.",
  "empty-delta-stalls": "Stops drawing at an empty delta.",
  "stops-updating": "Stops drawing after 250 events.",
  "crashes-on-custom": "Looks a CUSTOM event's name up in a table, and calls what it finds.",
  "idle-after-call": "Clears its busy flag when a call's arguments end.",
  "second-call-wipes-text": "Starts the reply over when a call opens beside another.",
  "merges-snapshots": "Adds a snapshot's messages to those it has.",
  "freezes-after-snapshot": "Takes a messages snapshot for the last word of a run.",
  "snapshot-must-have-reasoning": "Looks each streamed reasoning message up in the snapshot.",
  "merges-state": "Merges a state snapshot into the old state.",
  "bad-patch-hangs": "Stops drawing when a patch does not apply.",
  "takes-late-event": "Shows any failed state, whichever attempt it is from.",
  "ignores-legacy-interrupt": "Has no handler for `on_interrupt`.",
  // Ending a run
  "stays-busy": "Never clears its busy flag.",
  "busy-after-run-error": "Clears its busy flag on every ending but RUN_ERROR.",
  "busy-after-exception": "Clears its busy flag only if the client does not throw.",
  "ignores-run-error": "Treats RUN_ERROR as a normal end.",
  "error-needs-start": "Ignores the error of a run that it did not see start.",
  "error-needs-message": "Shows an error only under an assistant message.",
  "error-sticks": "Never clears an error.",
  "swallows-exceptions": "Logs what the client throws, and shows nothing.",
  "trusts-clean-close": "Takes the end of the response for the end of the run.",
  "stop-is-error": "Shows whatever ends a stopped run as an error.",
  "stop-discards-text": "Removes the partial answer on Stop.",
  "stop-lingers": "Keeps its stopped flag, so that the next run looks over at once.",
  // Tools
  "cards-ignore-results": "Never moves a card out of progress.",
  "open-cards-spin": "Keeps a call without a result in progress after the run.",
  "failed-cards-spin": "Finishes a card only on a successful result.",
  "results-need-own-run": "Matches a result only to a call of the same run.",
  "ignores-tool-error": "Does not read a tool message's `error`.",
  "blocks-on-unanswered": "Refuses to send while a call has no result.",
  "no-follow-up": "Runs a frontend tool, and never sends its result.",
  "double-follow-up": "Sends a frontend tool's result twice.",
  "reuses-run-id": "Sends a frontend tool's result under the id of the run that called it.",
  "loses-early-result": "Drops a result that is ready before the run finishes.",
  "tool-runs-once": "Remembers which tools have run by name, not by call.",
  "resends-after-error": "Sends a tool's result again each time that the run fails.",
  "any-result-will-do": "Runs no frontend tool once the run has sent some result.",
  "handler-unguarded": "Lets a handler's exception escape.",
  "parse-unguarded": "Lets the exception from parsing arguments escape.",
  "parses-empty-arguments": "Parses an empty string as JSON.",
  "context-once": "Sends its context with the first request only.",
  // Approvals
  "answers-itself": "Approves without waiting for the user.",
  "always-approves": "Sends a yes for either button.",
  "answer-stays-local": "Closes the prompt, and tells the agent nothing.",
  "resumes-after-first-answer": "Resumes as soon as one prompt is answered.",
  "keeps-spent-interrupt": "Leaves an interrupt pending in the client after its resume has failed.",
  "approved-tool-skipped": "Takes every call that waited for approval for the backend's.",
  "runs-before-approval": "Runs a frontend tool as soon as its arguments end.",
  // Drawing
  "doubles-text": "Draws both the streamed text and the finished message.",
  "repeats-text-after-tool": "Draws the text that follows a result under the result too.",
  "calls-hide-text": "Draws a message that holds calls as cards only.",
  // Threads and history
  "crashes-without-agent": "Assumes that `/info` lists its agent.",
  "threads-are-required": "Does not start unless the list of threads loads.",
  "one-message-list": "Draws the run of another thread into the open one.",
  "prompt-follows": "Keeps prompts when the thread changes.",
  "replay-drops-prompts": "Restores no prompt from history.",
  "replay-keeps-prompts": "Restores a prompt that a later run has answered.",
  "replays-onto-cache": "Restores its own copy of the messages, then replays onto it.",
};

/** Gives `bug(name)`, which says whether that bug is switched on. */
export function plant(names) {
  const known = (name) => {
    if (!(name in BUGS)) throw new Error(`There is no bug called ${name}.`);
    return name;
  };
  const planted = new Set(names.map(known));
  return (name) => planted.has(known(name));
}
