import { request } from "../shared/api.js";

/**
 * Plays one turn and yields its AG-UI events. It reads the plain SSE that the core cases write.
 * @param {string} url @param {object} input @param {AbortSignal} signal
 */
export async function* events(url, input, signal) {
  const headers = { "Content-Type": "application/json" };
  const reply = await request(url, { method: "POST", headers, body: JSON.stringify(input), signal });
  if (!reply.body) return;
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  const read = () =>
    reader.read().catch(() => Promise.reject(new Error("The connection to the server broke.")));
  let rest = "";
  for (let chunk = await read(); !chunk.done; chunk = await read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data:")) yield JSON.parse(line.slice(5));
  }
}
