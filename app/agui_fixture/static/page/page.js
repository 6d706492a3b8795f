// Joins the parts, and answers a driver or a test as `aguiFixturePage`.

/** @param {Attached.Config} config */
// biome-ignore lint/correctness/noUnusedVariables: server/page_script.py appends the call.
function attachToPage(config) {
  // A page has drawn a step once its text has stood still for this much of its own time. React defers for 300 ms.
  const STEP_MS = 350;
  const REST_MS = 1000;
  const LATER_MS = 125_000;
  if (!location.protocol.startsWith("http") || origin === "null") return;

  // The frames take the place of an observer that the app has built in.
  const inert = new Proxy(
    {},
    { get: (_, name) => (name === "then" ? undefined : () => name === "done" || inert) },
  );
  Object.assign(globalThis, { aguiFixture: inert });

  /** @type {any} */
  let outer;
  try {
    outer = window === top ? undefined : /** @type {any} */ (top).aguiFixturePage;
  } catch {}
  if (outer) {
    // The top page reads this frame, so it steps this frame's runs too.
    globalThis.fetch = (resource, options) => outer.fetch(new Request(resource, options));
    globalThis.XMLHttpRequest = outer.XMLHttpRequest;
    globalThis.WebSocket = outer.WebSocket;
    return;
  }
  if (window !== top) return;

  const clock = createClock();
  const screen = createScreen(config, clock);
  const controls = createControls(config, screen);
  let [answer, begun, acted, steps, canStop] = ["", false, false, 0, false];
  const holder = createHold(config, clock);
  const wire = createWire(config, clock, screen, {
    admit: holder.admit,
    step: (each) => step(each).then(() => holder.drawn(each)),
    typed: () => frames.memory.typed,
    answer: () => answer,
    // After a reload, a run with messages goes on with the conversation, so the case has to judge it.
    isOpening: (input) => config.driven && !acted && !(memory.load && input?.messages?.length),
  });
  redirectXhr(wire, clock);
  const frames = createFrames(config, screen, controls, wire);
  const { memory } = frames;

  /** @param {"step" | "rest"} moment @param {string} [checkpoint] */
  async function take(moment, checkpoint) {
    screen.finishAnimations(REST_MS);
    frames.take(moment);
    canStop ||= wire.streams.size > 0 && Boolean(controls.control("stop"));
    if (!config.pauses) return;
    const lines = checkpoint ? undefined : screen.read().map(({ item }) => item.text);
    await globalThis.aguiFixturePause?.(memory.at, lines);
  }

  /** @param {Attached.Step} step */
  async function step({ at, wait, hold, end, checkpoint, status }) {
    steps++;
    if (status) {
      if (!begun) begin();
      clock.start();
      answer = "";
    }
    memory.at = at ?? memory.at;
    if (wait) await clock.advance(1000 * wait);
    if (at || end) await (checkpoint ? comeToRest() : clock.settle(status ? 0 : STEP_MS));
    if (at || end) await take("step", checkpoint);
    if (!config.driven && (hold || end)) rest();
  }

  async function comeToRest() {
    await clock.settle(REST_MS);
    screen.finishAnimations(REST_MS);
    await clock.drawn();
    await clock.settle(STEP_MS);
  }

  /** Waits until nothing more will happen without the user. @param {number} [patience] Real ms of stillness to add. */
  async function rest(patience = 0) {
    for (let before = -1; before !== steps; ) {
      await clock.idle();
      await wire.drained();
      before = steps;
      if (patience) await clock.sleep(patience);
      await comeToRest();
    }
    await take("rest");
    if (!config.driven) await frames.flush();
    return look();
  }

  /**
   * Notes a user's action, with the page as it was just before.
   * @param {string} name @param {string} [typed] @param {Element} [pressed]
   */
  function act(name, typed, pressed) {
    if (!begun) begin();
    clock.start();
    acted = true;
    memory.at = { turn: memory.at.turn, index: memory.at.index + 1, type: `USER_${name.toUpperCase()}` };
    if (name === "send" && typed) memory.typed.push(typed);
    if (["approve", "reject"].includes(name)) answer = answer === "reject" ? answer : name;
    else if (name !== "draft") answer ||= "other";
    frames.take("action", typed, undefined, pressed);
  }

  function refresh(whole = false) {
    screen.finishAnimations(REST_MS);
    controls.update(screen.readAll(whole));
  }

  function begin(rank = 0) {
    begun = true;
    refresh();
    memory.idle = controls.learn(controls.boxes()[rank], memory.idle);
    frames.take("rest");
  }

  /** A server-rendered React page shows its text box before it can take any input. @param {Element} element */
  function isLive(element) {
    const marked = (/** @type {object} */ node, /** @type {string} */ mark) =>
      Object.keys(node).some((key) => key.startsWith(mark));
    const hydrates =
      "__next_f" in window || "__NEXT_DATA__" in window || marked(document, "__reactContainer");
    return !hydrates || element.matches("[contenteditable]") || marked(element, "__reactProps");
  }

  function look() {
    const names = (/** @type {Attached.Seen[]} */ list) => list.map(({ item }) => item.text).filter(Boolean);
    const { runs, unreachable, otherSend, refused } = wire.state;
    return {
      runs,
      unreachable,
      otherSend,
      refused,
      held: [...wire.streams].flatMap((stream) => stream.held ?? []),
      usable: ["approve", "reject", "retry", "stop", "new_thread", "open"].filter(controls.control),
      canType: controls.textBox()?.item.disabled === undefined && Boolean(controls.textBox()),
      boxes: controls.boxes().map(controls.labelOf),
      buttons: names(controls.newButtons()),
      prompt: names(controls.promptButtons()),
      freeFields: controls.freeFields().length,
      asksPassword: controls.asksPassword(),
      problems: Object.values(frames.problems).flat(),
    };
  }

  /** Many folds hold nothing until they are opened, so each is opened, read and closed again. @param {Attached.Seen[]} shown */
  async function folded(shown) {
    const opened = [];
    for (let depth = 0; depth < 2; depth++) {
      refresh();
      const closed = controls.disclosures().slice(-10);
      if (!closed.length) break;
      for (const { element } of closed) click(element);
      opened.unshift(...closed);
      await clock.settle(0);
    }
    if (!opened.length) return [];
    screen.finishAnimations(REST_MS);
    const before = new Set(shown.map(({ element }) => element));
    const inside = screen
      .read(true)
      .filter(({ element, item }) => !before.has(element) && ["busy", undefined].includes(item.kind));
    for (const { element } of opened) if (element.ariaExpanded === "true") click(element);
    await clock.settle(0);
    screen.finishAnimations(REST_MS);
    return inside.map(({ element, item }) => ({ element, item: { ...item, collapsed: true } }));
  }

  /** @param {any} element @param {string} text */
  function type(element, text) {
    element.focus();
    element.ownerDocument.execCommand("selectAll");
    element.ownerDocument.execCommand("insertText", false, text);
  }

  /** A real click does this first, and a field may commit its text only then. @param {any} element */
  function moveFocus(element) {
    element.ownerDocument.activeElement?.blur();
    element
      .closest("button, a, input, textarea, select, summary, [tabindex]")
      ?.focus({ preventScroll: true });
    return clock.idle();
  }

  /** @param {any} element @param {number} detail */
  function click(element, detail = 1) {
    const options = { bubbles: true, cancelable: true, composed: true, detail, pointerType: "mouse" };
    for (const name of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
      if (element.isConnected && !element.matches(":disabled"))
        element.dispatchEvent(new PointerEvent(name, options));
  }

  addEventListener(
    "click",
    (event) => {
      const path = event.composedPath();
      if (!event.isTrusted || (config.driven && !event.detail)) return;
      refresh();
      const meant = ["approve", "reject", "retry", "new_thread", "stop", "send"].find(
        (name) =>
          (name !== "stop" || wire.streams.size) &&
          path.includes(/** @type {any} */ (controls.control(name))),
      );
      act(meant ?? "click", meant === "send" ? controls.textBox()?.item.value : undefined);
    },
    true,
  );
  if (!config.driven) {
    addEventListener("focusin", () => begun || begin(), true);
    addEventListener(
      "keydown",
      (event) => {
        if (event.key !== "Enter" || event.shiftKey) return;
        refresh();
        const box = controls.boxes().find(({ element }) => element === event.composedPath()[0]);
        if (!box) return;
        if (!memory.typed.length) controls.learn(box);
        // CopilotKit drops a message that comes before its runtime has answered, and a test types faster than that.
        if (event.isTrusted && wire.state.viaRuntime && !memory.typed.length) {
          event.preventDefault();
          event.stopImmediatePropagation();
          const again = () => box.element.dispatchEvent(new KeyboardEvent("keydown", event));
          clock.settle(0).then(again);
        } else act("send", box.item.value);
      },
      true,
    );
  }

  let runsWhenDone = 0;
  const api = {
    fetch: globalThis.fetch,
    XMLHttpRequest: globalThis.XMLHttpRequest,
    WebSocket: globalThis.WebSocket,
    act,
    rest,
    next: holder.next,
    free: holder.free,
    flush: () => frames.flush(),
    learnt: () => ({
      input: wire.state.firstInput,
      info: wire.state.info,
      viaRuntime: wire.state.viaRuntime,
      onChannel: wire.state.onChannel,
      canStop,
    }),
    /** Reports what there is, after the driver has ended a script that froze the page. */
    abandon() {
      frames.take("step");
      return frames.flush();
    },
    /**
     * One look at a loading page. It begins to report once the text box of this rank can be used.
     * @param {number} rank @param {string[]} wrongBoxes
     */
    async arrive(rank, wrongBoxes, force = false) {
      controls.passOver(wrongBoxes);
      if (document.readyState !== "complete")
        await Promise.race([new Promise((loaded) => addEventListener("load", loaded)), clock.sleep(500)]);
      await clock.settle(0);
      refresh(true);
      const box = controls.boxes()[rank];
      const loaded = document.readyState === "complete";
      if (force || (loaded && box && (!box.item.disabled || memory.load) && isLive(box.element))) begin(rank);
      return { ...look(), loaded, begun };
    },
    describe: screen.describe,
    open: () => click(controls.control("open")),
    /** Puts the text in the text box. The driver presses Enter. @param {string} text */
    async compose(text, again = false) {
      if (!again) act("send", text);
      type(controls.textBox()?.element, text);
      await clock.idle();
    },
    /** @param {string | Element} target A control's name, or an element. */
    async press(target, times = 1) {
      refresh();
      const element = typeof target === "string" ? controls.control(target) : target;
      if (!element) return false;
      const name = ["approve", "reject"].find((each) => controls.control(each)?.contains(element));
      if (target !== "send") {
        act(name ?? (typeof target === "string" ? target : "click"), undefined, element);
        await moveFocus(element);
      }
      // "Clear chat", and a button that asks "Are you sure?", could delete real data, so the app's writes stay in the page.
      config.keepWrites ||= target === "new_thread" && !/\bnew\b/i.test(screen.nameOf(element));
      const { confirm } = window;
      window.confirm = () => {
        config.keepWrites = true;
        return true;
      };
      for (let count = 1; count <= times; count++) {
        click(element, count);
        await clock.idle();
      }
      window.confirm = confirm;
      if (times > 1) element.dispatchEvent(new MouseEvent("dblclick", { bubbles: true, composed: true }));
      return true;
    },
    /** @param {string} text */
    async draft(text) {
      const fields = controls.freeFields().slice(0, 3);
      const box = controls.textBox();
      const chosen = box && !box.item.disabled && wire.streams.size ? [...fields, box] : fields;
      if (chosen.length) act("draft", text);
      for (const { element } of chosen) type(element, text);
      return chosen.length > 0;
    },
    /** @param {string} gate */
    async release(gate) {
      act("release");
      wire.expectMore(gate);
      await wire.nativeFetch(`${config.server}/trials/${encodeURIComponent(config.trial)}/gates/${gate}`, {
        method: "POST",
      });
    },
    /** Lets two minutes of the page's time pass, so that what it would do by itself is done now. */
    async later() {
      const { runs } = wire.state;
      if (!wire.streams.size) await clock.advance(LATER_MS, () => wire.state.runs > runs);
      await clock.idle();
      if (wire.state.runs > runs) await rest();
      screen.finishAnimations(LATER_MS);
      // A timer may have changed a style in a way that no event tells of.
      screen.noteChange();
      const shown = screen.read(true);
      if (config.pauses) await globalThis.aguiFixturePause?.(memory.at);
      frames.take("later", undefined, [...shown, ...(await folded(shown))]);
      await frames.flush();
      return look();
    },
    /** Closes the trial, for a test that drives the page itself. It waits this long for a first run. */
    async done(waitMs = 5000) {
      holder.free();
      for (let waited = 0; waited < waitMs && !wire.state.runs && !wire.state.unreachable; waited += 20)
        await clock.sleep(20);
      if (!begun) begin();
      await rest();
      const { unreachable } = await api.later();
      if (unreachable) frames.report({ obstacle: { code: "unreachable", message: unreachable } });
      frames.report({ done: true });
      runsWhenDone = wire.state.runs;
      await frames.flush();
    },
    /** After its verdict a test may take the page anywhere, so it is read again only if the app began another run. */
    async doneAgain() {
      await clock.idle();
      if (wire.state.runs > runsWhenDone || wire.state.unreachable) await api.done(0);
    },
  };
  Object.assign(globalThis, { aguiFixturePage: api });
}
