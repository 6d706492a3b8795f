// Makes a fork, and shows where a fork left its original.
/** @import { ComparisonView, DetailView, Forks, ForkView } from "../shared/replies.js" */
import { agentUrl, api, trialPath } from "../shared/api.js";
import { button, copyButton, h, redraw } from "../shared/dom.js";
import { lanes } from "../shared/verdict.js";
import { act } from "./actions.js";

/** @type {Record<string, {label: string, example: string}>} */
const CONDITIONS = {
  result: { label: "the tool's result (JSON)", example: '{"saved": true}' },
  error: { label: "the tool's error", example: "The service timed out" },
  input: { label: "the user's input", example: "Change my name to Grace Hopper" },
  at: { label: "how the stream goes on", example: "" },
  fork: { label: "the conversation", example: "" },
};
const ENDINGS = {
  "run-error": "RUN_ERROR",
  drop: "a broken connection",
  close: "an early close",
  stop: "a wait for Stop",
};

/** @param {ComparisonView} comparison */
export const drawComparison = ({ outcome, detail, columns, sides }) =>
  h(
    "div",
    { className: "comparison stack" },
    h("p", {}, h("strong", {}, outcome), ` ${detail}`),
    lanes(
      columns,
      sides.map((cells) => ({ cells })),
    ),
  );

/** @param {string} text */
function parseResult(text) {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(
      'The result must be JSON, such as `{"saved": true}`. Put names and text in double quotes.',
    );
  }
}

/** The second click of a double click must not act again. @param {MouseEvent} event */
function firstClickOnly(event) {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}

/** @param {ForkView} fork @param {string} caseId @param {HTMLElement} notice */
function drawFork({ id, comparison }, caseId, notice) {
  if (comparison) {
    const link = h("a", { href: `?${new URLSearchParams({ trial: id })}` }, "Open the fork");
    return [drawComparison(comparison), h("p", {}, link)];
  }
  const url = agentUrl(id, caseId);
  const play = () => act(notice, () => api(`/views/play?${new URLSearchParams({ fork: id })}`, "POST"));
  const choices = [h("code", {}, url), copyButton("Copy URL", url), button("Play without a frontend", play)];
  return [h("p", { className: "bar" }, "Have your frontend POST to", ...choices)];
}

/** @param {string} trial @param {string} caseId */
export function createForkForm(trial, caseId) {
  const condition = h("select", { ariaLabel: "Condition", onchange: showCondition });
  const attempt = h("input", { type: "number", min: "1", max: "100", value: "1", required: true });
  const attemptField = h("label", { className: "bar" }, "of attempt", attempt);
  const value = h("input", { className: "value", ariaLabel: "New value" });
  const turn = h("input", { type: "number", min: "1", value: "1", required: true });
  const index = h("input", { type: "number", min: "0", value: "0", required: true });
  const place = [
    h("label", { className: "bar" }, "in turn", turn),
    h("label", { className: "bar" }, "after event", index),
  ];
  const endings = Object.entries(ENDINGS).map(([name, label]) => h("option", { value: name }, label));
  const then = h("select", { ariaLabel: "Ending" }, ...endings);
  const named = h("select", { className: "value", ariaLabel: "Named fork" });
  const [notice, latest] = [h("div", { role: "alert" }), h("div", { className: "stack", role: "status" })];

  function showCondition() {
    value.value = CONDITIONS[condition.value].example;
    attemptField.hidden = !["result", "error"].includes(condition.value);
    value.hidden = !value.value;
    for (const field of [...place, then]) field.hidden = condition.value !== "at";
    named.hidden = condition.value !== "fork";
    if (!named.hidden && !named.length) act(notice, listForks);
  }

  async function listForks() {
    /** @type {Forks} */
    const { forks } = await api(`${trialPath(trial)}/cases/${caseId}/forks`);
    named.replaceChildren(...forks.map(({ name, title }) => h("option", { value: name }, title)));
  }

  function change() {
    if (condition.value === "input") return { input: value.value };
    if (condition.value === "fork") return { fork: named.value };
    if (condition.value === "at") {
      // biome-ignore lint/suspicious/noThenProperty: the API has this name, and the object is never awaited.
      return { at: { turn: turn.valueAsNumber, index: index.valueAsNumber }, then: then.value };
    }
    const response =
      condition.value === "error" ? { error: value.value } : { result: parseResult(value.value) };
    return { toolResponse: { attempt: attempt.valueAsNumber, ...response } };
  }

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    act(notice, async () => api(`${trialPath(trial)}/fork`, "POST", { caseId, change: change() }));
  }

  const submit = h("button", { type: "submit", className: "primary" }, "Fork");
  const element = h(
    "details",
    { className: "fork stack" },
    h("summary", {}, "Fork this trial with one condition changed"),
    h(
      "form",
      { className: "bar", onsubmit },
      "Change",
      condition,
      attemptField,
      ...place,
      "to",
      value,
      then,
      named,
      submit,
    ),
    notice,
    latest,
  );
  element.addEventListener("click", firstClickOnly, { capture: true });

  /** @param {DetailView} view */
  function update({ played, runsTool, latestFork }) {
    element.hidden = !played;
    if (!condition.length) {
      const offered = runsTool ? Object.keys(CONDITIONS) : ["input", "at", "fork"];
      condition.append(...offered.map((name) => h("option", { value: name }, CONDITIONS[name].label)));
      element.open = Boolean(latestFork);
      showCondition();
    }
    redraw(latest, latestFork, () => (latestFork ? drawFork(latestFork, caseId, notice) : []));
  }

  return { element, update };
}
