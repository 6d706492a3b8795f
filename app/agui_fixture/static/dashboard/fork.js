// Makes a fork, and shows where a fork left its original.
import { agentUrl, api, trialPath } from "../shared/api.js";
import { copyButton, fill, h, printable, redraw } from "../shared/dom.js";
import { eventText, uiText } from "../shared/verdict.js";

/** @type {Record<string, {label: string, example: string}>} */
const CONDITIONS = {
  result: { label: "the tool's result (JSON)", example: '{"saved": true}' },
  error: { label: "the tool's error", example: "The service timed out" },
  input: { label: "the user's input", example: "Change my name to Grace Hopper" },
};

/** @param {Comparison} comparison */
function drawComparison({ original, changed, source, divergence, ui }) {
  const condition = changed.attempt ? `the tool's response to attempt ${changed.attempt}` : "the input";
  const outcome = divergence ? `Diverges at index ${divergence.index}` : "No divergence";
  /** @param {string} name @param {Traced | null | undefined} event @param {AguiFixture.UiState[]} states */
  const side = (name, event, states) =>
    h(
      "tr",
      {},
      ...[name, eventText(event), states.map(uiText).join(" → ") || "–"].map((text) => h("td", {}, text)),
    );
  const table = h(
    "table",
    { className: "lanes" },
    h("tr", {}, ...["Trial", "Event", "UI from there on"].map((text) => h("th", {}, text))),
    side("original", divergence?.expected, ui.original),
    side("fork", divergence?.observed, ui.fork),
  );
  const detail = ` from ${printable(original)}, by what was ${source}. Changed: ${condition}.`;
  return h(
    "div",
    { className: "comparison stack" },
    h("p", {}, h("strong", {}, outcome), detail),
    h("div", { className: "card flush" }, table),
  );
}

/** @param {string} fork @param {HTMLElement} element */
export async function comparisonOf(fork, element) {
  const found = await api(`${trialPath(fork)}/comparison`).catch((error) => String(error.message));
  redraw(element, found, () => [
    typeof found === "string" ? h("p", { className: "muted" }, printable(found)) : drawComparison(found),
  ]);
}

/** @param {string} trial @param {string} caseId */
export function createForkForm(trial, caseId) {
  const options = Object.entries(CONDITIONS).map(([value, { label }]) => h("option", { value }, label));
  const condition = h("select", { ariaLabel: "Condition" }, ...options);
  const attempt = h("input", { type: "number", min: "1", max: "100", value: "1", required: true });
  const attemptField = h("label", { className: "bar" }, "of attempt", attempt);
  const value = h("input", { className: "value", ariaLabel: "New value", value: CONDITIONS.result.example });
  const [made, compared] = [h("div", { className: "bar", role: "status" }), h("div")];
  let [fork, turns] = ["", 1];

  condition.onchange = () => {
    value.value = CONDITIONS[condition.value].example;
    attemptField.hidden = condition.value === "input";
  };

  function change() {
    if (condition.value === "input") return { input: value.value };
    const response =
      condition.value === "error" ? { error: value.value } : { result: JSON.parse(value.value) };
    return { toolResponse: { attempt: attempt.valueAsNumber, ...response } };
  }

  /** Makes as many requests as the original did. A case may refuse or drop one on purpose. @param {string} url */
  async function play(url) {
    for (let turn = 0; turn < turns; turn++) {
      await fetch(url, { method: "POST" })
        .then((reply) => reply.text())
        .catch(() => {});
    }
  }

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    try {
      fork = (await api(`${trialPath(trial)}/fork`, "POST", { caseId, change: change() })).id;
      const url = agentUrl(fork, caseId);
      const player = h("button", { type: "button" }, "Play without a frontend");
      player.onclick = () => {
        player.disabled = true;
        play(url);
      };
      fill(
        made,
        "Point your frontend at",
        h("code", {}, url),
        copyButton("Copy URL", () => url),
        player,
      );
    } catch (error) {
      fill(made, h("p", { className: "callout fail" }, printable(/** @type {Error} */ (error).message)));
    }
  }

  const submit = h("button", { type: "submit", className: "primary" }, "Fork");
  const element = h(
    "details",
    { className: "fork stack", hidden: true },
    h("summary", {}, "Fork this trial with one condition changed"),
    h("form", { className: "bar", onsubmit }, "Change", condition, attemptField, "to", value, submit),
    made,
    compared,
  );
  return {
    element,
    async refresh(/** @type {Row} */ row) {
      element.hidden = row.verdict === "not-run";
      turns = row.emitted.filter((event) => event.kind === "request_received").length || 1;
      if (fork) await comparisonOf(fork, compared);
    },
  };
}
