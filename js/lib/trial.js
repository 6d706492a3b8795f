// One test's trial on the server. The server judges; this only asks.
import { randomUUID } from "node:crypto";

// A test may replace the global one.
const nativeFetch = globalThis.fetch;

/** The trial did not pass. `html` is its report. */
export class TrialError extends Error {
  name = "TrialError";
  #html;

  /** @param {string} message @param {string} html */
  constructor(message, html) {
    super(message);
    this.#html = html;
  }

  report() {
    return this.#html;
  }
}

/** @param {string} server @param {string} title The test's. */
export function createTrial(server, title) {
  const name = title.replace(/\W+/g, "-").slice(0, 80);
  const id = `${name}-${randomUUID().slice(0, 8)}`;
  const path = `/trials/${id}`;
  const stranger = () => new Error(`What answers at ${server} is not agui-fixture. Check the URL.`);
  /** The cases that the test took. @type {Set<string>} */
  const taken = new Set();
  /** Those on which `expectPass` has thrown. A test may catch that on purpose. @type {Set<string>} */
  const thrown = new Set();

  /** @param {string} route @param {RequestInit} [options] */
  const send = (route, options) =>
    nativeFetch(server + route, options).catch((cause) => {
      throw new Error(`No server answers at ${server}. Start \`agui-fixture serve\`, or check the URL.`, {
        cause,
      });
    });

  /**
   * Calls a control route, whose reply must have the field `has`. A string is sent as it is.
   * @param {string} method @param {string} route @param {string} has @param {unknown} [body] @param {HeadersInit} [headers]
   * @returns {Promise<any>}
   */
  async function call(method, route, has, body, headers) {
    const text = typeof body === "string" ? body : JSON.stringify(body);
    const reply = await send(route, { method, body: text, headers });
    const answer = await reply.json().catch(() => {});
    if (reply.ok && answer?.[has] !== undefined) return answer;
    throw answer?.error && answer.message ? new Error(`agui-fixture: ${answer.message}`) : stranger();
  }

  /** @param {string[]} cases @param {number} wait @param {boolean} asked The test demands a pass. */
  async function judge(cases, wait, asked) {
    const route = `/results?${new URLSearchParams([["trial", id], ...cases.map((each) => ["case", each])])}`;
    /** @type {{status: string, results: {runId: string, counts: boolean, findings: {message: string}[]}[]}} */
    const { status, results } = await call("GET", `${route}&wait=${wait}&brief=true`, "results");
    if (!Array.isArray(results) || !results.some((row) => row?.runId === id)) throw stranger();
    if (status === "pass" || !(asked || results.some((row) => row.counts))) return;
    for (const each of cases) thrown.add(each);
    const [table, html = ""] = await Promise.all(
      ["table", "html"].map(async (format) => (await send(`${route}&format=${format}`)).text()),
    );
    const finding = results.flatMap((row) => row.findings)[0]?.message ?? `The status is ${status}.`;
    throw new TrialError(`${finding}\n\n${table}`, html);
  }

  const casePath = (/** @type {string} */ caseId) => `${path}/cases/${encodeURIComponent(caseId)}`;

  /** @param {string} caseId */
  function url(caseId) {
    taken.add(caseId);
    return `${server}${path}/agent-ui-debug-fixture/${encodeURIComponent(caseId)}`;
  }

  /** @param {string} caseId @param {import("../types/common.js").Case} source */
  async function putCase(caseId, source) {
    await call("PUT", casePath(caseId), "url", source);
    return url(caseId);
  }

  return {
    id,
    call,
    casePath,
    url,
    putCase,
    taken,
    /** The id of a case that is named or given inline. No id has a colon. @param {import("../types/common.js").Case} source */
    async take(source) {
      const named = typeof source === "string" && !source.includes(":");
      const caseId = named ? source : `inline-${name}-${taken.size + 1}`;
      if (!named) await putCase(caseId, source);
      return caseId;
    },
    /** @param {string} gate */
    async release(gate) {
      await call("POST", `${path}/gates/${encodeURIComponent(gate)}`, "id");
    },
    /** @param {string | undefined} caseId @param {number} wait Seconds. */
    async expectPass(caseId, wait) {
      if (caseId) taken.add(caseId);
      if (!taken.size) throw new Error("This test took no case. Call `agui.attach` or `agui.url` first.");
      await judge(caseId ? [caseId] : [...taken], wait, true);
    },
    /** The cases that can still fail the test as it ends. */
    open: () => [...taken].filter((each) => !thrown.has(each)),
    /** @param {string[]} cases @param {number} wait Seconds. */
    finish: (cases, wait) => judge(cases, wait, false),
  };
}

/** @typedef {ReturnType<typeof createTrial>} Trial */
