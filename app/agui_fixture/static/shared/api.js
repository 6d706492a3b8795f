import { byId } from "./dom.js";

export const SERVER = new URL(".", location.href).href.slice(0, -1);

export const trialPath = (/** @type {string} */ trial) => `/trials/${encodeURIComponent(trial)}`;

/** @param {string} trial @param {string} caseId */
export const agentUrl = (trial, caseId) =>
  `${SERVER}${trial ? trialPath(trial) : ""}/agent-ui-debug-fixture/${caseId}`;

/** Calls a control route, and throws the server's message. @param {string} path @param {object} [body] */
export async function api(path, method = "GET", body = undefined) {
  const reply = await fetch(SERVER + path, { method, body: body && JSON.stringify(body) });
  const answer = await reply.json();
  if (!reply.ok) throw new Error(answer.message);
  return answer;
}

/** One row with its lanes. @param {string | null} trial @param {string} caseId @returns {Promise<Row | undefined>} */
export async function fetchRow(trial, caseId) {
  const query = new URLSearchParams({ case: caseId, ...(trial !== null && { trial }) });
  return (await api(`/results?${query}`)).results[0];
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
      const text = `This page is out of date, and will keep trying. ${error}`;
      if (notice.textContent !== text) notice.textContent = text;
      notice.hidden = false;
    }
    const pause = Math.min(5000, Math.max(ms, 4 * (performance.now() - start)));
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}
