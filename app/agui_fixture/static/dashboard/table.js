// The results table. A row keeps its elements between polls, and with them its focus and typed text.
/** @import { LineView, TableView } from "../shared/replies.js" */

import { address, go } from "../shared/address.js";
import { byId, focusOn, h, prose, redraw } from "../shared/dom.js";
import { badge, reveal } from "../shared/verdict.js";
import { createDetail } from "./detail.js";

const table = byId("results", HTMLTableElement);
/** @type {Map<string, ReturnType<typeof createEntry>>} */
let entries = new Map();

/** @param {string} key @param {boolean} open */
function setOpen(key, open) {
  const others = address()
    .getAll("open")
    .filter((other) => other !== key);
  go({ open: open ? [...others, key] : others });
}

/** @param {LineView} line @param {string} column */
function cell({ label, tone, tags, cells }, column) {
  if (column === "Verdict")
    return [badge(label, tone), ...tags.map((tag) => h("span", { className: "tag" }, tag))];
  return [h("span", { className: "mono", title: cells[column] }, cells[column])];
}

/** @param {LineView} first @param {string[]} columns */
function createEntry({ key, caseId, trial }, columns) {
  const opener = h("button", { type: "button", className: "opener" }, caseId);
  const slots = columns.map((column) =>
    h("td", { className: column.toLowerCase() }, column === "Case" && opener),
  );
  const reason = h("td", { colSpan: columns.length, className: "muted" });
  const onclick = () => setOpen(key, !detail);
  const why = h("tr", { className: "reason", onclick }, reason);
  const body = h("tbody", {}, h("tr", { className: "summary", onclick }, ...slots), why);
  /** @type {ReturnType<typeof createDetail> | undefined} */
  let detail;

  /** @param {LineView} line */
  function update(line) {
    for (const [at, column] of columns.entries()) {
      if (column !== "Case") redraw(slots[at], [line.cells[column], line.tags], () => cell(line, column));
    }
    redraw(reason, line.reason, () => prose(line.reason));
    why.hidden = !line.reason || Boolean(line.detail);
    opener.ariaExpanded = String(Boolean(line.detail));
    if (line.detail && !detail) {
      detail = createDetail(trial, caseId);
      body.append(h("tr", {}, h("td", { colSpan: columns.length, className: "detail" }, detail.element)));
    } else if (detail && !line.detail) {
      detail = undefined;
      why.nextSibling?.remove();
    }
    if (line.detail) detail?.update(line.detail);
  }

  return { body, update };
}

/** @param {TableView} view */
export function drawTable({ columns, lines }) {
  redraw(byId("columns"), columns, () =>
    columns.map((name) => h("th", { className: name.toLowerCase() }, name)),
  );
  const [before, focused] = [entries, document.activeElement];
  const wereOpen = new Set(table.querySelectorAll(".detail"));
  entries = new Map();
  for (const line of lines) {
    const entry = before.get(line.key) ?? createEntry(line, columns);
    entry.update(line);
    entries.set(line.key, entry);
  }
  for (const [key, { body }] of before) if (!entries.has(key)) body.remove();
  for (const [at, { body }] of [...entries.values()].entries()) {
    if (table.tBodies[at] !== body) table.insertBefore(body, table.tBodies[at] ?? null);
  }
  const opened = [...table.querySelectorAll(".detail")].find((detail) => !wereOpen.has(detail));
  if (opened) reveal(opened);
  // Moving or removing an element takes its focus away.
  if (
    focused instanceof HTMLElement &&
    focused !== document.body &&
    document.activeElement === document.body
  ) {
    focusOn(focused.isConnected ? focused : table);
  }
}
