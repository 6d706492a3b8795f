// Tells the driver what a person does in the page, and what the page shows.

/** @param {Pick<Attached.Config, "ui">} config @param {ReturnType<typeof tapRuns>} tap */
// biome-ignore lint/correctness/noUnusedVariables: driver/live.py appends the call.
function watchUser(config, { state, tell }) {
  if (window !== top || !location.protocol.startsWith("http")) return;
  const READ_EVERY_MS = 250;
  const FIELD = "textarea, select, input, [contenteditable]:not([contenteditable=false])";
  const PRESSED =
    "input:is([type=checkbox], [type=radio], [type=submit], [type=button], [type=reset], [type=image])";
  const ROLES = "button link tab switch checkbox radio option menuitem menuitemcheckbox menuitemradio".split(
    " ",
  );
  const CONTROL = ["button, a[href], summary", PRESSED, ...ROLES.map((role) => `[role=${role}]`)].join(", ");
  const SECRET =
    "[type=password], [autocomplete*=password], [autocomplete*=one-time-code], [autocomplete*=cc-]";
  // A replay has no suggestions, so a click on one stands for the message that it sends.
  const SUGGESTION = "[data-testid=copilot-suggestion], .copilotKitMessages .suggestion";

  let changed = true;
  const screen = createScreen(config, {
    changed() {
      changed = true;
    },
    track() {},
  });
  const [controls, targets] = [createControls(config, screen), createTargets(screen)];
  /** @type {Map<Element, number>} */
  const fields = new Map();
  /** A button beside a password may turn it into a plain field. @type {WeakSet<Element>} */
  const secrets = new WeakSet();
  let [learnt, reported, acted, entered] = [false, "", 0, false];
  const navigation = /** @type {PerformanceNavigationTiming | undefined} */ (
    performance.getEntriesByType("navigation")[0]
  );
  tell("loaded", { again: navigation?.type === "reload" });

  /** A toast or a tooltip is gone by the time that a replay ends. @param {Element} element */
  function isPassing(element) {
    const box = controls.textBox()?.element;
    for (let at = element; at && !(box && screen.holds(at, box)); at = screen.parentOf(at)) {
      const floats = at instanceof Element && getComputedStyle(at).position === "fixed";
      if (floats || (at instanceof Element && at.matches("[role=tooltip]"))) return true;
    }
    return false;
  }

  function read() {
    const seen = screen.read(true);
    controls.update(config.ui.root ? screen.readAll() : seen);
    for (const { element } of seen) if (element.matches(SECRET)) secrets.add(element);
    const counts = targets.counts();
    const texts = seen
      .filter(({ item, element }) => !item.kind && !item.collapsed && !isPassing(element))
      .flatMap((block) =>
        targets.textsOf(block).map((text) => ({
          text,
          times: counts.get(text) ?? 0,
          block: block.item.text,
          listed: Boolean(block.item.listed),
        })),
      );
    tell("read", { texts: texts.filter(({ times }) => times), all: [...counts.keys()] });
  }

  // A reading waits for one quiet period after a run or an action, in which the app draws what came of it.
  let [before, animations] = ["", ""];
  setInterval(() => {
    const moment = `${state.ended} ${acted}`;
    const moving = String(document.getAnimations().filter(({ playState }) => playState === "running").length);
    if (moment === before && !state.open && (changed || moment !== reported || moving !== animations)) {
      [changed, reported, animations] = [false, moment, moving];
      read();
    }
    before = moment;
  }, READ_EVERY_MS);

  /** Reads the page as it is just before an action. */
  function refresh() {
    if (learnt && state.ended) controls.update(screen.readAll());
    else read();
    const [box] = controls.boxes();
    if (box && !controls.textBox()) controls.learn(box, learnt ? [] : undefined);
    learnt ||= Boolean(box);
  }

  /** @param {string} kind @param {Element} element @param {object} [more] */
  function act(kind, element, more) {
    acted++;
    tell("acted", { kind, target: targets.targetOf(element), ...more });
  }

  /** @param {Element} element */
  function about(element) {
    if (!fields.has(element)) fields.set(element, 1 + Math.random());
    return { field: fields.get(element), in_box: element === controls.textBox()?.element };
  }

  /** @param {string} type @param {(event: any, path: Element[]) => void} listener */
  const on = (type, listener) =>
    addEventListener(
      type,
      (event) => {
        const path = /** @type {Element[]} */ (
          event.composedPath().filter((each) => each instanceof Element)
        );
        if (!path.length || !(event.isTrusted || path[0]?.localName === "select")) return;
        // Typing can go on for long, and changes no control.
        const goesOn = type === "input" && fields.has(/** @type {Element} */ (path[0])) && learnt;
        if (type === "keydown" && !["Enter", "Escape"].includes(/** @type {any} */ (event).key)) return;
        if (!goesOn) refresh();
        listener(event, path);
        if (!controls.boxes().length) tell("outside");
      },
      true,
    );

  on("click", (event, path) => {
    // Enter in a form's field clicks its button, and a click on a label clicks its control.
    if (entered && !event.detail) return;
    const control = path.find((each) => each.matches(CONTROL));
    if (!control && path.some((each) => each.matches(FIELD) || /** @type {any} */ (each).control)) return;
    const element = control ?? path.findLast((each) => getComputedStyle(each).cursor === "pointer");
    if (!element) return;
    const meant = ["approve", "reject", "retry", "new_thread", "stop", "send"].find(
      (name) => (name !== "stop" || state.open) && controls.control(name) === element,
    );
    const kind = element.matches(SUGGESTION) ? "send" : (meant?.replace("_", "-") ?? "click");
    act(kind, element, { text: screen.nameOf(element), replaces: event.detail === 2 });
  });

  on("input", (event, [element]) => {
    const field = /** @type {any} */ (element);
    if (field.matches(PRESSED)) return;
    if (field.matches("select, input[type=file]")) return act("other", field);
    const kind = secrets.has(field) || field.matches(SECRET) ? "secret" : "fill";
    // biome-ignore lint/performance/useDomNodeTextContent: an editor's line breaks are a part of its text.
    const text = field.isContentEditable ? field.innerText : field.value;
    const breaks = ["insertLineBreak", "insertParagraph"].includes(event.inputType);
    act(kind, field, { ...about(field), text, replaces: breaks });
  });

  on("keydown", (event, [element]) => {
    if (!element?.matches(FIELD) || element.matches(PRESSED) || event.isComposing) return;
    const held = ["Control", "Meta", "Alt", "Shift"].filter((key) => event.getModifierState(key));
    entered = true;
    act("press", element, { ...about(element), text: [...held, event.key].join("+") });
  });
  addEventListener(
    "keyup",
    () => {
      entered = false;
    },
    true,
  );
}
