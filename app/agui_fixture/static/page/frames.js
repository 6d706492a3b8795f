// Takes a frame after each step, and reports the frames in order.

/** @param {Attached.Config} config @param {Attached.Screen} screen @param {ReturnType<typeof createControls>} controls @param {ReturnType<typeof createWire>} wire */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it.
function createFrames(config, screen, controls, wire) {
  const KEY = "agui-fixture-page";
  const OFFERS = ["approve", "reject", "retry", "stop", "new_thread"];
  const before = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
  // A tab that served another case still has that case's session storage.
  if (config.driven && before?.trial !== config.trial) {
    sessionStorage.clear();
    window.name = "";
  }
  /** What outlives a reload. @type {{trial: string, load: number, at: Attached.At, typed: string[], idle?: unknown[]}} */
  const memory =
    before?.trial === config.trial
      ? { ...before, load: before.load + 1 }
      : { trial: config.trial, load: 0, at: { turn: 0, index: 0, type: "PAGE_LOAD" }, typed: [] };
  const remember = () => sessionStorage.setItem(KEY, JSON.stringify(memory));
  remember();

  const page = Math.random().toString(36).slice(2);
  /** @type {object[]} */
  const queue = [];
  /** @type {{errors: string[], logged: string[]}} */
  const problems = { errors: [], logged: [] };
  /** @type {string[]} */
  let last = [];
  let [seq, sending] = [0, Promise.resolve()];

  /** @param {string[]} list @param {any} problem */
  const note = (list, problem) =>
    list.length < 5 && list.push(String(problem).split("\n")[0]?.slice(0, 500) ?? "");
  addEventListener(
    "error",
    (event) => /ResizeObserver/.test(event.message) || note(problems.errors, event.error ?? event.message),
  );
  addEventListener("unhandledrejection", (event) => note(problems.errors, event.reason));
  const logError = console.error;
  console.error = (...parts) => {
    note(
      problems.logged,
      parts.find((part) => part instanceof Error) ?? parts.find((part) => typeof part === "string"),
    );
    logError(...parts);
  };

  /** @param {object} observation */
  const report = (observation) =>
    queue.push({
      ...observation,
      runId: config.trial,
      caseId: config.case,
      page,
      load: memory.load,
      seq: seq++,
    });

  /** The smallest part of the page that holds both the text box and the user's message. @param {Element | undefined} echo */
  function chatAround(echo) {
    let around = controls.textBox()?.element;
    while (around && echo && !screen.holds(around, echo)) around = screen.parentOf(around);
    return echo && around;
  }

  /** Most items outlast a step, so each is encoded once. @type {WeakMap<Attached.Item, string>} */
  const encoded = new WeakMap();
  /** @param {Attached.Item} item @param {boolean | undefined} inChat */
  function keyOf(item, inChat) {
    const key = encoded.get(item) ?? JSON.stringify(item);
    encoded.set(item, key);
    return inChat ? `{"chat":true,${key.slice(1)}` : key;
  }

  /**
   * @param {"action" | "step" | "rest" | "later"} moment @param {string} [typed]
   * @param {Attached.Seen[]} [seen] @param {Element} [pressed]
   */
  function take(moment, typed, seen = screen.read(moment !== "step"), pressed = undefined) {
    controls.update(config.ui.root ? screen.readAll() : seen);
    const said = memory.typed.map(screen.flat);
    const echoes = seen
      .filter(({ item }) => !item.kind && said.some((text) => item.text.endsWith(text)))
      .map(({ element }) => element);
    const chat = chatAround(echoes.at(-1));
    const keys = seen.map(({ item, element }) => keyOf(item, chat?.contains(element)));
    let [head, tail] = [0, 0];
    const shared = Math.min(keys.length, last.length);
    while (head < shared && keys[head] === last[head]) head++;
    while (head + tail < shared && keys.at(-1 - tail) === last.at(-1 - tail)) tail++;
    const box = controls.textBox();
    const streams = wire.streams.size;
    report({
      frame: {
        at: memory.at,
        moment,
        head,
        tail,
        items: keys.slice(head, keys.length - tail).map((key) => JSON.parse(key)),
        input: box ? (box.item.disabled ? "locked" : "ready") : "gone",
        streams,
        offers: OFFERS.filter((name) => (name !== "stop" || streams) && controls.control(name)),
        matched: controls.matched(echoes),
        typed,
        pressed: seen.find(({ item, element }) => element === pressed && item.kind === "button")?.item.text,
        calls: wire.state.calls.splice(0, 1000),
        errors: problems.errors.splice(0),
        logged: problems.logged.splice(0),
      },
    });
    last = keys;
  }

  /** A text that was cut may end in half an emoji, which the server refuses. @param {string} _ @param {any} value */
  const whole = (_, value) => (typeof value === "string" ? /** @type {any} */ (value).toWellFormed() : value);

  /** Each request stays well under the server's limit for a body. */
  function flush(keepalive = false) {
    const post = (/** @type {string[]} */ batch) =>
      wire.nativeFetch(`${config.server}/observations`, { method: "POST", body: `[${batch}]`, keepalive });
    /** @type {string[][]} */
    const batches = [];
    let size = Infinity;
    for (const text of queue.splice(0).map((observation) => JSON.stringify(observation, whole))) {
      if (size + text.length > 1_000_000) [size] = [0, batches.push([])];
      batches.at(-1)?.push(text);
      size += text.length;
    }
    // A batch that is lost leaves a gap in the numbers, which keeps the trial from passing.
    sending = Promise.allSettled([sending, ...batches.map(post)]).then(() => {});
    return sending;
  }
  addEventListener("pagehide", () => {
    remember();
    flush(true);
  });

  return { memory, take, report, flush, problems };
}
