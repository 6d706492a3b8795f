// Chooses a case and its bugs, gives the form a fresh trial, and shows the verdict.
import { api, poll, trialPath } from "../shared/api.js";
import { byId, fill, h, redraw } from "../shared/dom.js";
import { badge, evidence } from "../shared/verdict.js";
import { BUGS } from "./bugs.js";
import { mountForm } from "./form.js";

const setup = byId("setup", HTMLFormElement);
const request = byId("request", HTMLInputElement);
const hint = (/** @type {string} */ text) => fill(byId("hint"), text);
const caseIds = [...new Set(Object.values(BUGS).map((bug) => bug.caseId))];

/** @type {{trial: string, caseId: string, ending: AbortController, send?: () => Promise<void>} | undefined} */
let current;

/** @param {Partial<HTMLInputElement>} input @param {string} [text] */
const choice = (input, text) =>
  h("label", { className: "choice" }, h("input", input), input.value, h("small", {}, text));

/** @param {import("../shared/replies.js").EvidenceView} [row] */
function show(row) {
  const verdict = row?.verdict ?? "not-run";
  const played = row && verdict !== "not-run" ? row : undefined;
  redraw(byId("status"), verdict, () => [badge(verdict)]);
  redraw(byId("verdict"), played ?? null, () => (played ? evidence(played) : []));
  byId("open").hidden = !played;
}

async function startOver() {
  const chosen = new FormData(setup);
  const trial = `playground-${Math.random().toString(36).slice(2, 10)}`;
  const caseId = String(chosen.get("case"));
  current?.ending.abort();
  /** @type {NonNullable<typeof current>} */
  const session = { trial, caseId, ending: new AbortController() };
  const { signal } = session.ending;
  current = session;
  byId("save", HTMLButtonElement).disabled = true;
  byId("open", HTMLAnchorElement).href = `./?trial=${trial}`;
  show();
  try {
    await api(trialPath(trial), "PUT", { experiment: true });
    const { input, user } = await api(`${trialPath(trial)}/cases/${caseId}`);
    if (signal.aborted) return;
    request.value ||= input;
    const planted = (/** @type {string} */ bug) => chosen.getAll("bug").includes(bug);
    session.send = mountForm({ trial, caseId, turns: user.length, planted, signal, hint });
    hint("Press Save to play the case.");
  } catch (error) {
    hint(`The trial could not be set up. Press Start over. ${error}`);
  }
}

/** @type {import("../shared/replies.js").Cases} */
const { cases } = await api("/cases");
for (const [at, value] of caseIds.entries()) {
  const description = cases.find(({ id }) => id === value)?.description;
  byId("cases").append(choice({ type: "radio", name: "case", value, checked: !at }, description));
}
for (const [value, { text, caseId }] of Object.entries(BUGS)) {
  const onclick = () => {
    const selected = /** @type {RadioNodeList} */ (setup.elements.namedItem("case"));
    if (new FormData(setup).getAll("bug").includes(value)) selected.value = caseId;
  };
  byId("bugs").append(choice({ type: "checkbox", role: "switch", name: "bug", value, onclick }, text));
}

setup.onchange = startOver;
byId("reset").onclick = startOver;
byId("profile").onsubmit = async (event) => {
  event.preventDefault();
  // A trial takes its case once, so a second Save gets a new trial.
  if (!current?.send) await startOver();
  const send = current?.send;
  if (current) current.send = undefined;
  await send?.();
};

await startOver();
poll(async () => {
  const session = current;
  const row = session && (await api(`/views/evidence?trial=${session.trial}&case=${session.caseId}`));
  if (session === current) show(row);
}, 200);
