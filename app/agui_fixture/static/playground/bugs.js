/** Each case, with what a correct form does in it. */
export const CASES = {
  "tool-failure": {
    text: "The agent's tool fails.",
    right:
      "A red error in the form is the right outcome: the tool was made to fail, and the form said so and offered a retry.",
  },
  "retry-after-failure": {
    text: "The tool fails, a retry succeeds, and then the first failure arrives again, late.",
    right:
      "The form showed the error, then the retry's success, and ignored the late event of the first attempt.",
  },
  "approval-required": {
    text: "The agent asks for approval before its tool runs.",
    right: "The form asked, and waited: nothing was saved or sent without an answer.",
  },
};

/** Each planted bug, with the case that catches it. operation.js and form.js hold the faulty lines. */
export const BUGS = /** @type {const} */ ({
  "drops-failure": { caseId: "tool-failure", text: "The adapter loses the failed state." },
  "stays-running": { caseId: "tool-failure", text: "The failure arrives and the spinner stays." },
  "no-retry": { caseId: "tool-failure", text: "The error shows with no way to try again." },
  "reports-nothing": { caseId: "tool-failure", text: "The observer is never called, which is not a pass." },
  "takes-late-event": {
    caseId: "retry-after-failure",
    text: "An old attempt's state overwrites the current one.",
  },
  "runs-tool-early": { caseId: "approval-required", text: "The app runs the tool before approval." },
  "resumes-early": { caseId: "approval-required", text: "The app answers the approval itself." },
  "success-early": { caseId: "approval-required", text: "“Saved” shows while approval is being asked for." },
});

/** @typedef {(bug: keyof typeof BUGS) => boolean} Planted */
