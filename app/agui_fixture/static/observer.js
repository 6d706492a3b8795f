// Reports to agui-fixture what a page received and what it showed. Types: /observer.d.ts.
(() => {
  if (globalThis.aguiFixture) return;

  const OUTCOMES = ["error", "completed", "stopped"];
  const FIXTURE_URL = /^(.*?)(?:\/trials\/([^/]+))?\/agent-ui-debug-fixture\/([^/?#]+)/;
  const STILL_MS = 100;
  const STILL_TURNS = 6;
  const DONE_MS = 10_000;
  const BATCH = 100; // Keeps a request under the 64 kB that may be in flight when a page unloads.
  const STORAGE_KEY = "agui-fixture";

  const scriptUrl = /** @type {HTMLScriptElement | undefined} */ (globalThis.document?.currentScript)?.src;
  const scriptServer = scriptUrl?.endsWith("/observer.js") ? scriptUrl.slice(0, -12) : undefined;
  const nativeFetch = globalThis.fetch.bind(globalThis);
  const sleep = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));

  /**
   * The app must never see an error of the observer's.
   * @template {unknown[]} A
   * @template R
   * @param {(...args: A) => R} action
   * @returns {(...args: A) => R | undefined}
   */
  const safely =
    (action) =>
    (...args) => {
      try {
        return action(...args);
      } catch (error) {
        console.warn("agui-fixture:", error);
      }
    };

  let pageErrors = 0;
  globalThis.addEventListener?.("error", () => pageErrors++);
  globalThis.addEventListener?.("unhandledrejection", () => pageErrors++);

  /** Sends reports in order, in batches, and again after a network failure. @param {() => string} server */
  function createOutbox(server) {
    /** @type {object[]} */
    const queue = [];
    let sending = Promise.resolve();
    let lost = false;

    /** @param {object[]} batch @param {boolean} keepalive */
    const post = (batch, keepalive) =>
      // As text/plain it needs no preflight.
      nativeFetch(`${server()}/observations`, { method: "POST", body: JSON.stringify(batch), keepalive });

    async function drain() {
      for (let failures = 0; queue.length; ) {
        const batch = queue.slice(0, BATCH);
        const reply = await post(batch, false).catch(() => undefined);
        if (!reply && ++failures > 3) return;
        if (!reply) {
          await sleep(100 * failures);
          continue;
        }
        const text = await reply.text().catch(() => "");
        if (!reply.ok) console.warn("agui-fixture refused a report:", text);
        lost ||= !reply.ok;
        queue.splice(0, batch.length);
      }
    }

    const flush = async () => {
      sending = sending.then(() => (queue.length ? sleep(0).then(drain) : undefined)).catch(() => {});
      await sending;
      return !lost && !queue.length;
    };
    return {
      flush,
      add(/** @type {object} */ report) {
        queue.push(report);
        flush();
      },
      /** What is in flight goes again: the server drops exact repeats. */
      flushBeforeUnload() {
        for (let at = 0; at < queue.length; at += BATCH)
          post(queue.slice(at, at + BATCH), true).catch(() => {});
      },
    };
  }

  /** @param {Node | null | undefined} node @returns {string} */
  function visibleText(node) {
    // biome-ignore lint/performance/useDomNodeTextContent: hidden text must not count
    const drawn = /** @type {HTMLElement | undefined} */ (node)?.innerText;
    if (drawn !== undefined || !(node instanceof Element)) return drawn ?? "";
    // jsdom lays nothing out and has no `innerText`, but it does compute styles.
    const { display, visibility } = getComputedStyle(node);
    if (display === "none" || node.matches("textarea, noscript")) return "";
    const folded = node.matches("details:not([open])");
    const parts = [...node.childNodes]
      .filter((child) => !folded || child.nodeName === "SUMMARY")
      .map((child) => (child instanceof Text && visibility !== "hidden" ? child.data : visibleText(child)));
    const inline = !node.matches("br") && /^(inline|contents|$)/.test(display);
    return inline ? parts.join("") : ` ${parts.join("")} `;
  }

  let hadText = false;
  /** A page that is left with only its text box has no text, and has not crashed. */
  function isBlank() {
    const body = globalThis.document?.body;
    const hasText = Boolean(body && visibleText(body).trim());
    hadText ||= hasText;
    return (
      hadText && !hasText && !body?.querySelector("input:not([type=hidden]), textarea, [contenteditable]")
    );
  }

  /** The page may crash before its first reading. */
  const noteText = safely(() => hadText || isBlank());

  /**
   * Counts phrases in an element's visible text. Only numbers leave the page.
   * @param {Element | null | undefined} root @param {string[]} probes
   */
  function count(root, probes) {
    const flat = (/** @type {string} */ text) => text.replace(/\s+/g, " ");
    const text = probes.length ? flat(visibleText(root)) : "";
    const counts = probes.map((probe) => text.split(flat(probe)).length - 1);
    const first = probes.map((probe) => text.indexOf(flat(probe)));
    const shown = [...probes.keys()].filter((at) => counts[at]);
    return { counts, order: shown.sort((a, b) => (first[a] ?? 0) - (first[b] ?? 0)) };
  }

  /**
   * One trial and case, as this page knows it.
   * @typedef {object} Target
   * @property {string} runId
   * @property {string} caseId
   * @property {number} attempt The active one; 0 before any event.
   * @property {string} correlationId
   * @property {string} rendered The attempt and outcome of the last `ui_rendered`.
   * @property {number} load How many pages of this tab reported before this one.
   */

  /** @param {AguiFixture.Options} [initial] @returns {AguiFixture.Observer} */
  function create(initial = {}) {
    const options = { ...initial };
    /** @type {AguiFixture.Options} */
    const fromUrl = {};
    const server = () =>
      (options.server ?? scriptServer ?? fromUrl.server ?? "http://127.0.0.1:8420").replace(/\/+$/, "");
    const outbox = createOutbox(server);
    const page = Math.random().toString(36).slice(2);
    const attached = new WeakSet();
    /** @type {Map<string, {target: Target, seq: number, ran?: boolean, probes?: string[], brief?: Promise<void>}>} */
    const known = new Map();
    /** @type {ReturnType<typeof known.get>} */
    let current;
    /** @type {AguiFixture.UiState | undefined} */
    let shown;
    /** UI states that wait for an event to say whose they are. @type {AguiFixture.UiState[]} */
    let held = [];
    /** @type {string | undefined} */
    let checkpoint;
    /** The tool calls that wait for approval. @type {string[]} */
    let gated = [];
    let [open, starting, replaying, changedAt, lastScreen] = [0, 0, 0, 0, ""];
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let stillTimer;

    const root = () =>
      typeof options.root === "string"
        ? document.querySelector(options.root)
        : (options.root ?? globalThis.document?.body);

    /** What the page before a reload knew. @returns {Target | undefined} */
    function stored() {
      try {
        return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "");
      } catch {}
    }

    /** @param {object} report */
    function send(report) {
      if (!current) return;
      const { runId, caseId, load } = current.target;
      outbox.add({ ...report, runId, caseId, page, load, seq: current.seq++ });
      try {
        sessionStorage.setItem(STORAGE_KEY, JSON.stringify(current.target));
      } catch {}
    }

    /** @param {string} runId @param {string} caseId */
    function aim(runId, caseId, byEvent = false) {
      const key = JSON.stringify([runId, caseId]);
      if (!known.has(key)) {
        const before = stored();
        const target =
          before?.runId === runId && before.caseId === caseId
            ? { ...before, load: before.load + 1 }
            : { runId, caseId, attempt: 0, correlationId: "", rendered: "", load: 0 };
        /** @type {NonNullable<typeof current>} */
        const entry = { target, seq: 0 };
        known.set(key, entry);
        noteText();
        entry.brief = nativeFetch(`${server()}/trials/${encodeURIComponent(runId)}/cases/${caseId}`)
          .then((reply) => reply.json())
          .then((brief) => {
            entry.probes = brief.probes;
            if (brief.probes.length) watchText();
            stirred();
          })
          .catch(() => {});
      }
      if (current !== known.get(key)) {
        current = known.get(key);
        lastScreen = "";
        // An outcome that showed before the run began belongs to an earlier trial.
        if (!held.length && shown && !(byEvent && OUTCOMES.includes(shown.status))) held = [shown];
      }
    }

    /** Without an event to go by, the options, the agent's URL or the page before a reload name the trial. */
    function aimWithoutEvents() {
      const before = stored();
      const runId = options.trial ?? fromUrl.trial ?? before?.runId;
      const caseId = options.case ?? fromUrl.case ?? before?.caseId;
      if (!current && runId && caseId) aim(runId, caseId);
      release();
    }

    function release() {
      if (current) for (const ui of held.splice(0)) send({ ui });
    }

    let watching = false;
    function watchText() {
      if (watching || !globalThis.MutationObserver) return;
      watching = true;
      const changes = { subtree: true, childList: true, characterData: true };
      new MutationObserver(() => stirred(false)).observe(document.documentElement, changes);
    }

    let rootWasFound = false;
    function screen() {
      // A root that never matched would count every phrase as absent, and so pass `hides`.
      rootWasFound ||= Boolean(root());
      const phrases = rootWasFound && current?.probes && count(root(), current.probes);
      return { ...phrases, errors: pageErrors, ...(isBlank() && { blank: true }) };
    }

    function reportScreen() {
      const now = screen();
      if (checkpoint) send({ checkpoint, ui: shown, screen: now });
      if (!current || starting || JSON.stringify(now) === lastScreen) return false;
      lastScreen = JSON.stringify(now);
      send({ screen: now });
      return true;
    }

    /** Something changed. Text alone does not put the reading off, or a clock on the page would do so for ever. */
    function stirred(restart = true) {
      if (restart) changedAt = performance.now();
      if (stillTimer && !restart) return;
      clearTimeout(stillTimer);
      stillTimer = setTimeout(
        safely(() => {
          stillTimer = undefined;
          if (reportScreen()) changedAt = performance.now();
        }),
        STILL_MS,
      );
    }

    function deriveRendered() {
      if (!current?.target.attempt || !shown || !OUTCOMES.includes(shown.status)) return;
      const { target } = current;
      const attempt = shown.attempt ?? target.attempt;
      if (target.rendered === `${attempt} ${shown.status}`) return;
      target.rendered = `${attempt} ${shown.status}`;
      send({ attempt, correlationId: target.correlationId, kind: "ui_rendered" });
    }

    /** @param {AguiFixture.TraceEvent} event @param {AguiFixture.Sensor} sensor */
    function relay({ runId, caseId, attempt, correlationId, kind, stale }, sensor) {
      if (!runId || !caseId || !kind) return;
      aim(runId, caseId, true);
      if (!current) return;
      const { target } = current;
      release();
      if (kind === "request_received") {
        // A first attempt on a new page: the trial was started over.
        if (attempt === 1 && !current.ran) target.rendered = "";
        current.ran = true;
        gated = [];
      }
      if (kind === "request_received" || !target.attempt) Object.assign(target, { attempt, correlationId });
      send({ attempt, correlationId, kind, sensor, stale: stale ?? attempt < target.attempt });
    }

    /** @param {AguiFixture.Sensor} sensor @param {string} [runId] The request's. A stream that opens another run is history. */
    function stream(sensor, runId) {
      let [first, replay, ended] = [true, false, false];
      noteText();
      open++;
      starting++;
      return {
        event: safely((/** @type {any} */ event) => {
          if (ended) return;
          if (first) {
            first = false;
            starting--;
            replay = runId !== undefined && (event?.type !== "RUN_STARTED" || event.runId !== runId);
            replay &&= event?.type !== "RUN_ERROR";
            replaying += Number(replay);
          }
          if (!replay) {
            checkpoint = event?.metadata?.fixtureCheckpoint;
            if (event?.metadata?.fixture) relay(event.metadata.fixture, sensor);
            for (const { toolCallId } of event?.outcome?.interrupts ?? []) gated.push(toolCallId);
            release();
          }
          stirred();
        }),
        end: safely(() => {
          if (ended) return;
          ended = true;
          open--;
          starting -= Number(first);
          replaying -= Number(replay);
          checkpoint = undefined;
          release();
          stirred();
        }),
      };
    }

    /** @param {any} agent */
    function attachAgent(agent) {
      if (typeof agent?.subscribe !== "function" || attached.has(agent)) return;
      attached.add(agent);
      learnFrom(agent.runtimeUrl ?? agent.url);
      /** @type {Map<string, ReturnType<typeof stream>>} */
      const streams = new Map();
      const streamOf = (/** @type {any} */ { input }) => {
        if (!streams.has(input?.runId)) streams.set(input?.runId, stream("client", input?.runId));
        return streams.get(input?.runId);
      };
      const end = safely((/** @type {any} */ { input }) => streams.get(input?.runId)?.end());
      // A subscriber's return value changes the run, so these return nothing.
      const subscriber = {
        onRunInitialized: safely((/** @type {any} */ run) => void streamOf(run)),
        onEvent: safely((/** @type {any} */ run) => void streamOf(run)?.event(run.event)),
        onRunFailed: end,
        onRunFinalized: end,
      };
      agent.subscribe(subscriber);
      // First in line, so that it knows a replay before the app's adapter reports from it.
      if (agent.subscribers?.at?.(-1) === subscriber) agent.subscribers.unshift(agent.subscribers.pop());
    }

    /** @param {unknown} url */
    function learnFrom(url) {
      const [, base, trial, id] = FIXTURE_URL.exec(String(url)) ?? [];
      if (base === undefined) return;
      Object.assign(fromUrl, { server: base, trial: trial && decodeURIComponent(trial) });
      fromUrl.case = id === "auto" ? undefined : id;
    }

    const attach = safely((/** @type {any} */ target) => {
      if (typeof target?.getAgent !== "function") return attachAgent(target);
      if (attached.has(target)) return;
      attached.add(target);
      learnFrom(target.runtimeUrl);
      // CopilotKit makes its agents after /info has answered.
      const attachAll = safely(() => Object.values(target.agents ?? {}).forEach(attachAgent));
      const onAgentRunStarted = safely((/** @type {any} */ { agent }) => attachAgent(agent));
      // CopilotKit runs a frontend tool's handler though its call waits for approval, and sends no request for it.
      const onToolExecutionStart = safely((/** @type {any} */ { toolCallId }) => {
        if (current && gated.includes(toolCallId))
          relay({ ...current.target, kind: "tool_started" }, "client");
      });
      target.subscribe({ onAgentsChanged: attachAll, onAgentRunStarted, onToolExecutionStart });
      attachAll();
    });

    async function done() {
      const deadline = performance.now() + DONE_MS;
      stirred();
      while (open && performance.now() < deadline) await sleep(10);
      aimWithoutEvents();
      await Promise.race([current?.brief, sleep(DONE_MS)]);
      // Stillness is counted in turns of the event loop too, since a page that got no CPU has not had its time.
      for (let [turns, seen] = [0, changedAt]; performance.now() < deadline; turns++) {
        if (open || seen !== changedAt) [turns, seen] = [0, changedAt];
        if (turns >= STILL_TURNS && performance.now() - changedAt >= STILL_MS) break;
        await sleep(10);
      }
      // An outcome that follows the same outcome, with no `running` drawn between them, is seen only now.
      deriveRendered();
      reportScreen();
      send({ done: true });
      return (await outbox.flush()) && current !== undefined;
    }

    // A crash may change nothing else that the observer hears of.
    const lookForCrash = safely(() => isBlank() && stirred(false));
    for (const type of ["error", "unhandledrejection"])
      globalThis.addEventListener?.(type, () => current && setTimeout(lookForCrash, STILL_MS));
    globalThis.addEventListener?.("pagehide", safely(outbox.flushBeforeUnload));
    globalThis.document?.addEventListener(
      "visibilitychange",
      safely(() => document.hidden && outbox.flushBeforeUnload()),
    );

    /** @type {AguiFixture.Observer} */
    const observer = {
      configure(more) {
        Object.assign(options, more);
        return observer;
      },
      attach(target, more = {}) {
        observer.configure(more);
        attach(target);
        return observer;
      },
      trace: safely((/** @type {any} */ event) => {
        const traced = event?.kind ? event : event?.metadata?.fixture;
        if (traced && !replaying) relay(traced, "app");
      }),
      ui: safely((/** @type {AguiFixture.UiState} */ { status, also, blind, retry, attempt, editable }) => {
        const ui = { status, also, blind, retry, attempt: attempt || undefined, editable };
        // A misspelt status is sent too: the server names it, and the trial cannot pass.
        if (typeof status !== "string" || JSON.stringify(ui) === JSON.stringify(shown)) return;
        const moved = status !== shown?.status || ui.attempt !== shown.attempt;
        shown = JSON.parse(JSON.stringify(ui));
        held = current || starting ? [...held, /** @type {AguiFixture.UiState} */ (shown)] : [];
        stirred();
        if (starting && !OUTCOMES.includes(status)) return;
        release();
        if (moved && !replaying) deriveRendered();
      }),
      stream: (sensor) => stream(sensor),
      begin: safely(aimWithoutEvents),
      done: () => done().catch(() => false),
    };
    return observer;
  }

  globalThis.aguiFixture = { ...create(), create };
})();
