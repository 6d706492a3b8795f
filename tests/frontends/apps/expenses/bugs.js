import { settings } from "../shared/settings.js";

const BUGS = [
  "spinner-stays", // cards trust CopilotKit's status, which stays inProgress after a failed run
  "collapsed-spinner", // only the closed <details> of a card trusts it
  "no-error", // a failed run has no notice
  "error-stays", // the notice is never cleared
  "locked-input", // the text box is locked for a run, and only RUN_FINISHED unlocks it
  "note-lost", // a failure resets the note field
  "crash-partial-args", // the three tools' cards read arguments that have not arrived
  "crash-empty-result", // the search card reads the first receipt of none
  "junk", // missing fields are formatted as they are
  "error-as-success", // the search card and the generic card take any result for a success
  "optimistic-row", // the row of a call that failed is not taken back
  "ignores-delta", // the table listens to snapshots only
  "handler-twice", // a listener saves the expense, and so does the handler
  "double-submit", // Approve stays live while the report is being sent
  "reject-approves", // in both prompts
  "auto-approve", // both prompts answer yes after 60 s
  "drops-results", // tool results are trimmed from the request for a new message
  "doubled-card", // a snapshot's calls are appended to those on screen
  "late-event", // the results and runs of an earlier attempt are taken
];

if (settings.bug && !BUGS.includes(settings.bug)) {
  throw new Error(`Unknown bug "${settings.bug}". Choose one of: ${BUGS.join(", ")}.`);
}

export const planted = (bug) => settings.bug === bug;
