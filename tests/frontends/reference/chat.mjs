// The chat in one page. It talks to CopilotKit's runtime routes below `url`.
import { randomUUID } from "@ag-ui/client";
import { Thread } from "./thread.mjs";
import { textOf, uiOf } from "./view.mjs";

export function openChat({ page, url, observer, bug, ChannelAgent }) {
  const { storage } = page;
  const app = { url, observer, bug, draw, uncaught: page.uncaught, ChannelAgent };
  const working = new Set();
  let [thread, previous, ui] = [];

  function draw() {
    if (thread.frozen) return;
    const strays = previous && bug("one-message-list") ? textOf(previous, bug) : "";
    page.show(strays + textOf(thread, bug));
    ui = uiOf(thread, bug);
    observer.ui(ui);
    if (bug("replays-onto-cache")) storage.set("messages", thread.agent.messages);
  }

  function openThread(id) {
    previous = thread;
    thread = new Thread(app, id, storage.get("messages"));
    if (previous && bug("prompt-follows")) thread.prompts = previous.prompts;
    storage.set("thread", id);
  }

  async function start() {
    const get = (route) => fetch(`${url}/${route}`).then((reply) => reply.json());
    const [{ agents }, { threads }] = await Promise.all([get("info"), get("threads")]);
    if (!threads && bug("threads-are-required")) throw new Error("The threads did not load.");
    if (!agents.default && bug("crashes-without-agent")) throw new Error("There is no such agent.");
    if (agents.default) await thread.restore();
    else thread.fail("The agent is not available.");
  }

  /** An event handler. As in a browser, nobody waits for it, and what it throws is uncaught. */
  const handler = (action) => (value) => {
    const work = Promise.resolve(action(value))
      .then(draw)
      .catch(page.uncaught)
      .finally(() => working.delete(work));
    working.add(work);
  };

  openThread(storage.get("thread") ?? randomUUID());
  handler(start)();
  return {
    isWorking: () => working.size > 0,
    controls: {
      send: handler((text) => ui?.editable && thread.send(text)),
      retry: handler(() => ui?.retry && thread.send()),
      approve: handler(() => thread.answer(true)),
      reject: handler(() => thread.answer(false)),
      stop: handler(() => thread.stop()),
      "new-thread": handler(() => openThread(randomUUID())),
    },
  };
}
