/**
 * Plays one turn and yields its AG-UI events. It reads the plain SSE that the core cases write.
 * @param {string} url @param {object} input @param {AbortSignal} signal
 */
export async function* events(url, input, signal) {
  const headers = { "Content-Type": "application/json" };
  const reply = await fetch(url, { method: "POST", headers, body: JSON.stringify(input), signal });
  if (!reply.ok || !reply.body) throw new Error((await reply.json()).message);
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data:")) yield JSON.parse(line.slice(5));
  }
}
