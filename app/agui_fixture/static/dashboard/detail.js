// What an open row shows: its evidence, its held gates, and its fork form or comparison.
import { api, fetchRow, trialPath } from "../shared/api.js";
import { fill, h, printable, redraw } from "../shared/dom.js";
import { evidence } from "../shared/verdict.js";
import { comparisonOf, createForkForm } from "./fork.js";

/** @param {string} trial @param {string} gate */
function gateButton(trial, gate) {
  const notice = h("span", { role: "alert" });
  const onclick = () =>
    api(`${trialPath(trial)}/gates/${gate}`, "POST").catch((error) => fill(notice, error.message));
  const button = h("button", { type: "button", className: "primary", onclick }, `Release ${gate}`);
  return h("p", { className: "bar" }, "The stream is held at a gate.", button, notice);
}

/** @param {string | null} trial @param {string} caseId */
export function createDetail(trial, caseId) {
  const shown = h("div", { className: "stack" });
  const compared = h("div", { hidden: true });
  const forking = trial === null ? undefined : createForkForm(trial, caseId);

  async function refresh() {
    /** @type {Row | undefined} */
    let row;
    try {
      row = await fetchRow(trial, caseId);
    } catch (error) {
      redraw(shown, String(error), () => [h("p", { className: "callout fail" }, printable(String(error)))]);
    }
    if (!row) return;
    redraw(shown, row, () => [
      ...(row.gates ?? []).map((gate) => gateButton(trial ?? "", gate)),
      ...evidence(row),
    ]);
    compared.hidden = !row.forkOf;
    if (trial && row.forkOf) await comparisonOf(trial, compared);
    await forking?.refresh(row);
  }

  return { element: h("div", { className: "stack" }, shown, compared, forking?.element), refresh };
}
