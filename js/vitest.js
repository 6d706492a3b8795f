// The `agui` fixture for Vitest's component tests in jsdom.
import { mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { test as base } from "vitest";
import { openServer } from "./lib/command.js";
import { tapping, watchStatus } from "./lib/sensors.js";
import { createTrial, TrialError } from "./lib/trial.js";

export { expect } from "vitest";

// A test may replace these, as fake timers do.
const native = { fetch, setTimeout, clearTimeout, performance };
// Vitest gives a test 5 s, so a longer wait would hide the finding behind a timeout.
const WAIT_SECONDS = 2;

/**
 * Runs /observer.js with a global of its own, so that it shares no error count and no storage with another test's.
 * @param {string} source @param {AbortSignal} signal Ends its listeners. @param {() => boolean} isHeard
 * @returns {AguiFixture.Global}
 */
function loadObserver(source, signal, isHeard) {
  /** @type {any} */
  const own = {
    document,
    /** @type {typeof fetch} */
    fetch: async (...request) => (isHeard() ? native.fetch(...request) : Response.json({})),
    /** @param {string} type @param {() => void} listener */
    addEventListener(type, listener) {
      // Vitest stops reporting uncaught errors while a test listens on `window`, so this goes to jsdom's own.
      const page = /** @type {any} */ (globalThis).jsdom?.window;
      page?.EventTarget.prototype.addEventListener.call(page, type, listener);
      signal.addEventListener("abort", () =>
        page?.EventTarget.prototype.removeEventListener.call(page, type, listener),
      );
    },
    MutationObserver,
  };
  class Changes extends MutationObserver {
    /** @param {MutationCallback} callback */
    constructor(callback) {
      super(callback);
      signal.addEventListener("abort", () => this.disconnect());
    }
  }
  const scope = { ...native, globalThis: own, sessionStorage: undefined, MutationObserver: Changes };
  new Function(...Object.keys(scope), source)(...Object.values(scope));
  return own.aguiFixture;
}

/** @import {Agui} from "./types/vitest.js" */
/** @param {{aguiUrl: string} & import("vitest").TestContext} context @param {(agui: Agui) => Promise<void>} use */
async function agui({ aguiUrl: server, task, annotate }, use) {
  if (!globalThis.document) throw new Error('The `agui` fixture needs a DOM. Set `environment: "jsdom"`.');
  if (task.concurrent) throw new Error("Tests that share one DOM cannot be concurrent. Remove `concurrent`.");
  const [trial, ending] = [createTrial(server, task.name), new AbortController()];
  const isRunning = () => task.result?.state === "run";
  let asked = false;
  /** In an attached test, it resolves once the component has begun a run. @type {Promise<unknown> | undefined} */
  let firstRun;
  // Once the test has had its verdict and returned, the page is only being taken down.
  const isHeard = () => !ending.signal.aborted && (isRunning() || !asked);
  await trial.call("GET", "/health", "status");
  const source = await (await native.fetch(`${server}/observer.js`)).text();
  if (!source.includes("aguiFixture")) throw new Error(`What answers at ${server} is not agui-fixture.`);
  const observer = loadObserver(source, ending.signal, isHeard).configure({ server, trial: trial.id });
  const before = { aguiFixture: globalThis.aguiFixture, fetch: globalThis.fetch };
  Object.assign(globalThis, { aguiFixture: observer });

  /** @param {unknown} error */
  async function withReport(error) {
    if (!(error instanceof TrialError)) throw error;
    const path = join(await mkdtemp(join(tmpdir(), "agui-fixture-")), "results.html");
    await writeFile(path, error.report());
    // Vitest takes an attachment only while the test runs.
    if (isRunning()) await annotate("agui-fixture report", { path, contentType: "text/html" });
    error.message += `\nReport: ${path}`;
    throw error;
  }

  async function close() {
    await Promise.race([firstRun, sleep(1000 * WAIT_SECONDS, null, { ref: false })]);
    await observer.done();
    asked = true;
  }

  /** @param {string} caseId */
  function url(caseId) {
    observer.configure({ case: caseId });
    return trial.url(caseId);
  }

  await use({
    server,
    trial: trial.id,
    observer,
    url,
    release: trial.release,
    putCase: (caseId, source) => trial.putCase(caseId, source).then(() => url(caseId)),
    async attach(source, options = {}) {
      if (trial.taken.size) throw new Error("An attached test takes one case. Use another test.");
      const caseId = await trial.take(source);
      const brief = await trial.call("GET", trial.casePath(caseId), "ui");
      const ui = options.ui ?? brief.ui;
      const watcher = watchStatus(observer.configure({ root: ui.root }), ui, ending.signal);
      // The sensors take the place of any reporting that the app has built in.
      Object.assign(globalThis, { aguiFixture: undefined });
      firstRun = new Promise((resolve) => {
        globalThis.fetch = tapping(globalThis.fetch, url(caseId), observer, () => resolve(watcher.running()));
      });
      return url(caseId);
    },
    async expectPass(caseId) {
      await close();
      await trial.expectPass(caseId, WAIT_SECONDS).catch(withReport);
    },
  });

  try {
    const cases = trial.open();
    if (!cases.length || task.result?.state !== "pass") return;
    if (!asked && !document.body.textContent?.trim())
      throw new Error(
        "The component was unmounted before it was judged. End the test with `await agui.expectPass()`.",
      );
    if (!asked) await close();
    await trial.finish(cases, WAIT_SECONDS).catch(withReport);
  } finally {
    ending.abort();
    Object.assign(globalThis, before);
  }
}

/** @param {object} _ @param {(url: string) => Promise<void>} use */
// biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's dependencies from this pattern.
async function aguiUrl({}, use) {
  const server = await openServer({});
  await use(server.url);
  await server.stop();
}

export const test = base.extend(/** @type {any} */ ({ aguiUrl: [aguiUrl, { scope: "worker" }], agui }));
