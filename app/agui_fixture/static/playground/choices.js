// The choice of one case and at most one of its bugs. The address holds it, so that Back and reload keep it.
import { address, go, onAddress } from "../shared/address.js";
import { byId, h } from "../shared/dom.js";
import { BUGS, CASES } from "./bugs.js";

const caseIds = /** @type {(keyof typeof CASES)[]} */ (Object.keys(CASES));

export function chosen() {
  const caseId = caseIds.find((id) => id === address().get("case")) ?? caseIds[0];
  const bugs = Object.entries(BUGS).filter(([, bug]) => bug.caseId === caseId);
  return { caseId, bug: bugs.find(([name]) => name === address().get("bug"))?.[0] ?? "" };
}

/** @param {"case" | "bug"} name @param {string} value @param {string} text */
function choice(name, value, text) {
  const onchange = () => go({ case: chosen().caseId, bug: "", trial: "", [name]: value }, "pushState");
  const input = h("input", { type: "radio", name, value, onchange });
  const label = h("label", { className: "choice" }, input, value || "none", h("small", {}, text));
  byId(`${name}s`).append(label);
  return { input, label };
}

const cases = caseIds.map((id) => choice("case", id, CASES[id].text));
const bugs = Object.entries({ "": { caseId: null, text: "The form is correct." }, ...BUGS }).map(
  ([name, { caseId, text }]) => ({ caseId, ...choice("bug", name, text) }),
);

function followAddress() {
  const now = chosen();
  for (const { input } of cases) input.checked = input.value === now.caseId;
  for (const { input, label, caseId } of bugs) {
    input.checked = input.value === now.bug;
    label.hidden = caseId !== null && caseId !== now.caseId;
  }
}

onAddress(followAddress);
followAddress();
