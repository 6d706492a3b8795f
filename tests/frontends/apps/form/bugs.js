import { settings } from "../shared/settings.js";

const BUGS = [
  "drops-failure", // the adapter loses the failed state; RUN_ERROR still shows an error
  "stays-running", // the failure arrives and the spinner stays
  "no-retry", // the error shows with no way to try again
  "takes-late-event", // an old attempt's state overwrites the current one
  "runs-tool-early", // the gated tool is also a frontend tool, which CopilotKit runs at once
  "resumes-early", // the app answers the approval itself
  "success-early", // "Saved" shows while approval is still being asked for
  "reports-nothing", // the observer is loaded and never called
];

if (settings.bug && !BUGS.includes(settings.bug)) {
  throw new Error(`Unknown bug "${settings.bug}". Choose one of: ${BUGS.join(", ")}.`);
}

export const planted = (bug) => settings.bug === bug;
