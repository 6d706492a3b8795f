// The cases on offer with their URLs, and the case files that do not load.
/** @import { Cases, CaseSummary } from "../shared/replies.js" */
import { agentUrl, api } from "../shared/api.js";
import { byId, copyButton, h, prose, redraw } from "../shared/dom.js";
import { findCases } from "./search.js";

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
    .map((href, at) => h("a", { href, rel: "noreferrer", title: href }, `Bug report ${at + 1}`));
  return h(
    "article",
    { className: "card case" },
    h(
      "div",
      { className: "bar" },
      h("h3", {}, id),
      ...suites.map((suite) => h("span", { className: "tag" }, suite)),
    ),
    h("p", {}, ...prose(description)),
    symptom && h("p", { className: "muted" }, ...prose(`Catches: ${symptom}`)),
    h("code", { className: "url" }, h("strong", {}, "POST "), url),
    h(
      "div",
      { className: "bar" },
      copyButton("Copy URL", url),
      copyButton("Copy curl preview", `curl ${agentUrl("", id)}`),
      ...links,
    ),
  );
}

function draw() {
  const found = findCases(cases, search.value);
  redraw(byId("cases"), [found, trial.value], () => (found.length ? found.map(card) : ["No case matches."]));
}

export async function refreshCases() {
  /** @type {Cases} */
  const { cases: listed, problems } = await api("/cases");
  cases = listed.sort((a, b) => Number(b.suites.includes("core")) - Number(a.suites.includes("core")));
  draw();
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
