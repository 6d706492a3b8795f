// Copy this file beside your tests, and import `test` and `expect` from it.
import { test as base } from "@playwright/test";

export { expect } from "@playwright/test";

export interface Agui {
  /** The fixture's origin. */
  server: string;
  /** This test's own trial. A retry of the test gets another. */
  trial: string;
  /** The `runtimeUrl`, or the agent's URL, that plays a case in this trial. */
  url(caseId: string): string;
  /** Lets a stream that is held at a gate go on. */
  release(gate: string): Promise<void>;
  /** Tells the page's observer that the user is done, and throws the first divergence unless the case passed. */
  expectPass(caseId: string): Promise<void>;
}

export interface AguiOptions {
  aguiServer: string;
  /** Seconds to wait for a verdict. */
  aguiWait: number;
}

type Observed = { aguiFixture?: { done(): Promise<boolean> } };

export const test = base.extend<AguiOptions & { agui: Agui }>({
  aguiServer: [process.env.AGUI_FIXTURE_URL ?? "http://127.0.0.1:8420", { option: true }],
  aguiWait: [10, { option: true }],

  agui: async ({ page, aguiServer, aguiWait }, use, testInfo) => {
    const server = aguiServer.replace(/\/+$/, "");
    const trial = `${testInfo.title.replace(/\W+/g, "-").slice(0, 100)}-${crypto.randomUUID().slice(0, 8)}`;
    const unjudged = new Set<string>();

    const call = (path: string, method = "GET") =>
      fetch(server + path, { method }).catch((cause) => {
        throw new Error(`No server answers at ${server}. Start \`agui-fixture serve\`.`, { cause });
      });

    async function expectPass(caseId: string) {
      unjudged.delete(caseId);
      if (!page.isClosed()) await page.evaluate(() => (globalThis as Observed).aguiFixture?.done());
      const results = `/results?${new URLSearchParams({ trial, case: caseId })}`;
      const reply = await call(`${results}&wait=${aguiWait}&strict=true&format=table`);
      const table = await reply.text();
      if (reply.ok) return;
      const body = await (await call(`${results}&format=html`)).text();
      await testInfo.attach(`${caseId}.html`, { body, contentType: "text/html" });
      throw new Error(`agui-fixture: ${caseId} did not pass.\n\n${table}`);
    }

    await use({
      server,
      trial,
      expectPass,
      url(caseId) {
        unjudged.add(caseId);
        return `${server}/trials/${trial}/agent-ui-debug-fixture/${caseId}`;
      },
      async release(gate) {
        const reply = await call(`/trials/${trial}/gates/${gate}`, "POST");
        if (!reply.ok) throw new Error(await reply.text());
      },
    });

    // A test that took a case's URL and forgot to ask for its verdict is judged all the same.
    if (testInfo.status === "passed") for (const caseId of unjudged) await expectPass(caseId);
  },
});
