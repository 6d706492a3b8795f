// Step mode: a card for each trial that is in it. A card keeps its buttons between steps, and with them the focus.
/** @import { StepHold, Stepping } from "../shared/replies.js" */
import { api, trialPath } from "../shared/api.js";
import { button, byId, focusOn, h, redraw } from "../shared/dom.js";
import { act } from "./actions.js";

const ACTIONS = { next: "Next", "run-on": "Run on", fail: "Fail here", drop: "Break the connection" };
const [list, notice] = [byId("stepping"), byId("step-notice")];
/** @type {Map<string, ReturnType<typeof createCard>>} */
const cards = new Map();
let [asked, drawn] = [0, 0];

/** @param {string} trial @param {string} action @param {number} [id] */
const send = (trial, action, id) =>
  act(notice, () => api(`${trialPath(trial)}/step`, "POST", { action, id }).finally(refreshStepping));

/** Puts a trial in step mode, and moves the focus to its Next button. @param {string} trial */
export async function stepThrough(trial) {
  await send(trial, "hold");
  (cards.get(trial)?.next ?? notice).scrollIntoView({ block: "nearest" });
  cards.get(trial)?.next.focus();
}

/** @param {StepHold[]} held */
function describe([hold, ...others]) {
  if (!hold) return [h("p", { className: "muted" }, "Nothing is held. The next event will wait here.")];
  const { caseId, at, event, canFail } = hold;
  const place = canFail ? ` (turn ${at.turn}, event ${at.index})` : "";
  const more = others.length ? ` ${others.length} more will follow, from another stream.` : "";
  return [
    h("p", {}, `${caseId} is held before `, h("strong", {}, at.type), `${place}.${more}`),
    event && h("pre", { tabIndex: 0 }, event),
  ];
}

/** @param {string} trial */
function createCard(trial) {
  /** @type {StepHold | undefined} */
  let hold;
  let sending = Promise.resolve();
  const allows = (/** @type {string} */ action) =>
    action === "run-on" || Boolean(action === "next" ? hold : hold?.canFail);
  // Quick presses wait for each other, so that each one acts on the event that the last one brought up.
  const press = (/** @type {string} */ action) => {
    sending = sending.then(() => (allows(action) ? send(trial, action, hold?.id) : undefined));
  };
  const buttons = Object.entries(ACTIONS).map(([action, label]) =>
    Object.assign(
      button(label, () => press(action)),
      { value: action },
    ),
  );
  const [next] = buttons;
  next.className = "primary";
  const shown = h("div", { className: "stack", role: "status" });
  const title = `Step mode: ${trial}`;
  const element = h(
    "section",
    { className: "card stack step", ariaLabel: title },
    h("h2", {}, title),
    h("p", { className: "bar" }, ...buttons),
    shown,
  );

  /** @param {Stepping} state */
  function update({ held }) {
    [hold] = held;
    for (const each of buttons) each.ariaDisabled = String(!allows(each.value));
    redraw(shown, held, () => describe(held));
  }

  return { element, next, update };
}

export async function refreshStepping() {
  const turn = ++asked;
  /** @type {Stepping[]} */
  const states = await api("/views/stepping");
  if (turn < drawn) return;
  drawn = turn;
  for (const [trial, { element }] of cards) {
    if (states.some((state) => state.trial === trial)) continue;
    if (element.contains(document.activeElement)) focusOn(byId("step-opener"));
    element.remove();
    cards.delete(trial);
  }
  for (const state of states) {
    const card = cards.get(state.trial) ?? createCard(state.trial);
    if (!cards.has(state.trial)) list.append(card.element);
    cards.set(state.trial, card);
    card.update(state);
  }
}

byId("step-form").onsubmit = (event) => {
  event.preventDefault();
  stepThrough(byId("step-trial", HTMLInputElement).value);
};
