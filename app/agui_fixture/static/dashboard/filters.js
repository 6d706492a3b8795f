// The search box, the verdict chips and the pager. Each only changes the address.
/** @import { TableView } from "../shared/replies.js" */

import { address, go, onAddress } from "../shared/address.js";
import { button, byId, fill, h, redraw } from "../shared/dom.js";

const search = byId("search", HTMLInputElement);
const [previous, next] = [byId("previous"), byId("next")];
/** @type {Map<string, HTMLButtonElement>} */
const chips = new Map();

const number = (/** @type {number} */ count) => count.toLocaleString("en");

/** @param {Record<string, string>} changes @param {"pushState" | "replaceState"} [how] */
const filter = (changes, how = "pushState") => go({ page: "", open: [], ...changes }, how);

function followAddress() {
  const [text, trial] = [address().get("q") ?? "", address().get("trial")];
  if (search.value !== text) search.value = text;
  redraw(byId("only"), trial, () => [
    trial && h("span", {}, "Only the trial ", h("code", {}, trial)),
    trial &&
      button("Show all trials", () => {
        search.focus();
        filter({ trial: "" });
      }),
  ]);
}

search.oninput = () => filter({ q: search.value }, "replaceState");
onAddress(followAddress);
followAddress();

/** A chip keeps its element, and so its focus, while its count changes. @param {Record<string, number>} counts */
function drawChips(counts) {
  const chosen = address().get("verdict") ?? "";
  const labels = [...new Set(["", ...Object.keys(counts), chosen])];
  const all = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const drawn = labels.map((label) => {
    const chip = chips.get(label) ?? button("", () => filter({ verdict: label }));
    chips.set(label, chip);
    chip.ariaPressed = String(label === chosen);
    const text = label ? `${label} ${number(counts[label] ?? 0)}` : `all ${number(all)}`;
    redraw(chip, text, () => [text]);
    return chip;
  });
  redraw(byId("verdicts"), labels, () => drawn);
}

/** @param {TableView} table */
export function drawFilters({ counts, total, page, pageSize }) {
  drawChips(counts);
  const range = `${number((page - 1) * pageSize + 1)}–${number(Math.min(total, page * pageSize))} of ${number(total)}`;
  fill(byId("range"), total ? range : "No row matches.");
  for (const [pager, to] of /** @type {const} */ ([
    [previous, page - 1],
    [next, page + 1],
  ])) {
    const exists = to >= 1 && (to - 1) * pageSize < total;
    pager.hidden = total <= pageSize;
    // A `disabled` button would lose the focus.
    pager.ariaDisabled = String(!exists);
    pager.onclick = () => exists && filter({ page: to > 1 ? String(to) : "" });
  }
}
