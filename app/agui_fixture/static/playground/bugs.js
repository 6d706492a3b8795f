/** Each planted bug, with the case that catches it. operation.js and form.js hold the faulty lines. */
export const BUGS = {
  "drops-failure": { caseId: "tool-failure", text: "The adapter loses the failed state." },
  "stays-running": { caseId: "tool-failure", text: "The failure arrives and the spinner stays." },
  "no-retry": { caseId: "tool-failure", text: "The error shows with no way to try again." },
  "takes-late-event": {
    caseId: "retry-after-failure",
    text: "An old attempt's state overwrites the current one.",
  },
  "runs-tool-early": { caseId: "approval-required", text: "The app runs the tool before approval." },
  "resumes-early": { caseId: "approval-required", text: "The app answers the approval itself." },
  "success-early": { caseId: "approval-required", text: "“Saved” shows while approval is being asked for." },
  "reports-nothing": { caseId: "tool-failure", text: "The observer is never called, which is not a pass." },
};

/** @typedef {(bug: keyof typeof BUGS) => boolean} Planted */
