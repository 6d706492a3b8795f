import { byId } from "./dom.js";

export const SERVER = new URL(".", location.href).href.slice(0, -1);

export const trialPath = (/** @type {string} */ trial) => `/trials/${encodeURIComponent(trial)}`;

/** @param {string} trial @param {string} caseId */
export const agentUrl = (trial, caseId) =>
  `${SERVER}${trial ? trialPath(trial) : ""}/agent-ui-debug-fixture/${caseId}`;

/** Throws the server's message, or says that it is down. @param {string} url @param {RequestInit} options */
export async function request(url, options) {
  const reply = await fetch(url, options).catch(() => {
    throw new Error(`The server at ${SERVER} does not answer.`);
  });
  if (!reply.ok) throw new Error((await reply.json()).message);
  return reply;
}

export const messageOf = (/** @type {unknown} */ error) =>
  error instanceof Error ? error.message : String(error);

/** Calls a control route. @param {string} path @param {object} [body] */
export async function api(path, method = "GET", body = undefined) {
  const reply = await request(SERVER + path, { method, body: body && JSON.stringify(body) });
  return reply.json();
}

/**
 * Repeats `refresh` while the tab shows. A slow reply lengthens the pause, so that a watcher cannot starve the tests.
 * @param {() => Promise<void>} refresh @param {number} ms
 */
export async function poll(refresh, ms) {
  const notice = byId("offline");
  for (;;) {
    const start = performance.now();
    try {
      if (!document.hidden) {
        await refresh();
        notice.hidden = true;
      }
    } catch (error) {
      const text = `This page is out of date, and will keep trying. ${messageOf(error)}`;
      if (notice.textContent !== text) notice.textContent = text;
      notice.hidden = false;
    }
    const pause = Math.min(5000, Math.max(ms, 4 * (performance.now() - start)));
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}
