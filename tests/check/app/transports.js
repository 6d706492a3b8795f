// Ways to send a run. Each calls `receive` with all the text that has come so far.
export const transports = {
  async fetch(body, receive) {
    const reply = await fetch(new Request("/run", { method: "POST", body }));
    let text = "";
    for await (const piece of reply.body.pipeThrough(new TextDecoderStream())) {
      text += piece;
      receive(text);
    }
  },
  xhr(body, receive) {
    const request = new XMLHttpRequest();
    request.open("POST", "/run");
    request.onprogress = () => receive(request.responseText);
    request.send(body);
  },
  // A body that does not look like a run, at a URL that only a setting can name.
  async bare(_, receive) {
    receive(await (await fetch("/own/agent", { method: "POST", body: "{}" })).text());
  },
  snake: (body, receive) => transports.fetch(body.replace("runId", "run_id"), receive),
  worker: (body) => new Worker("/worker.js").postMessage(body),
  beacon: (body) => navigator.sendBeacon("/run", body),
  socket(body) {
    const socket = new WebSocket(`ws://${location.host}/socket`);
    socket.onopen = () => socket.send(body);
  },
  graphql: () => fetch("/api/copilotkit", { method: "POST", body: '{"operationName": "generate"}' }),
  other: (body) => fetch("/chat", { method: "POST", body: JSON.parse(body).messages[0].content }),
};
