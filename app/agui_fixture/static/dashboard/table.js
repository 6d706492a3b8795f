// The results table. Only one page of rows is in the DOM, and a row keeps its elements between polls.
import { byId, fill, h, printable, redraw } from "../shared/dom.js";
import { badge, eventText, label } from "../shared/verdict.js";
import { createDetail } from "./detail.js";

const PAGE = 50;
const ORDER = ["fail", "fixed", "pending", "not-observed", "known", "pass", "not-run"];

const table = byId("results", HTMLTableElement);
const search = byId("search", HTMLInputElement);
const [previous, next] = [byId("previous", HTMLButtonElement), byId("next", HTMLButtonElement)];
/** @type {Map<string, ReturnType<typeof createEntry>>} */
let entries = new Map();
/** @type {Row[]} */
let rows = [];
let [verdict, start] = ["all", 0];

const linked = new URLSearchParams(location.search).get("trial");
search.value = linked ?? "";

const chips = ["all", ...ORDER].map((word) => {
  const onclick = () => {
    verdict = word;
    turnTo(0);
  };
  return { word, button: h("button", { type: "button", hidden: true, onclick }) };
});
fill(byId("verdicts"), ...chips.map(({ button }) => button));
search.oninput = () => turnTo(0);
previous.onclick = () => turnTo(start - PAGE);
next.onclick = () => turnTo(start + PAGE);

/** @param {number} first */
function turnTo(first) {
  start = first;
  draw();
}

/** @param {Row} row */
function cells(row) {
  const tag = (/** @type {string} */ text) => h("span", { className: "tag" }, text);
  const trial = printable(row.runId ?? "–");
  const sides = [row.divergence?.expected, row.divergence?.observed].map((event) => eventText(event));
  return [
    [badge(label(row)), !row.counts && tag(row.forkOf ? "fork" : "not counted"), row.gates && tag("held")],
    [h("span", { className: "mono", title: trial }, trial)],
    ...[...sides, row.firstDivergentIndex, row.ui.verdict, row.replay].map((value) => [
      h(
        "span",
        { className: /^(–|none|not-run)$/.test(String(value)) ? "mono muted" : "mono" },
        String(value),
      ),
    ]),
  ];
}

/** @param {Row} first */
function createEntry(first) {
  const opener = h("button", { type: "button", className: "opener", ariaExpanded: "false" }, first.caseId);
  const slots = cells(first).map(() => h("td"));
  const summary = h("tr", { className: "summary", onclick: toggle }, h("td", {}, opener), ...slots);
  const body = h("tbody", {}, summary);
  /** @type {ReturnType<typeof createDetail> | undefined} */
  let detail;

  function toggle() {
    detail = detail ? undefined : createDetail(first.runId, first.caseId);
    opener.ariaExpanded = String(Boolean(detail));
    if (detail) body.append(h("tr", {}, h("td", { colSpan: 8, className: "detail" }, detail.element)));
    else summary.nextSibling?.remove();
    detail?.refresh();
  }

  if (linked && first.runId === linked) toggle();
  return {
    body,
    refresh: () => detail?.refresh(),
    update(/** @type {Row} */ row) {
      for (const [at, content] of cells(row).entries()) redraw(slots[at], row, () => content);
    },
  };
}

function draw() {
  const text = search.value.trim().toLowerCase();
  const found = rows.filter((row) => `${row.caseId} ${row.runId ?? ""}`.toLowerCase().includes(text));
  const having = (/** @type {string} */ word) => found.filter((row) => word === "all" || label(row) === word);
  for (const { word, button } of chips) {
    const count = having(word).length;
    redraw(button, count, () => [`${word} ${count.toLocaleString("en")}`]);
    Object.assign(button, {
      hidden: !count && word !== verdict && word !== "all",
      ariaPressed: String(word === verdict),
    });
  }

  const matching = having(verdict);
  if (start >= matching.length) start = 0;
  const page = matching.slice(start, start + PAGE);
  const total = matching.length.toLocaleString("en");
  fill(byId("range"), page.length ? `${start + 1}–${start + page.length} of ${total}` : "No row matches.");
  previous.hidden = next.hidden = matching.length <= PAGE;
  previous.disabled = !start;
  next.disabled = start + PAGE >= matching.length;
  place(page);
}

/** @param {Row[]} page */
function place(page) {
  const [before, focused] = [entries, document.activeElement];
  entries = new Map();
  for (const row of page) {
    const key = JSON.stringify([row.runId, row.caseId]);
    const entry = before.get(key) ?? createEntry(row);
    entry.update(row);
    entries.set(key, entry);
  }
  for (const [key, { body }] of before) if (!entries.has(key)) body.remove();
  for (const [at, { body }] of [...entries.values()].entries()) {
    if (table.tBodies[at] !== body) table.insertBefore(body, table.tBodies[at] ?? null);
  }
  // Moving an element takes its focus away.
  if (focused instanceof HTMLElement && focused !== document.activeElement)
    focused.focus({ preventScroll: true });
}

/** Worst first, and newest first within a verdict. @param {Row[]} results */
export function showRows(results) {
  rows = results.reverse().sort((a, b) => ORDER.indexOf(label(a)) - ORDER.indexOf(label(b)));
  draw();
}

export const refreshOpenRows = () => Promise.all([...entries.values()].map((entry) => entry.refresh()));
