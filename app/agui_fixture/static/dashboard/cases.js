// The cases on offer with their URLs, and the case files that do not load.
import { agentUrl, api } from "../shared/api.js";
import { byId, copyButton, h, redraw } from "../shared/dom.js";

const search = byId("case-search", HTMLInputElement);
const trial = byId("case-trial", HTMLInputElement);
/** @type {CaseSummary[]} */
let cases = [];

search.oninput = draw;
trial.oninput = draw;

/** @param {CaseSummary} summary */
function card({ id, description, symptom, suites, reports }) {
  const url = agentUrl(trial.value, id);
  const links = reports
    .filter((href) => /^https?:\/\//.test(href))
    .map((href, at) => h("a", { href, rel: "noreferrer", title: href }, `Report ${at + 1}`));
  return h(
    "article",
    { className: "card case" },
    h(
      "div",
      { className: "bar" },
      h("h3", {}, id),
      ...suites.map((suite) => h("span", { className: "tag" }, suite)),
    ),
    h("p", {}, description),
    symptom && h("p", { className: "muted" }, `Catches: ${symptom}`),
    h("code", {}, url),
    h(
      "div",
      { className: "bar" },
      copyButton("Copy URL", () => url),
      copyButton("Copy curl preview", () => `curl ${agentUrl("", id)}`),
      ...links,
    ),
  );
}

function draw() {
  const text = search.value.trim().toLowerCase();
  const found = cases.filter(({ id, description, symptom, suites }) =>
    [id, description, symptom, ...suites].join(" ").toLowerCase().includes(text),
  );
  redraw(byId("cases"), [found, trial.value], () => (found.length ? found.map(card) : ["No case matches."]));
}

export async function refreshCases() {
  /** @type {{cases: CaseSummary[], problems: string[]}} */
  const { cases: listed, problems } = await api("/cases");
  cases = listed.sort((a, b) => Number(b.suites.includes("core")) - Number(a.suites.includes("core")));
  draw();
  byId("problems").hidden = !problems.length;
  redraw(byId("problems"), problems, () =>
    problems.map((problem) =>
      h(
        "p",
        { className: "callout fail" },
        h("strong", {}, "A case file does not load: "),
        h("code", {}, problem),
      ),
    ),
  );
}
