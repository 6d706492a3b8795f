// Gives the form a fresh trial for each Save, and shows the verdict once the form has finished.
/** @import { EvidenceView } from "../shared/replies.js" */
import { address, go, onAddress } from "../shared/address.js";
import { api, messageOf, SERVER } from "../shared/api.js";
import { byId, callout, copyButton, fill } from "../shared/dom.js";
import { badge, evidence, reveal } from "../shared/verdict.js";
import { CASES } from "./bugs.js";
import { chosen } from "./choices.js";
import { mountForm } from "./form.js";

// The server never counts a trial whose id begins with this.
const PREFIX = "~playground-";
const PRESS_SAVE = "Press Save to play the case.";

let session = { trial: "", ending: new AbortController() };

/** @param {string} verdict @param {string} hint @param {import("../shared/dom.js").Child[]} details */
function show(verdict, hint, ...details) {
  fill(byId("status"), verdict && badge(verdict));
  fill(byId("hint"), hint);
  fill(byId("verdict"), ...details);
  byId("open").hidden = !verdict || verdict === "pending";
}

/** @param {unknown} error */
const showError = (error) => show("", "", callout("fail", `${messageOf(error)} Press Save to try again.`));

async function showVerdict() {
  const [{ trial, ending }, { caseId, bug }] = [session, chosen()];
  /** @type {EvidenceView} */
  const view = await api(`/views/evidence?${new URLSearchParams({ trial, case: caseId })}`);
  if (ending.signal.aborted) return;
  if (view.verdict === "not-run") return show("", `The server no longer holds this trial. ${PRESS_SAVE}`);
  if (view.verdict === "pending") return show("", `This trial was left unfinished. ${PRESS_SAVE}`);
  const caught = bug && view.verdict === "fail" ? `The planted bug ${bug} was caught.` : "";
  const passed = `${CASES[caseId].right} Now choose a bug, and press Save again.`;
  show(view.verdict, view.verdict === "pass" ? passed : caught, ...evidence(view));
  reveal(byId("verdict"));
}

/**
 * Ends the last session, and gives the function that sends the form.
 * @param {string} trial @param {boolean} plays A form that is only drawn reports nothing.
 */
function begin(trial, plays) {
  session.ending.abort();
  session = { trial, ending: new AbortController() };
  byId("open", HTMLAnchorElement).href = `./?${new URLSearchParams({ trial })}`;
  const [{ caseId, bug }, { signal }] = [chosen(), session.ending];
  return mountForm({
    trial,
    caseId,
    turns: caseId === "retry-after-failure" ? 2 : 1,
    planted: (name) => name === bug,
    observer:
      plays && bug !== "reports-nothing"
        ? aguiFixture.create({ server: SERVER, trial, case: caseId })
        : undefined,
    signal,
    onWait: (hint) => show("pending", hint),
    onEnd: showVerdict,
    onError: showError,
  });
}

function followAddress() {
  const trial = address().get("trial") ?? "";
  if (trial && trial === session.trial) return;
  begin(trial, false);
  show("", trial ? "" : PRESS_SAVE);
  if (trial) showVerdict().catch(showError);
}

byId("profile").onsubmit = (event) => {
  event.preventDefault();
  if (byId("save").ariaDisabled === "true") return;
  const trial = PREFIX + Math.random().toString(36).slice(2, 10);
  const send = begin(trial, true);
  go({ trial });
  send();
};
byId("reset").onclick = () => go({ trial: "" });
byId("command").after(copyButton("Copy command", byId("command").textContent));

onAddress(followAddress);
followAddress();
