import { query } from "../shared/settings.js";

const BUGS = [
  // A case of the app's own catches each of these.
  "edit-ignored", // Approve sends the agent's title, and not the edited one
  "no-highlight", // the handler keeps the order's number, and the rows compare it with their text
  "card-twice", // the order card is drawn beside the generic card, and not in its place
  "summary-lost", // the order card has the number only in its collapsed arguments
  "badge-invisible", // the order card's badge never fades in
  "delete-local", // Delete changes the page's copy of the state, and not the agent's
  "view-jumps", // the end of a run scrolls to the bottom
  "suggestion-overwrites", // a suggestion fills the note whatever it holds
  "update-depth", // the usage meter sets its state after every drawing
  "no-escape", // Escape is not bound to Stop
  // A built-in case catches each of these.
  "first-call-only", // a message gets a card for its first call
  "resume-adds-card", // a call that a later run repeats is taken for a new one
  "merges-snapshots", // a snapshot adds to the messages, and removes none
  "snapshot-closes-text", // a message that a snapshot holds takes no more text
  "drops-results", // tool results are trimmed from the request for a new message
  "reuses-run-id", // a frontend tool's result is sent under the id of the run that called it
  "activity-own-run", // a patch is matched only to an activity of the same run
  "resume-sticks", // the answer to an interrupt is kept until a run finishes
  "approved-tool-skipped", // a call that waited for approval is left to the backend
  "send-lost", // the text box is emptied even when its message was refused
  "draft-cleared", // the text box is emptied when a run ends
  "busy-after-refusal", // the spinner is not cleared when the client refuses a stream
  "regenerate-keeps", // Regenerate leaves the old answer in the thread
  "note-lost", // a failure resets the note
  "double-submit", // Approve stays live while the report is being sent
];

const chosen = query.get("bug")?.split(",").filter(Boolean) ?? [];
const unknown = chosen.find((bug) => !BUGS.includes(bug));
if (unknown) throw new Error(`Unknown bug "${unknown}". Choose from: ${BUGS.join(", ")}.`);

export const planted = (bug) => chosen.includes(bug);
