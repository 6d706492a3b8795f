// Draws the evidence of one row, as the server has worded it.
/** @import { EvidenceView, FindingView } from "./replies.js" */
import { callout, h, prose } from "./dom.js";

/** @param {string} label @param {string} [tone] */
export const badge = (label, tone = label) => h("span", { className: `badge ${tone}` }, label);

/** On a narrow screen, an event's name breaks between its words. @param {string} text */
const breakable = (text) => text.split(/(?<=_)/).flatMap((part) => [part, h("wbr")]);

/** @param {string[]} heads @param {{cells: string[], diverges?: boolean}[]} lines */
export function lanes(heads, lines) {
  const drawn = lines.map(({ cells, diverges }) => {
    const line = h("tr", {}, ...cells.map((text) => h("td", {}, ...breakable(text))));
    if (diverges) {
      line.className = "diverges";
      line.lastElementChild?.append(" ", h("strong", {}, "◀ first divergence"));
    }
    return line;
  });
  const head = h("tr", {}, ...heads.map((text) => h("th", {}, text)));
  return h("div", { className: "card flush" }, h("table", { className: "lanes" }, head, ...drawn));
}

/** @param {FindingView} finding @param {string} tone */
function finding({ message, code, layer, at }, tone) {
  const facts = [
    ["Code", code],
    ["Layer", layer],
    ["At", at],
  ].filter(([, value]) => value);
  return h(
    "div",
    { className: `callout finding ${tone}` },
    h("p", {}, ...prose(message)),
    h(
      "p",
      { className: "bar muted" },
      ...facts.map(([name, value]) => h("span", {}, `${name} `, h("code", {}, value))),
    ),
  );
}

/** @param {EvidenceView} view */
function states({ states, toolExecutions }) {
  const items = states.map(({ text, after }) =>
    h("li", {}, text, h("span", { className: "muted" }, ` ${after}`)),
  );
  return h(
    "div",
    { className: "card states" },
    h("h3", {}, "UI states"),
    items.length ? h("ol", {}, ...items) : h("p", {}, "None reported."),
    h("p", { className: "muted" }, `Tool executions: ${toolExecutions}`),
  );
}

/** @param {EvidenceView} view */
export function evidence(view) {
  const played = view.verdict !== "not-run";
  return [
    ...view.findings.map((each) => finding(each, view.verdict)),
    ...view.notes.map((note) => callout("note", note)),
    played && h("div", { className: "evidence" }, lanes(view.lanes, view.steps), states(view)),
    played && h("p", { className: "muted key" }, ...prose(view.lanesKey)),
  ];
}

/** Scrolls as little as it takes to show the findings, and then the first divergence. @param {Element} within */
export function reveal(within) {
  for (const part of [".finding", ".diverges"])
    within.querySelector(part)?.scrollIntoView({ block: "nearest" });
}
