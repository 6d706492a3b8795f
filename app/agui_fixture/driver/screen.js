// Reads the app's state from its DOM.

/** @param {Check.Config} config @param {Check.Traffic} traffic */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it.
function createScreen({ ui, profiles }, traffic) {
  /** When several show, the first is the status. @type {AguiFixture.Status[]} */
  const STATUSES = ["awaiting_approval", "running", "error", "stopped", "completed"];
  const TEXT_BOX = "textarea, input[type=text], input:not([type]), [contenteditable=true]";

  /** @type {Check.Profile | undefined} */
  let profile;
  const clicked = new WeakSet();
  function noteClick(/** @type {Event} */ event) {
    for (const target of event.composedPath()) clicked.add(target);
  }
  addEventListener("click", noteClick, true);

  /** @param {Element} element */
  function isVisible(element) {
    if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return false;
    const { width, height } = element.getBoundingClientRect();
    return width > 0 && height > 0;
  }

  /** @param {Element} element */
  const isEnabled = (element) => !element.matches(":disabled, [aria-disabled=true], [readonly], [inert] *");

  /** @param {string | undefined} selector */
  const all = (selector) => (selector ? [...document.querySelectorAll(selector)] : []);

  /** @param {string | undefined} selector @param {string} [after] */
  function shows(selector, after) {
    const last = all(after).at(-1);
    const isEarlier = (/** @type {Element} */ element) =>
      last?.compareDocumentPosition(element) === Node.DOCUMENT_POSITION_PRECEDING;
    return all(selector).some((element) => !isEarlier(element) && isVisible(element));
  }

  /** The settings over the profile. */
  function selectors() {
    profile ??= profiles.find(({ marker }) => document.querySelector(marker));
    /** @type {Check.Selectors} */
    const actions = { ...profile?.actions, ...ui.actions };
    /** @type {Check.Selectors} */
    const status = {
      awaiting_approval: actions.approve,
      ...(ui.after ? {} : (ui.status ?? profile?.status)),
    };
    const cards = ui.status ? (ui.after ? ui.status : {}) : (profile?.cards ?? {});
    if (ui.after && !ui.status) Object.assign(status, profile?.status);
    if (cards.awaiting_approval) status.awaiting_approval = undefined;
    return { input: ui.input ?? profile?.input, after: ui.after ?? profile?.after, status, cards, actions };
  }

  /** Without a selector, only a page's one text box will do, and never beside a password field. */
  function textBox() {
    const { input } = selectors();
    const boxes = all(input ?? TEXT_BOX).filter(isVisible);
    return input || (boxes.length === 1 && !shows("input[type=password]")) ? boxes[0] : undefined;
  }

  /** The element for a user's action, if it can be used now. @param {string} name */
  function control(name) {
    const found = name === "input" ? [textBox()] : all(selectors().actions[name]).filter(isVisible);
    const usable = found.filter((element) => element && isEnabled(element));
    if (name === "retry") return usable.at(-1);
    // One of several prompts may stay on screen after its answer.
    return usable.find((element) => element && !clicked.has(element)) ?? usable[0];
  }

  /** @returns {AguiFixture.UiState} */
  function read() {
    const { after, status, cards, actions } = selectors();
    // A stock card says "Stopped" of a call that waits for approval, a moment before the prompt shows.
    const paused = !ui.status && traffic.asking;
    const [first = "idle", ...also] = STATUSES.filter(
      (name) => shows(status[name]) || (!(paused && name === "stopped") && shows(cards[name], after)),
    );
    const blind = STATUSES.filter((name) => !status[name] && !cards[name]);
    const editable = Boolean(control("input"));
    // In a chat, sending the message again is a retry.
    const resend = profile && editable && first !== "running" && !also.includes("running");
    return {
      status: first,
      also: also.length ? also : undefined,
      blind: blind.length ? blind : undefined,
      retry: actions.retry ? Boolean(control("retry")) : resend,
      editable,
    };
  }

  /** What the driver needs in order to act, and to name a selector. */
  function describe() {
    const { input, status, cards, actions } = selectors();
    const joined = STATUSES.map((name) => [name, [status[name], cards[name]].filter(Boolean).join(", ")]);
    return {
      profile: profile?.name ?? null,
      input: input ?? null,
      status: Object.fromEntries(joined.filter(([, selector]) => selector)),
      actions,
      usable: ["input", ...Object.keys(actions)].filter(control),
      hasTextBox: Boolean(textBox()),
      asksPassword: shows("input[type=password]"),
    };
  }

  return { read, control, describe };
}
