// The `agui` fixture for Playwright Test.
import { dirname } from "node:path";
import { test as base } from "@playwright/test";
import { attachPage } from "./lib/attachment.js";
import { openServer } from "./lib/command.js";
import { createTrial, TrialError } from "./lib/trial.js";

export { expect } from "@playwright/test";

/** @import {Agui, AguiOptions, AguiWorkerOptions} from "./types/playwright.js" */
/** @type {import("@playwright/test").Fixtures<{agui: Agui} & AguiOptions, AguiWorkerOptions & {aguiUrl: string}, import("@playwright/test").PlaywrightTestArgs>} */
const fixtures = {
  aguiServer: [undefined, { option: true, scope: "worker" }],
  aguiWait: [10, { option: true }],

  aguiUrl: [
    async ({ aguiServer }, use, { config, project }) => {
      const { baseURL = "" } = project.use;
      const server = await openServer({
        url: aguiServer,
        folder: config.configFile && dirname(config.configFile),
        options: URL.canParse(baseURL) ? ["--allow-origin", new URL(baseURL).origin] : [],
      });
      await use(server.url);
      await server.stop();
    },
    { scope: "worker", timeout: 60_000 },
  ],

  // It depends on `context`, so that the pages are still open when it ends.
  agui: async ({ context, aguiUrl: server, aguiWait }, use, testInfo) => {
    const trial = createTrial(server, testInfo.title);
    /** @type {import("./lib/attachment.js").Attachment[]} */
    const attached = [];
    let observersAreDone = false;

    /** Tells the pages that the user is done. @param {number} wait @param {boolean} ending @param {string} [only] A case. */
    async function close(wait, ending, only) {
      for (const each of attached) if (each.caseId === (only ?? each.caseId)) await each.close(wait, ending);
      if ([...trial.taken].every((id) => attached.some(({ caseId }) => caseId === id))) return;
      if (ending && observersAreDone) return;
      observersAreDone = true;
      // A page that is leaving has no observer to ask, and its trial closes by itself.
      for (const page of context.pages())
        await page.evaluate("globalThis.aguiFixture?.done()").catch(() => {});
    }

    /** @param {unknown} error */
    async function withReport(error) {
      if (error instanceof TrialError)
        await testInfo.attach("agui-fixture.html", { body: error.report(), contentType: "text/html" });
      throw error;
    }

    function latest() {
      const last = attached.at(-1);
      if (!last?.page.url().startsWith("http"))
        throw new Error("No stream is held. Call `agui.attach` with `{ held: true }`, then `page.goto`.");
      return last;
    }

    await use({
      server,
      trial: trial.id,
      url: trial.url,
      putCase: trial.putCase,
      async attach(page, source, options = {}) {
        const caseId = await trial.take(source);
        if (attached.some((each) => each.page === page || each.caseId === caseId))
          throw new Error(
            "A page takes one case, and a case one page. Use `context.newPage()` or another test.",
          );
        attached.push(await attachPage(page, server, trial, caseId, options));
        trial.taken.add(caseId);
      },
      step: async (until) => latest().call("next", until, 1000 * aguiWait),
      async release(gate) {
        if (gate === undefined) return latest().call("free");
        // Through the page, so that it waits for the stream to go on.
        for (const { page, call } of attached) if (!page.isClosed()) await call("release", gate);
        await trial.release(gate);
      },
      async expectPass(caseId) {
        await close(aguiWait, false, caseId);
        await trial.expectPass(caseId, aguiWait).catch(withReport);
      },
    });

    // The trial may have failed without being asked, or since it was. A test that failed by itself gets the finding too.
    const cases = trial.open();
    if (!cases.length || !["passed", "failed"].includes(testInfo.status ?? "")) return;
    const wait = testInfo.status === "passed" ? aguiWait : 0;
    await close(wait, true);
    await trial.finish(cases, wait).catch(withReport);
  },
};

export const test = base.extend(fixtures);
