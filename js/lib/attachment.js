// Attaches a Playwright page, as driver/attach.py does. The server hands over the script and the rules.

/** @typedef {{method?: string, url?: string, body?: string, fields?: Record<string, string>}} Rule */

/** @param {Rule[]} rules @param {import("@playwright/test").Request} request */
function fits(rules, request) {
  const [method, body] = [request.method(), request.postData() ?? ""];
  /** @type {Record<string, unknown>} */
  let fields = {};
  try {
    fields = JSON.parse(body) ?? {};
  } catch {}
  const has = (/** @type {unknown} */ text, pattern = "") =>
    text !== undefined && new RegExp(pattern).test(typeof text === "string" ? text : JSON.stringify(text));
  return rules.some(
    (rule) =>
      (rule.method ?? method) === method &&
      has(request.url().split("?")[0], rule.url) &&
      has(body, rule.body) &&
      Object.entries(rule.fields ?? {}).every(([name, pattern]) => has(fields[name], pattern)),
  );
}

/**
 * @param {import("@playwright/test").Page} page @param {string} server
 * @param {import("./trial.js").Trial} trial @param {string} caseId
 * @param {import("../types/playwright.js").AttachOptions} options
 */
export async function attachPage(page, server, trial, caseId, options) {
  const context = page.context();
  if ((context.browser()?.browserType().name() ?? "chromium") !== "chromium")
    throw new Error(
      '`agui.attach` takes Chromium. Add: test.skip(({ browserName }) => browserName !== "chromium")',
    );
  if (page.url() !== "about:blank")
    throw new Error("Call `agui.attach` before `page.goto`, or the app's runs reach its real agent.");
  /** @type {{script: string, agentRequests: Rule[], infoRequests: Rule[], targets: string[]}} */
  const { script, agentRequests, infoRequests, targets } = await trial.call(
    "POST",
    `${trial.casePath(caseId)}/attach`,
    "agentRequests",
    { ...options, pauses: true },
  );
  let [stopped, closed] = ["", false];

  /** @param {object} observation */
  const report = (observation) =>
    trial.call("POST", "/observations", "accepted", { runId: trial.id, caseId, ...observation });

  /** Calls the page script. @param {string} name @param {unknown[]} given @returns {Promise<any>} */
  const call = (name, ...given) =>
    page.evaluate(({ name, given }) => /** @type {any} */ (globalThis).aguiFixturePage?.[name](...given), {
      name,
      given,
    });

  /** Stops a run that the script cannot redirect, such as a worker's. @param {import("@playwright/test").Route} route */
  function guard(route) {
    const request = route.request();
    if (!fits(agentRequests, request) || fits(infoRequests, request)) return route.fallback();
    stopped ||= `${request.method()} ${new URL(request.url()).pathname.slice(0, 100)}`;
    return route.abort("blockedbyclient");
  }

  /** @param {object} at */
  async function readElements(at) {
    const read = (/** @type {string} */ target) =>
      page
        .locator(target)
        .filter({ visible: true })
        .evaluateAll((all) =>
          all.slice(0, 1000).map(/** @type {any} */ (globalThis).aguiFixturePage.describe),
        );
    // What could not be read is missing, and the judge says so.
    const found = await Promise.all(targets.map(read)).catch(() => {});
    if (found) await report({ elements: { at, found } });
  }

  async function bypassCsp() {
    const devtools = await context.newCDPSession(page);
    await devtools.send("Page.enable");
    await devtools.send("Page.setBypassCSP", { enabled: true });
  }

  await Promise.all([
    bypassCsp(),
    // The app may be on a public host, and the fixture is on this machine.
    context.grantPermissions(["local-network-access"]),
    targets.length && page.exposeFunction("aguiFixturePause", readElements),
    page.addInitScript(script),
    context.route(({ href }) => !href.startsWith(`${server}/`), guard),
  ]);

  return {
    page,
    caseId,
    call,
    /**
     * Lets the page draw all that was sent, and closes the trial.
     * @param {number} wait Seconds for a first run to begin. @param {boolean} ending The test is over.
     */
    async close(wait, ending) {
      const isOpen = !page.isClosed() && page.url().startsWith("http");
      if (isOpen && closed && ending) await call("doneAgain");
      else if (isOpen) {
        // A page on an origin that the server refuses cannot report that itself.
        await trial.call("GET", "/health", "status", undefined, { origin: new URL(page.url()).origin });
        await call("done", stopped ? 0 : 1000 * wait);
      }
      closed = true;
      const message = `${stopped} could not be sent to the fixture. It was stopped.`;
      if (stopped) await report({ obstacle: { code: "unreachable", message } });
    },
  };
}

/** @typedef {Awaited<ReturnType<typeof attachPage>>} Attachment */
