// Draws one row of the results: the diagnosis, three lanes and the UI's states.
import { h, printable } from "./dom.js";

/** @typedef {{index?: number, expected?: string, emitted?: string, observed?: string, diverges?: boolean}} Step */

export const label = (/** @type {Row} */ row) => (row.known ? "known" : row.fixed ? "fixed" : row.verdict);

export const badge = (/** @type {string} */ word) =>
  h("span", { className: `badge ${word === "fixed" ? "fail" : word}` }, word);

/** @param {Traced | null | undefined} event @param {boolean} [named] Whether to name the operation. */
export function eventText(event, named) {
  if (!event) return "–";
  const operation = named ? `${printable(event.correlationId)} ` : "";
  return `${operation}${event.attempt}:${event.kind}${event.late ? " (late)" : ""}`;
}

/** @param {Partial<AguiFixture.UiState>} ui */
export function uiText({ status, also = [], attempt, retry, editable }) {
  const parts = [[status, ...also].join(" + "), attempt && `attempt ${attempt}`];
  return [...parts, retry && "retry offered", editable && "editable"].filter(Boolean).join(", ");
}

/**
 * Expected and observed pair by index. Each emitted event sits beside the expected one that it carries.
 * @param {Row} row @param {string[]} operations @param {boolean} named
 */
function stepsOf(row, operations, named) {
  const within = (/** @type {Traced | null | undefined} */ event) =>
    event && operations.includes(event.correlationId);
  const [expected, observed] = [row.expected.filter(within), row.observed.filter(within)];
  const unsent = row.emitted.filter(within).map((event) => eventText(event, named));
  const marked = within(row.divergence?.expected ?? row.divergence?.observed) && row.divergence?.index;
  /** @type {Step[]} */
  const steps = [];
  for (let index = 0; index < Math.max(expected.length, observed.length); index++) {
    const wanted = eventText(expected[index], named);
    const sent = unsent.splice(0, expected[index] ? unsent.indexOf(wanted) + 1 : unsent.length);
    const [emitted, seen] = [expected[index] && sent.pop(), eventText(observed[index], named)];
    steps.push(...sent.map((extra) => ({ emitted: extra })));
    steps.push({ index, expected: wanted, emitted, observed: seen, diverges: index === marked });
  }
  return steps.concat(unsent.map((emitted) => ({ emitted })));
}

/** @param {Row} row */
function lanes(row) {
  const names = [
    ...new Set([...row.expected, ...row.emitted, ...row.observed].map((event) => event.correlationId)),
  ];
  const groups = row.byOperation ? names.map((name) => [name]) : [names];
  const heads = ["#", "Expected", "Emitted", row.sensor ? `Observed (${row.sensor})` : "Observed"];
  const lines = groups
    .flatMap((group) => stepsOf(row, group, names.length > 1))
    .map(({ index, expected, emitted, observed, diverges }) =>
      h(
        "tr",
        { className: diverges ? "diverges" : "" },
        ...[String(index ?? ""), expected, emitted].map((text) => h("td", {}, text)),
        h("td", {}, observed, diverges && " ", diverges && h("strong", {}, "◀ first divergence")),
      ),
    );
  const head = h("tr", {}, ...heads.map((text) => h("th", {}, text)));
  return h("div", { className: "card flush" }, h("table", { className: "lanes" }, head, ...lines));
}

/** @param {Row} row */
function states({ ui, toolExecutions }) {
  const items = ui.states.map((state) => {
    const when = state.after ? ` after #${state.after - 1}` : "";
    return h("li", {}, uiText(state.ui), h("span", { className: "muted" }, when));
  });
  return h(
    "div",
    { className: "card states" },
    h("h3", {}, "UI states"),
    items.length ? h("ol", {}, ...items) : h("p", {}, "None reported."),
    ui.expected.status && h("p", { className: "muted" }, `Expected: ${uiText(ui.expected)}`),
    h("p", { className: "muted" }, `Tool executions: ${toolExecutions}`),
  );
}

/** @param {Row} row */
export function evidence(row) {
  /** @param {string} tone @param {string} lead @param {string} text */
  const callout = (tone, lead, text) =>
    h("p", { className: `callout ${tone}` }, h("strong", {}, `${lead}: `), printable(text));
  return [
    row.fixed && callout("fail", "fixed", "This known failure passes now. Remove it from known_failures."),
    row.diagnosis && callout("fail", row.diagnosis.layer, row.diagnosis.message),
    row.waitingFor && callout(row.verdict, row.verdict, row.waitingFor),
    row.reason && callout("known", "Listed because", row.reason),
    h("div", { className: "evidence" }, lanes(row), states(row)),
  ];
}
