// Finds the text box and the buttons that a user needs, by what they are called.

/** @param {Pick<Attached.Config, "ui">} config @param {Attached.Screen} screen */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it.
function createControls({ ui }, screen) {
  // The stock chats leave these without a name, so they cannot be learnt.
  /** @type {Attached.Selectors} */
  const STOCK = {
    input: "[data-testid=copilot-chat-textarea], .copilotKitInput textarea, .aui-composer-input",
    open: "[data-testid=copilot-chat-toggle], .copilotKitButton, .aui-modal-button",
  };
  const NAMES = {
    box: /messag|chat|ask|prompt|question|assistant|request|reply/i,
    notBox: /search|filter|find|e-?mail|user ?name|url|model|key|token/i,
    open: /\b(chat|assistant|copilot|ask ai)\b/i,
    send: /\b(send|submit|ask|go|run|save)\b/i,
    stop: /\b(stop|abort|cancel|interrupt)\b/i,
    retry: /\b(retry|try again|regenerate|resend)\b/i,
    new_thread: /\b(new|clear|reset) (chat|thread|conversation|session)\b|\bstart over\b/i,
    approve: /\b(approve|accept|confirm|allow|yes|proceed|go ahead|authori[sz]e)\b/i,
    // These approve only beside a button that rejects.
    goOn: /\b(ok|okay|continue|submit|apply|save|send|run|perform|delete|book|pay)\b/i,
    reject: /\b(reject|deny|decline|refuse|disapprove|no|cancel|abort|discard|skip|don.t|not now)\b/i,
  };

  /** @type {Attached.Seen[]} */
  let seen = [];
  /** @type {Attached.Seen | undefined} */
  let box;
  /** What the idle page had: elements, and their texts, since a redraw makes new elements. @type {Set<unknown>} */
  const idle = new Set();
  /** The names of the fields that made no run. @type {string[]} */
  let wrongBoxes = [];
  const clicked = new WeakSet();
  addEventListener("click", (event) => event.composedPath().map((target) => clicked.add(target)), true);

  const buttons = () =>
    seen.filter(({ item }) => item.kind === "button" && !item.collapsed && !item.disabled);
  const named = (/** @type {RegExp} */ name) =>
    buttons().filter(({ item }) => name.test(item.text) && item.text.length < 40);
  const isNew = (/** @type {Attached.Seen} */ { element, item }) =>
    !idle.has(element) && !idle.has(item.text);
  const labelOf = (/** @type {Attached.Seen} */ { element, item }) => item.text || `<${element.localName}>`;
  const faceOf = (/** @type {Attached.Seen} */ { element }) => screen.digest(element.innerHTML);

  /** The buttons nearest to an element, other than itself. @param {Element} element */
  function beside(element) {
    const all = seen.filter((each) => each.item.kind === "button" && each.element !== element);
    for (let [around, steps] = [screen.parentOf(element), 0]; around && steps < 5; steps++) {
      const inside = all.filter((each) => screen.holds(around, each.element));
      if (inside.length) return { around, inside };
      around = screen.parentOf(around);
    }
    return { around: element, inside: [] };
  }

  const textFields = () =>
    seen.filter(
      ({ item, element }) =>
        item.kind === "field" &&
        !item.collapsed &&
        element.matches("textarea, input[type=text], input:not([type]), [contenteditable]"),
    );

  /** The fields that may be the text box, the likeliest first. */
  function boxes() {
    if (ui.input)
      return seen.filter(({ item, element }) => item.kind === "field" && element.matches(ui.input ?? ""));
    const stock = textFields().filter(({ element }) => element.matches(STOCK.input ?? ""));
    if (stock.length || asksPassword()) return stock;
    const score = (/** @type {Attached.Seen} */ { item, element }) => {
      const words = [
        item.text,
        ...["placeholder", "name", "id"].map((name) => element.getAttribute(name)),
      ].join(" ");
      const sends = beside(element).inside.some(({ item }) => /\b(send|ask)\b/i.test(item.text));
      const told = NAMES.box.test(words) ? 4 : NAMES.notBox.test(words) ? -4 : 0;
      return told + 3 * Number(sends) + Number(!item.value) + Number(element.localName === "textarea");
    };
    return textFields()
      .filter((field) => !wrongBoxes.includes(labelOf(field)))
      .reverse()
      .map((field) => ({ field, score: score(field) }))
      .sort((a, b) => b.score - a.score)
      .map(({ field }) => field);
  }

  const asksPassword = () => seen.some(({ element }) => element.matches("input[type=password]"));

  /** The text box that was chosen, or the one that the app drew in its place. */
  function textBox() {
    const isTwin = (/** @type {Attached.Seen} */ { item, element }) =>
      item.text === box?.item.text || element.matches(ui.input ?? STOCK.input ?? "");
    const found =
      seen.find(({ item, element }) => item.kind === "field" && element === box?.element) ??
      boxes().find(isTwin);
    box = found ?? box;
    return found;
  }

  /** The first prompt that is still unanswered, or else the first. */
  function prompt() {
    const prompts = named(NAMES.reject)
      .filter(isNew)
      .flatMap((reject) => {
        const others = beside(reject.element).inside.filter(
          (each) => isNew(each) && !NAMES.reject.test(each.item.text),
        );
        const called = (/** @type {RegExp} */ name) =>
          others
            .filter(({ item }) => name.test(item.text))
            .sort((a, b) => a.item.text.length - b.item.text.length)[0];
        const approve =
          called(NAMES.approve) ?? called(NAMES.goOn) ?? (others.length === 1 ? others[0] : undefined);
        return others.length ? [{ reject, approve: approve?.item.disabled ? undefined : approve }] : [];
      });
    const alone = named(NAMES.approve).filter((each) => isNew(each) && !NAMES.reject.test(each.item.text));
    /** @type {{approve?: Attached.Seen, reject?: Attached.Seen}[]} */
    const all = prompts.length ? prompts : alone.map((approve) => ({ approve }));
    return all.find((each) => !Object.values(each).some((one) => one && clicked.has(one.element))) ?? all[0];
  }

  /** A Stop without a name is the button by the text box that looks different during a run. */
  function stop() {
    const near = box ? beside(box.element).inside.filter(({ item }) => !item.disabled) : [];
    const changed = near.filter((each) => !idle.has(faceOf(each)) && !NAMES.send.test(each.item.text));
    const called = named(NAMES.stop).filter(
      (each) => !idle.has(each.item.text) && each.element !== prompt()?.reject?.element,
    );
    return called.at(-1) ?? changed.at(-1);
  }

  /** @param {string} selector */
  const visible = (selector) =>
    [...document.querySelectorAll(selector)].filter((element) => {
      const { width, height } = element.getBoundingClientRect();
      return (
        width * height > 0 && element.checkVisibility({ visibilityProperty: true, opacityProperty: true })
      );
    });

  /** The element for a user's action, if it can be used now. @param {string} name @returns {Element | undefined} */
  function control(name) {
    const selector = ui.actions[name];
    if (selector) {
      const usable = visible(selector).filter(
        (element) => !element.matches(":disabled, [aria-disabled=true]"),
      );
      return name === "retry"
        ? usable.at(-1)
        : (usable.find((element) => !clicked.has(element)) ?? usable[0]);
    }
    const near = () => (box ? beside(box.element).inside.filter(({ item }) => !item.disabled) : []);
    /** @type {Record<string, () => Attached.Seen | undefined>} */
    const finders = {
      approve: () => prompt()?.approve,
      reject: () => prompt()?.reject,
      stop,
      retry: () => named(NAMES.retry).filter(isNew).at(-1),
      new_thread: () => named(NAMES.new_thread)[0],
      send: () =>
        near().find(({ item }) => NAMES.send.test(item.text)) ?? near().findLast(({ item }) => !item.text),
      open: () =>
        buttons().find(({ element }) => element.matches(STOCK.open ?? "")) ?? named(NAMES.open).at(-1),
    };
    return finders[name]?.()?.element;
  }

  /** The selectors that match something which the idle page lacked, and which is no part of an earlier turn. */
  function matched(/** @type {Element[]} */ echoes) {
    const marks = ui.after ? [...document.querySelectorAll(ui.after)] : echoes;
    const precedes = (/** @type {Element} */ element, /** @type {Element | undefined} */ mark) =>
      mark?.compareDocumentPosition(element) === Node.DOCUMENT_POSITION_PRECEDING;
    const isEarlier = (/** @type {Element} */ element) =>
      precedes(element, marks.at(-1)) && (ui.after || !precedes(element, marks[0]));
    const statuses = Object.entries(ui.status ?? {}).filter(([name, selector = ""]) =>
      visible(selector).some(
        (element) => !idle.has(`${name} ${screen.digest(element.textContent)}`) && !isEarlier(element),
      ),
    );
    const actions = ["approve", "reject", "retry", "stop", "new_thread"].filter(
      (name) => ui.actions[name] && control(name),
    );
    return [...statuses.map(([name]) => name), ...actions];
  }

  return {
    control,
    textBox,
    boxes,
    labelOf,
    matched,
    asksPassword,
    /** @param {string[]} names */
    passOver(names) {
      wrongBoxes = names;
    },
    /** @param {Attached.Seen[]} latest */
    update(latest) {
      seen = latest.filter(({ item }) => item.kind === "button" || item.kind === "field");
    },
    /**
     * Takes the page as it is now for the idle one. A reloaded page may restore a prompt, so it keeps what was `known`.
     * @param {Attached.Seen | undefined} chosen @param {unknown[]} [known]
     */
    learn(chosen, known) {
      box = chosen;
      for (const key of known ?? []) idle.add(key);
      if (known) return known;
      for (const each of seen.filter(({ item }) => item.kind === "button"))
        for (const key of [each.element, each.item.text, faceOf(each)]) idle.add(key);
      for (const [name, selector = ""] of Object.entries(ui.status ?? {}))
        for (const element of visible(selector)) idle.add(`${name} ${screen.digest(element.textContent)}`);
      return [...idle].filter((key) => typeof key === "string");
    },
    /** The new buttons that open a part of the page in place. */
    disclosures: () =>
      buttons().filter(
        ({ element }) => !idle.has(element) && element.matches("[aria-expanded=false]:not([aria-haspopup])"),
      ),
    newButtons: () => buttons().filter((each) => isNew(each) && each.element.localName !== "summary"),
    /** The buttons of the open prompt. */
    promptButtons() {
      const one = control("reject") ?? control("approve");
      const others = one ? beside(one).inside.filter(isNew) : [];
      return buttons().filter((each) => each.element === one || others.includes(each));
    },
    /** The fields in which a user may leave a note. */
    freeFields: () =>
      textFields().filter(
        ({ item, element }) =>
          element !== box?.element && !item.disabled && !item.value && !NAMES.notBox.test(item.text),
      ),
  };
}
