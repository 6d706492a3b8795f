// Knows what the page still has to do, and lets its timers run ahead. So no wait here depends on the machine's load.

// biome-ignore lint/correctness/noUnusedVariables: page.js calls it.
function createClock() {
  const FRAME_MS = 16;
  // Text that keeps changing prolongs a wait by this much of the page's time at most.
  const PROLONG_MS = 1500;
  const native = {
    setTimeout: setTimeout.bind(window),
    clearTimeout: clearTimeout.bind(window),
    frame: requestAnimationFrame.bind(window),
    cancelFrame: cancelAnimationFrame.bind(window),
    now: performance.now.bind(performance),
    date: Date.now,
  };
  /** @typedef {{run: () => void, delay: number, due: number, repeats: boolean, ambient: boolean, cancel: () => void}} Timer */
  /** @type {Map<number, Timer>} */
  const timers = new Map();
  /** @type {Set<Promise<unknown>>} */
  const work = new Set();
  let [skew, lastId, started, inAmbient, changes] = [0, 0, false, false, 0];

  const now = () => native.now() + skew;
  const sleep = (/** @type {number} */ ms) => new Promise((resolve) => native.setTimeout(resolve, ms));
  performance.now = now;
  Date.now = () => Math.round(native.date() + skew);
  globalThis.Date = new Proxy(Date, {
    construct: (target, given, subclass) =>
      Reflect.construct(target, given.length ? given : [Date.now()], subclass),
  });

  /** @param {number} id */
  function fire(id) {
    const timer = timers.get(id);
    if (!timer) return;
    timer.cancel();
    if (timer.repeats) arm(id, timer, false);
    else timers.delete(id);
    inAmbient = timer.ambient;
    try {
      timer.run();
    } catch (error) {
      reportError(error);
    }
    // What the callback's promises start belongs to it too.
    queueMicrotask(() => {
      inAmbient = false;
    });
  }

  /** @param {number} id @param {Timer} timer @param {boolean} onFrame */
  function arm(id, timer, onFrame) {
    const handle = onFrame ? native.frame(() => fire(id)) : native.setTimeout(() => fire(id), timer.delay);
    timer.cancel = () => (onFrame ? native.cancelFrame : native.clearTimeout)(handle);
    timer.due = now() + timer.delay;
    timers.set(id, timer);
  }

  /** A timer is ambient when it, or the one that set it, is older than the user's first action. */
  function add(/** @type {() => void} */ run, delay = 0, repeats = false, onFrame = false) {
    const timer = { run, delay: Math.max(Number(delay) || 0, 0), due: 0, repeats, cancel() {} };
    arm(++lastId, { ...timer, ambient: !started || inAmbient }, onFrame);
    return lastId;
  }

  function clear(/** @type {unknown} */ id) {
    timers.get(Number(id))?.cancel();
    timers.delete(Number(id));
  }

  /** @param {boolean} repeats @returns {(handler: any, delay?: number, ...given: unknown[]) => number} */
  const setter =
    (repeats) =>
    (handler, delay, ...given) =>
      add(() => (typeof handler === "function" ? handler : new Function(handler))(...given), delay, repeats);
  Object.assign(window, {
    setTimeout: setter(false),
    setInterval: setter(true),
    requestAnimationFrame: (/** @type {FrameRequestCallback} */ callback) =>
      add(() => callback(now()), FRAME_MS, false, true),
    clearTimeout: clear,
    clearInterval: clear,
    cancelAnimationFrame: clear,
  });

  /** The page waits for this, for `ms` of real time at most. @param {Promise<unknown>} promise @param {number} ms */
  function track(promise, ms) {
    /** @type {Promise<unknown>} */
    const bounded = Promise.race([promise.catch(() => {}), sleep(ms)]).then(() => work.delete(bounded));
    work.add(bounded);
  }

  /** A background task runs only once the page's own tasks, React's rendering among them, are done. */
  async function idle() {
    do {
      await Promise.all(work);
      await Promise.race([scheduler.postTask(() => {}, { priority: "background" }), sleep(3000)]);
    } while (work.size);
  }

  /** Jumps to the next timer that is due by `until` and has some of its budget left. Says whether there was one. */
  function fireNext(
    /** @type {number} */ until,
    /** @type {Map<unknown, number>} */ fired,
    ambientBudget = 0,
  ) {
    const kindOf = (/** @type {Timer} */ { ambient, delay }) =>
      ambient ? "ambient" : delay < 200 ? "fast" : "slow";
    const budgets = { ambient: ambientBudget, fast: 300, slow: 200 };
    const spent = (/** @type {unknown} */ key) => fired.get(key) ?? 0;
    const [next] = [...timers]
      .filter(([id, timer]) => timer.due <= until && !(timer.ambient && spent(id) >= 2))
      .filter(([, timer]) => spent(kindOf(timer)) < budgets[kindOf(timer)])
      .sort(([, a], [, b]) => a.due - b.due);
    if (!next) return false;
    const [id, timer] = next;
    for (const key of [id, kindOf(timer)]) fired.set(key, spent(key) + 1);
    skew += Math.max(0, timer.due - now());
    fire(id);
    return true;
  }

  /** Runs the page until its text has stood still for `horizon` of its own time. @param {number} horizon */
  async function settle(horizon) {
    const [fired, skewBefore] = [new Map(), skew];
    for (let [until, seen] = [0, -1]; ; ) {
      await idle();
      if (seen !== changes && skew - skewBefore < PROLONG_MS) [until, seen] = [now() + horizon, changes];
      if (!fireNext(until, fired, started ? 4 : 0)) return;
    }
  }

  /** Lets `ms` of the page's time pass at once. @param {number} ms @param {() => boolean} [interrupted] */
  async function advance(ms, interrupted = () => false) {
    const [fired, until] = [new Map(), now() + ms];
    while (fireNext(until, fired, 20)) {
      await idle();
      if (interrupted()) return;
    }
    skew += Math.max(0, until - now());
  }

  return {
    settle,
    advance,
    track,
    idle,
    sleep,
    /** Observers of size and of animations report only when the browser draws. */
    drawn: () => Promise.race([new Promise(native.frame), sleep(500)]),
    changed: () => changes++,
    start() {
      started = true;
    },
    isAmbient: () => !started || inAmbient,
  };
}
