// What an open row shows: its evidence, its held gates, what to do next, and its forks.
/** @import { DetailView } from "../shared/replies.js" */
import { agentUrl, api, trialPath } from "../shared/api.js";
import { button, copyButton, h, prose, redraw } from "../shared/dom.js";
import { evidence } from "../shared/verdict.js";
import { act } from "./actions.js";
import { createForkForm, drawComparison } from "./fork.js";
import { stepThrough } from "./stepping.js";

/** @param {string} trial @param {string} gate @param {HTMLElement} notice */
function gateButton(trial, gate, notice) {
  const release = button(`Release ${gate}`, () =>
    act(notice, () => api(`${trialPath(trial)}/gates/${gate}`, "POST")),
  );
  release.className = "primary";
  return h("p", { className: "bar" }, "The stream is held at a gate.", release);
}

/** @param {string} caseId */
function howToPlay(caseId) {
  const command = `agui-fixture check http://localhost:3000 --case ${caseId}`;
  const url = agentUrl("dev-1", caseId);
  return h(
    "div",
    { className: "stack" },
    h(
      "p",
      { className: "bar" },
      "Play it at your running app:",
      h("code", {}, command),
      copyButton("Copy command", command),
    ),
    h(
      "p",
      { className: "bar" },
      "Or have your frontend POST to",
      h("code", {}, url),
      copyButton("Copy URL", url),
    ),
  );
}

/** @param {string} trial @param {string} caseId @param {HTMLElement} notice */
function actions(trial, caseId, notice) {
  const report = `results?${new URLSearchParams({ trial, case: caseId, format: "html" })}`;
  const clear = () => act(notice, () => api(`/results?${new URLSearchParams({ trial })}`, "DELETE"));
  return h(
    "p",
    { className: "bar" },
    h("a", { href: report }, "Open as a report"),
    button("Step through this trial", () => stepThrough(trial)),
    button("Clear this trial", clear),
  );
}

/** @param {string | null} trial @param {string} caseId */
export function createDetail(trial, caseId) {
  const [shown, notice] = [h("div", { className: "stack" }), h("div", { role: "alert" })];
  const forking = trial === null ? undefined : createForkForm(trial, caseId);
  const next = trial === null ? howToPlay(caseId) : actions(trial, caseId, notice);

  /** @param {DetailView} view */
  function update(view) {
    redraw(shown, [view.evidence, view.gates, view.comparison], () => [
      view.about && h("p", {}, h("strong", {}, "The case: "), ...prose(view.about)),
      ...view.gates.map((gate) => gateButton(trial ?? "", gate, notice)),
      ...evidence(view.evidence),
      view.comparison && drawComparison(view.comparison),
    ]);
    forking?.update(view);
  }

  return { element: h("div", { className: "stack" }, shown, forking?.element, next, notice), update };
}
